#include "io/scene/dressing.h"

#include <bitset>

#include "io/scene/scene_reader.h"
#include "scene/layout.h"

namespace lucida {
namespace {

constexpr std::string_view studioSky = "builtin:showroom";

bool isOfKind(const Object& object, std::initializer_list<std::string_view> extensions) {
    return std::ranges::count(extensions, extensionOf(pathFromUtf8(object.file))) > 0;
}

bool isMachined(const Object& object) {
    return isOfKind(object, {".step", ".stp", ".stpz", ".iges", ".igs", ".stl"});
}

// Visits the triangles in the layout's frame, and of a very large model an even choice of them.
template <class Visit>
void forEachOfMostTriangles(const Layout& layout, const Visit& visit) {
    constexpr std::uint64_t mostTriangles = 300'000;
    const size_t stride = 1 + layout.meshTriangles() / mostTriangles;
    for (const Placement& placement : layout.placements) {
        for (size_t i = 0; placement.mesh && i < placement.mesh->triangles.size(); i += stride) {
            std::array<vec3, 3> corners = placement.mesh->corners(i);
            for (vec3& corner : corners) corner = transformPoint(placement.worldFromObject, corner);
            visit(corners);
        }
    }
}

// The share of the bounds that the model covers, seen from above; or that its faces cover that lie low and look down.
float footprintOf(const Scene& scene, const Extent& bounds, bool isOfUnderside = false) {
    constexpr int side = 24;
    const Layout layout = layOut(scene);
    const vec3 corner = bounds.min - layout.origin;
    const vec3 cell = vec3(bounds.max - bounds.min) / static_cast<float>(side);
    std::bitset<size_t{side} * side> covered;
    forEachOfMostTriangles(layout, [&](const std::array<vec3, 3>& corners) {
        const auto cellOf = [&](vec3 point) {
            return glm::ivec3(glm::clamp((point - corner) / cell, 0.0F, side - 1.0F));
        };
        const bool looksDown = areaVector(corners[0], corners[1], corners[2]).y < 0;
        if (isOfUnderside && !(looksDown && cellOf(corners[0]).y < side / 2)) return;
        const glm::ivec3 low = cellOf(glm::min(corners[0], glm::min(corners[1], corners[2])));
        const glm::ivec3 high = cellOf(glm::max(corners[0], glm::max(corners[1], corners[2])));
        for (int z = low.z; z <= high.z; ++z) {
            for (int x = low.x; x <= high.x; ++x) covered.set(z * side + x);
        }
    });
    return static_cast<float>(covered.count()) / static_cast<float>(covered.size());
}

// A place has its own camera inside it, or else is wider than a van, fairly flat, and has ground nearly all over. Files
// that state no unit are mostly of things in millimetres.
bool isPlace(const Scene& scene, const Extent& bounds) {
    const Object& object = scene.objects[0];
    const vec3 size = bounds.max - bounds.min;
    const float width = std::min(size.x, size.z);
    const vec3 eye = scene.camera.position - bounds.min;
    if (!object.model->cameras.empty() && width > 2 && eye == glm::clamp(eye, vec3(0), size)) return true;
    if (isMachined(object) || isOfKind(object, {".3mf", ".ply"})) return false;
    // An OBJ may be either. A phone has an underside, and a landscape has none.
    if (isOfKind(object, {".obj"}) && size.y > 0 && footprintOf(scene, bounds, true) > 0.75F) return false;
    return width > 3 && size.y > 0 && size.y < width && footprintOf(scene, bounds) > 0.75F;
}

// Enough of the vertices to frame the model closely, relative to the middle of its bounds.
std::vector<vec3> outlineOf(const Scene& scene, const Extent& bounds) {
    const Layout layout = layOut(scene);
    const vec3 middle = bounds.center() - layout.origin;
    std::vector<vec3> points;
    forEachOfMostTriangles(layout, [&](const std::array<vec3, 3>& corners) {
        for (const vec3 corner : corners) points.push_back(corner - middle);
    });
    return points;
}

// The floor's shadow has faded out along this line around the model's footprint.
void addShadowRim(std::vector<vec3>& points, vec3 halfSize, float fade, bool turns) {
    constexpr int count = 32;
    for (int i = 0; i < count; ++i) {
        const vec2 out(std::cos(2 * pi * static_cast<float>(i) / count),
                       std::sin(2 * pi * static_cast<float>(i) / count));
        const vec2 footprint =
            turns ? out * glm::length(vec2(halfSize.x, halfSize.z)) : glm::sign(out) * vec2(halfSize.x, halfSize.z);
        points.emplace_back(footprint.x + fade * out.x, -halfSize.y, footprint.y + fade * out.y);
        if (turns) points.emplace_back(footprint.x, halfSize.y, footprint.y);
    }
}

// The nearest camera that looks the same way and sees all points. Each side of its view touches one of them.
Camera fittedTo(const std::vector<vec3>& points, Camera camera, const Point& middle, float aspect, bool staysCentred) {
    constexpr float margin = 1.08F;
    const mat3 axes = camera.axes();
    const vec2 slope = vec2(aspect, 1) * camera.halfSlope() / margin;
    vec2 high(-infinity);
    vec2 low(infinity);
    for (const vec3 point : points) {
        const vec3 local = point * axes;
        high = glm::max(high, vec2(local) - slope * local.z);
        low = glm::min(low, vec2(local) + slope * local.z);
    }
    const vec2 aside = (high + low) / 2.0F * vec2(staysCentred ? 0 : 1, 1);
    const vec2 distances = glm::max(high - aside, aside - low) / slope;
    camera.target = middle + axes * vec3(aside, 0);
    if (staysCentred) camera.target = middle + vec3(0, aside.y / axes[1].y, 0);  // on the axis that it turns about
    camera.position = camera.target - axes[2] * std::max(distances.x, distances.y);
    return camera;
}

// All that the model's animation reaches.
Extent boundsOfMotion(SceneDraft draft) {
    constexpr int moments = 16;
    const Object object = draft.scene().objects[0];
    Extent bounds = boundsOf(draft.scene());
    for (int i = 0; i <= moments && !object.model->animations.empty(); ++i) {
        const double seconds = object.model->animations[animationOf(object, *object.model)].seconds;
        draft.apply({{{"objects", "0", "time"}}, seconds * i / moments});
        bounds.grow(boundsOf(draft.scene()));
    }
    return bounds;
}

bool choosesLens(const std::string& assignment) {
    const KeyPath key = Edit::parse(assignment).key;
    return key == KeyPath{{"camera", "fov"}} || key == KeyPath{{"camera", "focal_length"}};
}

void roundEdges(Scene& scene, float radius) {
    Object& object = scene.objects[0];
    if (!isMachined(object)) return;
    if (const auto given = scene.materials.find(object.material); given != scene.materials.end())
        given->second.edgeRadius = radius;
    const bool isStl = isOfKind(object, {".stl"});
    for (const auto& [name, own] : object.model->materials) {
        const Material plastic{.type = MaterialType::Pbr, .color = Color(0.5F), .roughness = 0.35F};
        object.overrides.try_emplace(name, isStl ? plastic : own).first->second.edgeRadius = radius;
    }
    if (!isStl) return;
    object.smooth = true;
    object.smoothAngle = 30;
}

void setUpStudio(Scene& scene, const Extent& bounds, bool framesIt, StudioMotion motion, Assets& assets) {
    const vec3 halfSize = (bounds.max - bounds.min) / 2.0F;
    const float fade = 0.3F * bounds.radius();
    if (framesIt) {
        std::vector<vec3> points = motion.turns ? std::vector<vec3>() : outlineOf(scene, bounds);
        for (int i = 0; i < 8 && motion.animates; ++i) points.push_back(bounds.from(bounds.center()).corner(i));
        addShadowRim(points, halfSize, 0.85F * fade, motion.turns);
        // A flat thing shows more of itself from higher up.
        const float rise = halfSize.y < 0.3F * std::min(halfSize.x, halfSize.z) ? 0.75F : 0.36F;
        scene.camera.position = scene.camera.target + vec3(0.55F, rise, 1) * scene.camera.distance();
        scene.camera = fittedTo(points, scene.camera, bounds.center(), scene.film.aspect(), motion.turns);
    }
    roundEdges(scene, 0.006F * bounds.radius());
    scene.objects[0].model = assets.model(scene.objects[0]);
    if (!scene.objects[0].model->dome && scene.sky.file == defaultSky)
        scene.sky = {.file = std::string(studioSky),
                     .image = assets.sky(std::string(studioSky)),
                     .emission = std::exp2(-scene.film.display.exposure)};
    scene.film.background = Background::Solid;
    scene.film.seesThroughGlass = true;
    scene.objects.push_back(
        {.shape = Shape::Plane,
         .name = "shadow catcher",
         .translate = {bounds.center().x, bounds.min.y - 1e-4F * bounds.radius(), bounds.center().z},
         .shadowCatcher = true,
         .catcher = Catcher{.fade = std::max(fade, 1e-12F)}});
}

}  // namespace

void dressBareModel(SceneDraft& draft, const std::vector<std::string>& assignments, StudioMotion motion) {
    if (!draft.isBareModel()) return;
    Scene scene = draft.scene();
    const Extent bounds = boundsOf(scene);
    if (bounds.empty() || !scene.objects[0].model) return;
    scene.film.display.tonemap = Tonemap::Neutral;
    if (!isPlace(scene, bounds)) {
        const bool framesIt = draft.framing() == Framing::Whole;
        if (framesIt && std::ranges::none_of(assignments, choosesLens)) scene.camera.setFocalLength(85);
        setUpStudio(scene, motion.animates ? boundsOfMotion(draft) : bounds, framesIt, motion, draft.assets());
    } else if (!scene.objects[0].model->dome && scene.sky.file == defaultSky) {
        scene.sky = {.sun = Sun{.elevation = 35, .azimuth = 220}};
        scene.film.display = {.tonemap = Tonemap::Agx, .autoExposure = true};
    }
    draft = SceneDraft(std::move(scene), draft.assets());
    applyAssignments(draft, assignments);
    draft.scene();
}

}  // namespace lucida
