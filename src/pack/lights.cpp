#include "pack/lights.h"

#include "pack/area_boxes.h"
#include "pack/light_tree.h"
#include "scene/light_groups.h"

namespace lucida {
namespace {

using Kind = Placement::Kind;

// Once the light tree has this many emitters, further mesh triangles are left out of it. They still emit, but only BSDF
// sampling finds them.
constexpr size_t mostSampledTriangles = 4'000'000;

// Limits on subdividing textured emissive triangles: the number of subdivisions in the whole scene, and the fraction of
// its texture's light that a piece must exceed to be subdivided.
constexpr size_t mostDividedTriangles = 100'000;
constexpr float leastDividedShare = 1.0F / 4096;

// A sub-triangle, made by splitting a triangle into four `level` times. Its corners have the barycentric coordinates
// (corner + sign * step) / 2^level for the steps (0, 0), (1, 0) and (0, 1). It is stored in gpu::Light::piece.
struct Piece {
    ivec2 corner{0};
    int level = 0;
    int sign = 1;

    template <class Vector>
    std::array<Vector, 3> of(const std::array<Vector, 3>& whole) const {
        if (level == 0) return whole;
        const auto at = [&](ivec2 step) {
            const vec2 weights = std::ldexp(1.0F, -level) * vec2(corner + sign * step);
            return whole[0] + weights.x * (whole[1] - whole[0]) + weights.y * (whole[2] - whole[0]);
        };
        return {at({0, 0}), at({1, 0}), at({0, 1})};
    }
    // Quarters 0 to 2 lie at the corners. Quarter 3 is the middle one, which is upside down.
    Piece quarter(int index) const {
        return {2 * corner + sign * ivec2(index & 1, index >> 1), level + 1, index == 3 ? -sign : sign};
    }
    uint packed() const {
        return corner.x | corner.y << gpu::PIECE_BITS | level << 2 * gpu::PIECE_BITS |
               (sign < 0 ? gpu::PIECE_INVERTED : 0);
    }
};

float versine(float degrees) {
    return 2 * std::pow(std::sin(glm::radians(degrees) / 2), 2.0F);
}

// The angle of a direction in the frame that the shaders' frameAround makes of z.
float angleAround(vec3 z, vec3 direction) {
    const float sign = z.z < 0 ? -1 : 1;
    const float a = -1 / (sign + z.z);
    const vec3 x(1 + sign * z.x * z.x * a, sign * z.x * z.y * a, -sign * z.x);
    return std::atan2(glm::dot(direction, glm::cross(z, x)), glm::dot(direction, x));
}

// For a spot light, stores the cone's falloff in the GPU record and a matching directional bound in the light tree's
// emitter. Other lights are left as they are.
void setCone(const Light& source, gpu::Light& light, Emitter& emitter) {
    if (source.type != LightType::Spot) return;
    const float outer = versine(source.outerAngle);
    const float scale = 1 / std::max(outer - versine(source.innerAngle), std::clamp(outer, 1e-6F, 1e-3F));
    light.b = normalizeOrZero(source.direction);
    light.c = {scale, (outer - 1) * scale, 0};
    const float steepness = 1 / std::clamp(outer, 0.02F, 1.0F);
    emitter.axis = steepness * light.b;
    emitter.spread = steepness * (std::max(outer, 0.02F) - 1);
}

class LightPacker {
public:
    LightPacker(const Layout& layout, std::span<const gpu::Material> materials, const TopLevel& top,
                const MeshLibrary& meshes, EmissionTables& emissionTables)
        : layout_(layout), materials_(materials), top_(top), meshes_(meshes), emissionTables_(emissionTables) {
        packed_.lookup.assign(top.instances.size(), gpu::NONE);
    }

    PackedLights pack(float skyIrradiance) && {
        addDistant(
            {.kind = gpu::LIGHT_SKY, .instance = gpu::NONE, .flags = gpu::GROUP_OF_SKY << gpu::LIGHT_GROUP_SHIFT},
            skyIrradiance, gpu::FEATURE_SKY_IMAGE);
        for (const PlacedLight& light : layout_.lights) {
            if (light.type == LightType::Sun) addSun(light);
        }
        for (uint i = top_.firstPlane; i < top_.instances.size(); ++i) addPlane(i);
        packed_.distantCount = static_cast<uint>(packed_.lights.size());
        for (gpu::Light& light : packed_.lights) light.share /= packed_.distantIrradiance;
        packed_.skyShare = skyIrradiance > 0 ? packed_.lights[0].share : 0;

        for (const PlacedLight& light : layout_.lights) {
            if (light.type == LightType::Area) addAreaLight(light);
        }
        packed_.areaBoxes = buildAreaBoxes(packed_.lights);
        for (const PlacedLight& light : layout_.lights) {
            if ((light.type == LightType::Point || light.type == LightType::Spot) && light.radius == 0) addPoint(light);
        }
        for (uint i = 0; i < top_.firstPlane; ++i) {
            if (placementOf(i).kind == Kind::Mesh) {
                addMesh(i);
            } else {
                link(i, placementOf(i).kind == Kind::Sphere ? addSphere(i) : addLooseTriangle(i));
            }
        }
        packed_.clusters = buildLightTree(std::move(emitters_), packed_.lights);
        packed_.features.add(gpu::FEATURE_DEEP_LIGHT_TREE, packed_.clusters.size() > 4);
        return std::move(packed_);
    }

private:
    const Placement& placementOf(uint instance) const { return layout_.placements[top_.placementOf[instance]]; }

    // Starts the record of an emissive surface. The caller fills in the geometry (a, b and c).
    gpu::Light surfaceLight(uint kind, uint instance, uint materialIndex) {
        const gpu::Material& material = materials_[materialIndex];
        const bool hasHoles = (material.flags & (gpu::MATERIAL_MASK | gpu::MATERIAL_BLEND)) != 0;
        const bool varies = hasHoles || (material.slots & gpu::SLOT_EMISSION) != 0 || placementOf(instance).colors ||
                            placementOf(instance).details;
        const vec3 emission = (material.flags & gpu::MATERIAL_UNLIT) != 0 ? vec3(0) : material.emission;
        if (varies && emission != vec3(0)) packed_.features.add(gpu::FEATURE_VARYING_LIGHTS);
        return {.kind = kind,
                .instance = instance,
                .primitive = static_cast<uint>(top_.at.primitives) + instance,
                .emission = emission,
                .doubleSided = material.flags & gpu::MATERIAL_DOUBLE_SIDED,
                .flags = material.flags & 15U << gpu::LIGHT_GROUP_SHIFT};
    }

    // Like the other add functions that return a number, this returns the new light's index, or NONE if the light emits
    // nothing and was left out.
    uint addDistant(gpu::Light light, float irradiance, uint feature) {
        if (!(irradiance > 0)) return gpu::NONE;
        light.share = irradiance;
        packed_.distantIrradiance += irradiance;
        packed_.features.add(feature);
        packed_.lights.push_back(light);
        return static_cast<uint>(packed_.lights.size() - 1);
    }

    uint addLocal(const gpu::Light& light, Emitter emitter, uint feature) {
        if (!(emitter.intensity > 0)) return gpu::NONE;
        emitter.light = static_cast<uint>(packed_.lights.size());
        emitters_.push_back(emitter);
        packed_.features.add(feature);
        packed_.lights.push_back(light);
        return emitter.light;
    }

    // Enters an instance that is a single light into the lookup table.
    void link(uint instance, uint light) {
        if (light == gpu::NONE) return;
        packed_.lookup[instance] = static_cast<uint>(packed_.lookup.size());
        packed_.lookup.push_back(light);
    }

    uint flagsOf(const PlacedLight& light) {
        packed_.features.add(gpu::FEATURE_LIGHT_IMAGES, light.imageMaterial.has_value());
        return (light.visible ? 0 : gpu::LIGHT_INVISIBLE) | (light.imageMaterial ? gpu::LIGHT_HAS_IMAGE : 0) |
               placeOfGroup(layout_.lightGroups, light.group) << gpu::LIGHT_GROUP_SHIFT |
               (light.link ? *light.link + 1 : 0) << gpu::LIGHT_LINK_SHIFT;
    }

    uint mapOf(const PlacedLight& light) const {
        return light.imageMaterial ? materials_[*light.imageMaterial].firstMap : 0;
    }

    // Gives a point or a sphere its cone or its profile.
    void shape(const PlacedLight& source, gpu::Light& light, Emitter& emitter) {
        light.flags = flagsOf(source);
        setCone(source, light, emitter);
        if (!source.image) return;
        light.piece = mapOf(source);
        light.b = normalizeOrZero(source.direction);
        light.c.z = angleAround(light.b, axesLookingAlong(light.b, source.up)[1]);
        // The light tree takes it to shine in all directions with its root mean square.
        const auto& texels = std::get<Raster<vec4>>(source.image->raster).pixels;
        double sum = 0;
        for (const vec4& texel : texels) sum += texel.g * texel.g;
        emitter.intensity *= static_cast<float>(std::sqrt(sum / static_cast<double>(texels.size())));
    }

    void addSun(const PlacedLight& sun) {
        const vec3 irradiance = sun.strength();
        // A very small sun becomes a delta light, because floats cannot resolve directions within its disc.
        const float size = sun.angle < 0.01F ? 0 : versine(sun.angle / 2);
        addDistant({.a = -normalizeOrZero(sun.direction),
                    .kind = gpu::LIGHT_SUN,
                    .instance = gpu::NONE,
                    .c = vec3(size),
                    .emission = irradiance,
                    .flags = flagsOf(sun)},
                   average(irradiance), gpu::FEATURE_SUNS);
    }

    void addPlane(uint instance) {
        const Placement& plane = placementOf(instance);
        gpu::Light light = surfaceLight(gpu::LIGHT_PLANE, instance, plane.material);
        light.a = plane.worldFromObject[2];
        light.b = plane.worldFromObject[3];
        link(instance, addDistant(light, pi * average(light.emission), gpu::FEATURE_PLANE_LIGHTS));
    }

    void addAreaLight(const PlacedLight& light) {
        const mat3 axes = axesLookingAlong(light.aim(), light.up);
        const bool isRound = light.shape == AreaLightShape::Disc;
        const vec3 intensity = light.strength();
        addLocal({.a = light.position,
                  .kind = gpu::LIGHT_AREA,
                  .b = axes[0] * light.size.x / 2.0F,
                  .instance = gpu::NONE,
                  .c = axes[1] * light.size.y / 2.0F,
                  .emission = intensity / (light.size.x * light.size.y * (isRound ? pi / 4 : 1)),
                  .flags = (isRound ? gpu::LIGHT_ROUND : 0) | flagsOf(light),
                  .piece = mapOf(light)},
                 {.center = light.position,
                  .radius = glm::length(vec2(light.size)) / 2,
                  .axis = axes[2],
                  .spread = 0,
                  .intensity = average(intensity)},
                 gpu::FEATURE_AREA_LIGHTS);
    }

    void addPoint(const PlacedLight& source) {
        gpu::Light light{.a = source.position,
                         .kind = gpu::LIGHT_POINT,
                         .instance = gpu::NONE,
                         .c = {0, 1, 0},
                         .emission = source.strength()};
        Emitter emitter{.center = source.position, .intensity = average(light.emission)};
        shape(source, light, emitter);
        addLocal(light, emitter, gpu::FEATURE_POINT_LIGHTS);
    }

    uint addSphere(uint instance) {
        const Placement& sphere = placementOf(instance);
        gpu::Light light = surfaceLight(gpu::LIGHT_SPHERE, instance, sphere.material);
        light.c = {0, 1, 0};
        const vec3 reach = sphere.bounds().size() / 2.0F;
        const float crossSection = pi * (reach.x * reach.y + reach.y * reach.z + reach.z * reach.x) / 3;
        Emitter emitter{.center = sphere.worldFromObject[3],
                        .radius = maxComponent(reach),
                        .intensity = crossSection * average(light.emission)};
        if (sphere.light) shape(layout_.lights[*sphere.light], light, emitter);
        return addLocal(light, emitter, gpu::FEATURE_SPHERE_LIGHTS);
    }

    uint addTriangle(gpu::Light light, const Triple& corners, float brightness) {
        light.a = corners[0];
        light.b = corners[1];
        light.c = corners[2];
        const glm::dvec3 area = areaVector(light.a, light.b, light.c);
        Emitter emitter{.center = (light.a + light.b + light.c) / 3.0F,
                        .axis = normalizeOrZero(area),
                        .spread = 0,
                        .intensity = static_cast<float>(glm::length(area) / 2) * average(light.emission) * brightness,
                        .doubleSided = light.doubleSided != 0};
        for (const vec3 corner : corners)
            emitter.radius = std::max(emitter.radius, glm::distance(corner, emitter.center));
        return addLocal(light, emitter, gpu::FEATURE_TRIANGLE_LIGHTS);
    }

    uint addLooseTriangle(uint instance) {
        const Placement& triangle = placementOf(instance);
        const auto& colors = triangle.colors;
        const float brightness = colors ? average((*colors)[0] + (*colors)[1] + (*colors)[2]) / 3 : 1;
        return addTriangle(surfaceLight(gpu::LIGHT_TRIANGLE, instance, triangle.material), triangle.vertices,
                           brightness);
    }

    // An emissive triangle of a mesh, with its corners in world space.
    struct Face {
        gpu::Light light;
        Triple corners;
        const Texture* texture = nullptr;  // its emission texture, if that is mapped by UVs
        std::array<vec2, 3> inImage{};     // the corners' coordinates in that texture
    };

    // Adds a piece of a triangle as a light. If the emission texture varies much across the piece, its four quarters
    // are added instead, so that the light tree can favour the bright parts. Returns the piece's entry for the lookup
    // table.
    uint addPiece(const Face& face, Piece piece) {
        EmissionTable::Sample emitted{.mean = 1};
        if (face.texture != nullptr)
            emitted = emissionTables_.try_emplace(face.texture->image, *face.texture->image)
                          .first->second.over(piece.of(face.inImage), *face.texture);
        if (emitted.isUneven && emitted.share > leastDividedShare &&
            piece.level + 1 < static_cast<int>(gpu::PIECE_BITS) && divided_++ < mostDividedTriangles) {
            const auto first = static_cast<uint>(packed_.lookup.size());
            packed_.lookup.resize(first + 4);
            for (int i = 0; i < 4; ++i) {
                const uint entry = addPiece(face, piece.quarter(i));
                packed_.lookup[first + i] = entry;
            }
            return gpu::LOOKUP_QUARTERED | first;
        }
        gpu::Light light = face.light;
        light.piece = piece.packed();
        Triple corners = piece.of(face.corners);
        if ((light.flags & gpu::LIGHT_MIRRORED) != 0) std::swap(corners[1], corners[2]);
        return addTriangle(light, corners, emitted.mean);
    }

    Face faceOf(const gpu::Light& light, const Placement& placement, uint triangle, uint material) const {
        const Mesh& mesh = *placement.mesh;
        Face face{light, mesh.corners(triangle)};
        for (vec3& corner : face.corners) corner = transformPoint(placement.worldFromObject, corner);
        const auto& textures = layout_.materials[material].textures;
        if (!textures.contains(Slot::Emission)) return face;
        if (textures.at(Slot::Emission).projection != MapProjection::Uv) return face;
        face.texture = &textures.at(Slot::Emission);
        const std::vector<vec2>& uvs = mesh.uvs[face.texture->uvSet];
        for (int i = 0; i < 3; ++i)
            face.inImage[i] =
                face.texture->transform * vec3(uvs.empty() ? vec2(0) : uvs[mesh.triangles[triangle][i]], 1);
        return face;
    }

    void addMesh(uint instance) {
        const Placement& placement = placementOf(instance);
        const Mesh& mesh = *placement.mesh;
        const MeshLibrary::Entry& entry = meshes_.of(mesh);
        const auto materialOf = [&](uint own) { return placement.material + (placement.usesMeshMaterials ? own : 0); };
        bool emits = false;
        for (uint own = 0; own < entry.usesMaterial.size(); ++own)
            emits |= entry.usesMaterial[own] && materials_[materialOf(own)].emission != vec3(0);
        if (!emits || emitters_.size() > mostSampledTriangles) return;

        const size_t first = packed_.lookup.size();
        packed_.lookup[instance] = static_cast<uint>(first);
        packed_.lookup.resize(first + mesh.triangles.size(), gpu::NONE);
        const bool isMirrored = glm::determinant(glm::dmat3(placement.worldFromObject)) < 0;
        for (uint i = 0; i < entry.bvh->order.size() && emitters_.size() <= mostSampledTriangles; ++i) {
            const uint triangle = entry.bvh->order[i];
            const uint material = materialOf(mesh.materialOf(triangle));
            gpu::Light light = surfaceLight(gpu::LIGHT_TRIANGLE, instance, material);
            if (light.emission == vec3(0) || packed_.lookup[first + triangle] != gpu::NONE) continue;
            light.primitive = static_cast<uint>(entry.at.primitives) + i;
            light.flags |= isMirrored ? gpu::LIGHT_MIRRORED : 0;
            const uint found = addPiece(faceOf(light, placement, triangle, material), {});
            packed_.lookup[first + triangle] = found;
        }
    }

    const Layout& layout_;
    std::span<const gpu::Material> materials_;
    const TopLevel& top_;
    const MeshLibrary& meshes_;
    EmissionTables& emissionTables_;
    size_t divided_ = 0;
    PackedLights packed_;
    std::vector<Emitter> emitters_;
};

}  // namespace

PackedLights packLights(const Layout& layout, std::span<const gpu::Material> materials, const TopLevel& top,
                        const MeshLibrary& meshes, float skyIrradiance, EmissionTables& emissionTables) {
    return LightPacker(layout, materials, top, meshes, emissionTables).pack(skyIrradiance);
}

}  // namespace lucida
