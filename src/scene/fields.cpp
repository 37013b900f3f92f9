#include "scene/fields.h"

namespace lucida {
namespace {

constexpr Range unit{0, 1};
constexpr Range nonNegative{0, limits::largestNumber};
constexpr Range positive{1e-12, limits::largestNumber};
constexpr Range meanCosine{-0.99, 0.99};
constexpr Slider strength{0, 1000, true};

Fields operator+(Fields a, const Fields& b) {
    a.insert(a.end(), b.begin(), b.end());
    return a;
}

Fields required(Fields fields) {
    for (Field& field : fields) field.required = true;
    return fields;
}

template <class Value>
void clampTo(Range range, Value& value) {
    if constexpr (std::is_arithmetic_v<Value> && !std::is_same_v<Value, bool>) {
        value = static_cast<Value>(std::clamp<double>(std::isnan(value) ? 0 : value, range.min, range.max));
    } else if constexpr (requires { Value::length(); }) {
        for (int i = 0; i < Value::length(); ++i) clampTo(range, value[i]);
    } else if constexpr (requires { value.has_value(); }) {
        if (value) clampTo(range, *value);
    } else if constexpr (std::is_same_v<Value, Mix>) {
        for (auto& [name, factor] : value) clampTo(range, factor);
    } else if constexpr (requires { std::tuple_size<Value>::value; }) {
        for (auto& item : value) clampTo(range, item);
    }
}

Fields solidFields(Material& m) {
    return {
        Field{"attenuation_color", &m.attenuationColor,
              "What is left of white light after attenuation_distance inside.", unit}
            .shownAs("Color inside"),
        Field{"attenuation_distance", &m.attenuationDistance, "In scene units.", positive, {0.001F, 100, true}}.shownAs(
            "After a depth of"),
        Field{"scatter_albedo", &m.scatterAlbedo, "The share of that attenuation which scatters, and is not absorbed.",
              unit}
            .shownAs("Cloudiness"),
        Field{"scatter_anisotropy", &m.scatterAnisotropy, "Above 0 it scatters forward, below 0 back.", meanCosine}
            .shownAs("Forward scattering"),
        {"priority",
         &m.priority,
         "Where solids overlap, the higher one owns the space; of equals, the one entered last.",
         {0, 1e9},
         {0, 8}},
    };
}

Fields pbrEffectFields(Material& m) {
    return {
        {"dispersion", &m.dispersion, "20 divided by the Abbe number.", {0, 100}, {0, 10}},
        Field{"diffuse_transmission", &m.diffuseTransmission,
              "How much diffuse light leaves at the back, as in a leaf.", unit}
            .shownAs("Translucency"),
        Field{"diffuse_transmission_color", &m.diffuseTransmissionColor, "The colour of that light.", unit}.shownAs(
            "Translucent color"),
        {"subsurface", &m.subsurface, "How much of the diffuse light walks under the surface, as in wax or skin.",
         unit},
        {"subsurface_radius", &m.subsurfaceRadius, "Its mean free path there, for each channel, in scene units.",
         nonNegative},
        {"clearcoat", &m.clearcoat, "A layer of varnish on top.", unit},
        Field{"clearcoat_roughness", &m.clearcoatRoughness, "The varnish's roughness.", unit}.shownAs(
            "Coat's roughness"),
        {"sheen_color", &m.sheenColor, "The glow of fibres at grazing angles.", unit},
        {"sheen_roughness", &m.sheenRoughness, "How far the sheen spreads.", unit},
        {"anisotropy", &m.anisotropy, "Stretches highlights along the tangent.", unit},
        Field{"anisotropy_rotation", &m.anisotropyRotation, "Turns that direction, in degrees.", {}, {-180, 180}}.in(
            "°"),
        {"iridescence", &m.iridescence, "A thin film that colours reflections.", unit},
        Field{"iridescence_ior", &m.iridescenceIor, "The film's index of refraction.", {1, 10}, {1, 3}}.shownAs(
            "Film's index"),
        Field{"iridescence_thickness",
              &m.iridescenceThickness,
              "The film's thickness in nanometres.",
              {0, 1e5},
              {0, 1200}}
            .shownAs("Film's thickness")
            .in(" nm"),
        Field{"iridescence_thickness_min",
              &m.iridescenceThicknessMin,
              "Its thickness where its texture is 0.",
              {0, 1e5},
              {0, 1200}}
            .shownAs("Film's thinnest")
            .in(" nm"),
        Field{"normal_scale", &m.normalScale, "The strength of the normal map.", {-1000, 1000}, {0, 4}}.shownAs(
            "Relief"),
        Field{"clearcoat_normal_scale",
              &m.clearcoatNormalScale,
              "The strength of the varnish's normal map.",
              {-1000, 1000},
              {0, 4}}
            .shownAs("Coat's relief"),
        Field{"specular_glossiness", &m.specularGlossiness,
              "Takes specular_color itself as the reflectance, seen head on."}
            .shownAs("Direct reflectance"),
        Field{"straight_transmission", &m.straightTransmission,
              "A thin sheet lets light through with no tint or blur, as USD's opacity does."}
            .shownAs("Plainly see-through"),
        {"unlit", &m.unlit, "Shows base_color as it is, and reflects nothing."},
    };
}

Fields pbrFields(Material& m) {
    const Fields base{
        {"base_color", &m.color, "Diffuse albedo, a metal's reflectance, or the tint of transmitted light.", unit},
        {"metallic", &m.metallic, "0 is a dielectric, 1 a metal.", unit},
        {"roughness", &m.roughness, "GGX alpha is its square.", unit},
        Field{"ior", &m.ior, "Index of refraction.", {1, 1000}, {1, 3}}.shownAs("Index of refraction"),
        {"specular", &m.specular, "Scales a dielectric's reflection.", unit},
        {"specular_color", &m.specularColor, "Tints a dielectric's reflection, seen head on.", nonNegative},
        {"transmission", &m.transmission, "How much of the diffuse light passes through instead, as in glass.", unit},
        {"thickness", &m.thickness, "0 is a thin sheet; anything more is a solid that refracts.", nonNegative, {0, 1}},
    };
    return base + solidFields(m) + pbrEffectFields(m);
}

Fields typeFields(Material& m) {
    switch (m.type) {
        case MaterialType::Diffuse: return {{"color", &m.color, "Albedo.", unit}};
        case MaterialType::Mirror: return {{"color", &m.color, "Reflectance.", unit}};
        case MaterialType::Phong:
            return {
                {"diffuse", &m.color, "Diffuse albedo.", nonNegative},
                {"specular", &m.specularColor, "Albedo of the highlight, seen head on.", nonNegative},
                {"exponent", &m.exponent, "Sharpness of the highlight.", {0, 1e6}, {1, 1e6, true}},
            };
        case MaterialType::Glass:
            return Fields{
                       Field{"ior", &m.ior, "Index of refraction.", {0.1, 10}, {1, 3}}.shownAs("Index of refraction"),
                       {"color", &m.color, "Tints each refraction.", unit},
                       {"roughness", &m.roughness, "GGX alpha is its square.", unit},
                       {"fresnel", &m.fresnel, "The exact equations, or Schlick's approximation."},
                   } +
                   solidFields(m);
        case MaterialType::Medium:
            return {{"density", &m.density, "Extinction per scene unit, for each channel.", nonNegative},
                    {"color", &m.color, "The share of it that scatters, and is not absorbed.", unit},
                    {"anisotropy", &m.scatterAnisotropy, "Above 0 it scatters forward, below 0 back.", meanCosine}};
        case MaterialType::Pbr: break;
    }
    return pbrFields(m);
}

Fields shapeFields(Object& o) {
    switch (o.shape) {
        case Shape::Sphere:
            return required({{"center", &o.point, "The centre."}, {"radius", &o.radius, "The radius.", nonNegative}});
        case Shape::Plane:
            return required(
                {{"point", &o.point, "Any point of the plane."}, {"normal", &o.normal, "Points to the front."}});
        case Shape::Quad:
            return required({{"corner", &o.point, "One corner."},
                             Field{"u", &o.u, "One edge."}.shownAs("First edge"),
                             Field{"v", &o.v, "The other edge; u x v points to the front."}.shownAs("Second edge")});
        case Shape::Box:
            return required({Field{"min", &o.box.min, "One corner."}.shownAs("From corner"),
                             Field{"max", &o.box.max, "The opposite corner."}.shownAs("To corner")});
        case Shape::Triangle:
            return required({{"vertices", &o.vertices, "Counter-clockwise from the front."}}) +
                   Fields{{"colors", &o.colors, "Interpolated; they multiply reflectance and emission.", unit}};
        case Shape::Model: break;
    }
    return required({Field{"file", &o.file, "A glTF, FBX, USD, STEP, IGES, 3MF, OBJ, PLY or STL file."}.ofKind(
               Field::Kind::Source)}) +
           Fields{
               Field{"smooth", &o.smooth, "Computes normals where the file has none."}.ofKind(Field::Kind::Source),
               Field{"smooth_angle",
                     &o.smoothAngle,
                     "Under smooth, edges that turn by more degrees than this stay sharp.",
                     {0, 180}}
                   .in("°")
                   .ofKind(Field::Kind::Source),
               Field{"subdivide",
                     &o.subdivide,
                     "Levels of Catmull-Clark. By default, only a USD mesh that asks for it gets some.",
                     {0, 8},
                     {0, 4}}
                   .ofKind(Field::Kind::Source),
               {"up_axis", &o.upAxis, "The axis that points up in the file."},
               Field{"variant", &o.variant, "One of a glTF's material variants, or SET=CHOICE of a USD's."}.ofKind(
                   Field::Kind::Source),
               Field{"animation", &o.animation,
                     "The name or number of one of its animations, or all; by default the first."}
                   .ofKind(Field::Kind::Source),
               Field{"time", &o.time, "Poses the model at this second of its animation.", {0, 1e9}}.in(" s").ofKind(
                   Field::Kind::Pose),
           };
}

}  // namespace

Field Field::shownAs(std::string_view text) const {
    Field field = *this;
    field.caption = text;
    return field;
}

Field Field::in(std::string_view text) const {
    Field field = *this;
    field.unit = text;
    return field;
}

Field Field::ofKind(Kind other) const {
    Field field = *this;
    field.kind = other;
    return field;
}

Fields fieldsOf(Camera& c) {
    return {
        {"position", &c.position, "Where the camera stands."},
        {"target", &c.target, "The point that it looks at and orbits."},
        {"up", &c.up, "The direction that is up in the picture."},
        Field{"fov", &c.fov, "Vertical field of view, in degrees; past 179 only for a fisheye.", {0.001, 360}, {5, 120}}
            .shownAs("Field of view")
            .in("°"),
        {"projection", &c.projection,
         "An orthographic view is as tall as the perspective one is at the target. A fisheye is equidistant, and a "
         "panorama equirectangular."},
        Field{"shift",
              &c.shift,
              "Moves the picture right and up, in its heights, without turning the camera.",
              {-100, 100}}
            .shownAs("Lens shift"),
        Field{"level", &c.level, "Keeps the film upright, so that verticals stay parallel."}.shownAs("Level verticals"),
        {"intrinsics",
         &c.intrinsics,
         "OpenCV's fx, fy, cx and cy, in pixels of the film. In place of fov.",
         {-1e9, 1e9}},
        {"distortion", &c.distortion, "OpenCV's k1, k2, p1, p2 and k3, for a perspective view.", {-1000, 1000}},
        Field{"f_stop",
              &c.fStop,
              "The f-number, for a scene in metres. In place of aperture.",
              {1e-9, 1e9},
              {0.7F, 32, true}},
        Field{"aperture", &c.aperture, "Lens radius in scene units; 0 is a pinhole.", nonNegative}.shownAs(
            "Lens radius"),
        {"focus_distance", &c.focusDistance, "Distance of the sharp plane; by default that of the target.", positive},
        {"blades",
         &c.blades,
         "Sides of the aperture, which shape its blur; fewer than 3 is a circle.",
         {0, 64},
         {0, 12}},
        Field{"blade_rotation", &c.bladeRotation, "Turns the aperture, in degrees.", {}, {-180, 180}}.in("°"),
    };
}

Fields fieldsOf(Film& f) {
    return Fields{
               {"width", &f.width, "In pixels.", {1, limits::filmSide}},
               {"height", &f.height, "In pixels.", {1, limits::filmSide}},
               {"filter", &f.filter, "The pixel filter."},
               {"background", &f.background,
                "What the camera sees where it hits nothing. The sky lights the scene all the same."},
               {"background_color", &f.backgroundColor,
                "The radiance of a color background; what a screen shows of a solid one.", nonNegative},
               {"through_glass", &f.seesThroughGlass, "The background, in place of the sky, also shows through glass."},
               {"mix", &f.mix, "For light groups by name, what multiplies their light. Changing it restarts nothing.",
                nonNegative},
           } +
           fieldsOf(f.display);
}

Fields fieldsOf(Display& d) {
    return {
        Field{"exposure", &d.exposure, "In stops.", {-64, 64}, {-10, 10}}.in(" stops"),
        Field{"tonemap", &d.tonemap, "How radiance becomes a screen colour."}.shownAs("Tone mapping"),
        {"auto_exposure", &d.autoExposure,
         "Brings the picture to a middle grey first; exposure then corrects that. A sequence is metered once, unless "
         "it sweeps the sun."},
        Field{"white_balance",
              &d.whiteBalance,
              "The colour temperature of the light that is to look white.",
              {2000, 15000},
              {2500, 10000, true}}
            .in(" K"),
        {"contrast", &d.contrast, "About middle grey.", {0.1, 4}, {0.5F, 2}},
        {"bloom", &d.bloom, "The share of the light that a lens spreads into a glow.", unit, {0, 0.3F}},
        {"vignette", &d.vignette, "How much darker the corners are.", unit},
        Field{"gradient", &d.gradient, "The colour that a solid background turns into at the bottom.", unit}.shownAs(
            "Color at the bottom"),
    };
}

Fields fieldsOf(RenderSettings& r) {
    return {
        Field{"max_bounces",
              &r.maxBounces,
              "Most scattering events on a path; 1 is direct lighting.",
              {0, 10000},
              {0, 32}}
            .shownAs("Most bounces"),
        {"only_bounce", &r.onlyBounce, "Keeps only light that scattered exactly this often.", {0, 10000}, {0, 12}},
        {"sampling", &r.sampling, "mis uses shadow rays; bsdf and uniform are the naive estimators."},
        {"compare", &r.compare, "Another sampling mode for the right half of the picture."},
        {"light_samples", &r.lightSamples, "Shadow rays at each bounce.", {1, 256}, {1, 16}},
        Field{"clamp", &r.clamp, "Cap on one indirect sample; 0 is off and unbiased.", nonNegative, strength}.shownAs(
            "Brightest sample"),
        Field{"noise",
              &r.noise,
              "Each region stops once its estimated relative error is below this; 0 is never.",
              unit,
              {0, 0.5F, true}}
            .shownAs("Stop at noise"),
        {"guiding", &r.guiding, "Learns where indirect light comes from, in scenes where that pays."},
        {"caustics", &r.caustics,
         "Finds the caustics of small lights with photons, whose blur fades as samples come in."},
        {"seed", &r.seed, "Chooses the noise.", {0, std::numeric_limits<uint>::max()}},
    };
}

Fields fieldsOf(StillSettings& s) {
    return {
        {"samples",
         &s.samples,
         "Samples per pixel of a saved picture, unless the command gives a stop.",
         {1, limits::samples}},
        {"denoiser", &s.denoiser,
         "For saved pictures. best is Open Image Denoise (oidn) where it is installed, and else the built-in one."},
    };
}

Fields fieldsOf(Sky& s) {
    return {
        Field{"color", &s.color, "The radiance of a uniform sky.", nonNegative}.ofKind(Field::Kind::Source),
        Field{"file", &s.file,
              "An equirectangular image, a cube-map cross, a folder of six faces, or a USD with a dome light."}
            .ofKind(Field::Kind::Source),
        {"emission", &s.emission, "Multiplies the sky's light.", nonNegative, {0, 100, true}},
        Field{"rotation", &s.rotation, "Turns the sky about +Y, in degrees.", {}, {-180, 180}}.in("°"),
    };
}

Fields fieldsOf(Sun& s) {
    return {
        Field{"elevation", &s.elevation, "Above the horizon, in degrees.", {-90, 90}, {-6, 90}}.in("°").ofKind(
            Field::Kind::Source),
        Field{"azimuth", &s.azimuth, "From north, which is -Z, toward east, which is +X.", {-360, 360}, {0, 360}}
            .in("°")
            .ofKind(Field::Kind::Source),
        Field{"time", &s.time, "ISO 8601 with its offset, as 2026-06-21T17:30+02:00. In place of those two."}.ofKind(
            Field::Kind::Source),
        Field{"latitude", &s.latitude, "For time: degrees north.", {-90, 90}}.in("°"),
        Field{"longitude", &s.longitude, "For time: degrees east.", {-180, 180}}.in("°"),
        Field{"turbidity", &s.turbidity, "2 is mountain air, and 10 is haze.", {2, 10}}.shownAs("Haze"),
    };
}

Field focalLengthField(float& millimetres) {
    return Field{"focal_length",
                 &millimetres,
                 "Millimetres on a picture 24 mm high: another way to give fov.",
                 {0.11, 1e6},
                 {12, 300, true}}
        .in(" mm");
}

Field lumensField(float& lumens) {
    return Field{
        "lumens", &lumens, "All the light that it gives: another way to give intensity.", nonNegative, {1, 1e5, true}}
        .in(" lm");
}

Fields fieldsOf(Material& m) {
    return typeFields(m) +
           Fields{
               {"emission", &m.emission, "Emitted radiance.", nonNegative},
               {"emission_strength", &m.emissionStrength, "Multiplies the emission.", nonNegative, strength},
               Field{"group", &m.group, "The light group of its emission."}.shownAs("Light group"),
               Field{"edge_radius", &m.edgeRadius, "Sharp edges shade as if rounded with this radius, in scene units.",
                     nonNegative}
                   .shownAs("Rounded edges"),
               Field{"hidden_from_camera", &m.hidesFromCamera,
                     "Only reflections and shadows show it, as for a photographer's card."},
               {"double_sided", &m.doubleSided, "Emits from the back too."},
               Field{"backface_culling", &m.backfaceCulling,
                     "Camera rays pass through the back, unless it is double-sided or transmits."}
                   .shownAs("Hide the back"),
               Field{"alpha_mode", &m.alphaMode,
                     "Whether alpha cuts holes (mask) or lets a share of the light by (blend)."}
                   .shownAs("Cut-outs"),
               Field{"alpha", &m.alpha, "Coverage.", unit}.shownAs("Opacity"),
               Field{"alpha_cutoff", &m.alphaCutoff, "A mask has holes where alpha is below this.", nonNegative, {0, 1}}
                   .shownAs("Opacity cut-off"),
           };
}

Fields fieldsOf(Object& o) {
    return shapeFields(o) +
           Fields{
               {"name", &o.name, "Shown in the viewer."},
               {"id", &o.id, "Its number in Python's labels. Without one, it counts on from those before.", {1, 1e9}},
               {"material", &o.material, "A key of `materials`; on a model it replaces the file's own."},
               {"scale", &o.scale, "Applied first."},
               Field{"rotate", &o.rotate, "About the fixed X, then Y, then Z axes, in degrees."}
                   .shownAs("Rotation")
                   .in("°"),
               Field{"translate", &o.translate, "Applied last."}.shownAs("Position"),
               {"hidden", &o.hidden, "Leaves it out of the picture."},
               {"shadow_catcher", &o.shadowCatcher,
                "The camera sees only the shadows that fall on it, over the background."},
           };
}

Fields fieldsOf(Light& l) {
    const Field direction{"direction", &l.direction, "The way the light travels."};
    const Fields common{
        {"color", &l.color, "Multiplies the intensity.", nonNegative},
        Field{"kelvin",
              &l.kelvin,
              "Multiplies the colour by that of a black body of luminance 1.",
              {1000, 40000},
              {1800, 10000, true}}
            .in(" K")
            .shownAs("Temperature"),
        {"intensity", &l.intensity, "Per steradian; for a sun, the irradiance.", nonNegative, strength},
    };
    const Fields switches{
        Field{"visible", &l.visible, "If not, the camera looks through it. Reflections still show it."}.shownAs(
            "Seen by the camera"),
        {"hidden", &l.hidden, "Switches it off."},
        {"name", &l.name, "Shown in the viewer."},
        Field{"group", &l.group, "A name by which film.mix changes its light."}.shownAs("Light group"),
        Field{"only", &l.only, "The objects, or OBJECT/PART, that it lights directly; by default all."}.ofKind(
            Field::Kind::Source),
        Field{"except", &l.except, "Those that it does not."}.ofKind(Field::Kind::Source)};
    const Field position{"position", &l.position, "Where it is."};
    const Field radius{"radius", &l.radius, "0 is a point.", nonNegative, {0, 10, true}};
    const Field target{"target", &l.target, "It keeps pointing there, whatever its direction."};
    const std::array<Fields, 4> own{{
        {position,
         radius,
         Field{"profile", &l.profile, "An IES file, whose candela the intensity multiplies."}.ofKind(
             Field::Kind::Source),
         {"direction", &l.direction, "The profile's nadir."},
         {"up", &l.up, "A direction in the profile's 0 degree plane."}},
        {position, radius, target, direction,
         Field{"inner_angle", &l.innerAngle, "Full strength up to here, in degrees from the axis.", {0, 180}}.in("°"),
         Field{"outer_angle", &l.outerAngle, "Dark from here on.", {0, 180}}.in("°")},
        {direction, Field{"angle", &l.angle, "The disc's diameter, in degrees.", {0, 180}}.in("°")},
        {{"size",
          &l.size,
          "Width and height. They change its softness, not its strength.",
          {1e-6, limits::largestNumber}},
         {"shape", &l.shape, "Its outline."},
         position,
         target,
         direction,
         {"up", &l.up, "The direction of its height."},
         Field{"map", &l.map,
               "An image that multiplies it, upright as seen from its front; or builtin:gradient, builtin:glow or "
               "builtin:strip."}
             .ofKind(Field::Kind::Source)},
    }};
    return common + own[static_cast<size_t>(l.type)] + switches;
}

Fields fieldsOf(ImageMap& m) {
    return required({Field{"file", &m.file, "The image."}.ofKind(Field::Kind::Source)}) +
           Fields{
               {"projection", &m.projection, "In the object's frame. By default uv, and box where there are no UVs."},
               {"size", &m.size, "What one repeat covers: the object's units across the image, or UV units.", positive},
               Field{"rotation", &m.rotation, "Counter-clockwise, in degrees.", {}, {-180, 180}}.in("°"),
               {"offset", &m.offset, "To the right and up, in repeats."},
           };
}

Fields fieldsOf(Label& l) {
    return required({Field{"file", &l.file, "The image; its alpha is its cover."}.ofKind(Field::Kind::Source),
                     {"position", &l.position, "Its middle, in the object's frame."},
                     {"width", &l.width, "The height follows from the image.", positive}}) +
           Fields{
               {"projection", &l.projection, "A cylindrical one is wrapped round the object's axis along up."},
               {"direction", &l.direction, "The way that it is projected."},
               {"up", &l.up, "Its top."},
               {"depth", &l.depth, "How far it reaches before and behind its position; by default its width.",
                positive},
               {"material", &l.material,
                "What it is printed with; by default the surface's own, in the label's colour."},
               Field{"part", &l.part, "The part of a model that it is printed on; by default all."}.ofKind(
                   Field::Kind::Source),
           };
}

Fields fieldsOf(PartChange& p) {
    return {
        {"hidden", &p.hidden, "Leaves it out of the picture."},
        {"material", &p.material, "A key of `materials`, in place of its own."},
        {"scale", &p.scale, "About the part's origin; applied first."},
        Field{"rotate", &p.rotate, "There too: about the model's X, then Y, then Z axes, in degrees."}
            .shownAs("Rotation")
            .in("°"),
        Field{"translate", &p.translate, "In the model's frame; applied last."}.shownAs("Position"),
    };
}

Fields fieldsOf(Catcher& c) {
    return {
        {"strength", &c.strength, "Of its shadows.", unit},
        {"reflection", &c.reflection, "The share of the objects' mirror image that shows.", unit},
        {"roughness", &c.roughness, "Blurs that image.", unit},
        {"fade", &c.fade, "The distance from the objects at which both are gone; by default never.", positive},
    };
}

void clampToRanges(const Fields& fields) {
    for (const Field& field : fields) std::visit([&](auto* value) { clampTo(field.range, *value); }, field.value);
}

}  // namespace lucida
