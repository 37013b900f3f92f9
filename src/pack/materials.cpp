#include "pack/materials.h"

#include "scene/light_groups.h"

namespace lucida {
namespace {

static_assert(bitOf(Slot::Count) == 2 * gpu::SLOT_BUMP);
static_assert(static_cast<uint>(MapProjection::Spherical) == gpu::PROJECTION_SPHERICAL);
static_assert(static_cast<uint>(MaterialType::Pbr) == gpu::MATERIAL_PBR);

uint bitIf(bool condition, uint bit) {
    return condition ? bit : 0;
}

bool scattersInside(const Material& m) {
    return m.scatterAlbedo != vec3(0) && m.attenuationColor != vec3(1);
}

// Whether the surface only bounds a participating medium, and neither reflects nor refracts.
bool isNullSurface(const Material& m) {
    return m.type == MaterialType::Medium ||
           (m.type == MaterialType::Glass && m.ior == 1 && m.color == vec3(1) && scattersInside(m));
}

// Whether the material is a mirror or glass whose caustics are left to photons. On rougher surfaces next-event
// estimation works well enough.
bool castsCaustics(const Material& m) {
    if (m.type != MaterialType::Pbr)
        return m.type == MaterialType::Mirror ||
               (m.type == MaterialType::Glass && m.roughness <= 0.2F && !isNullSurface(m));
    const bool isGlass = m.thickness > 0 && m.transmission > 0.5F && m.roughness <= 0.2F;
    const bool isMirror = m.metallic > 0.9F && m.roughness <= 0.1F && !m.textures.contains(Slot::Metallic);
    return !m.unlit && m.subsurface == 0 && (isGlass || isMirror);
}

float subsurfaceOf(const Material& m) {
    return m.subsurfaceRadius == vec3(0) ? 0 : m.subsurface;
}

uint flagsOf(const Material& m) {
    const bool isPbr = m.type == MaterialType::Pbr;
    const bool isGlass = m.type == MaterialType::Glass;
    const bool transmits = isGlass || (isPbr && m.transmission + m.diffuseTransmission > 0);
    const bool onlyReflects = !transmits && !(isPbr && m.unlit) && m.type != MaterialType::Medium &&
                              subsurfaceOf(m) == 0 && m.emission * m.emissionStrength == vec3(0);
    return bitIf(m.doubleSided || m.unlit, gpu::MATERIAL_DOUBLE_SIDED) |
           bitIf(m.backfaceCulling && !m.doubleSided && !transmits && m.type != MaterialType::Medium,
                 gpu::MATERIAL_CULLED) |
           bitIf(m.alphaMode == AlphaMode::Mask, gpu::MATERIAL_MASK) |
           bitIf(m.alphaMode == AlphaMode::Blend, gpu::MATERIAL_BLEND) | bitIf(transmits, gpu::MATERIAL_TRANSMITS) |
           bitIf(m.fresnel == Fresnel::Schlick, gpu::MATERIAL_SCHLICK) |
           bitIf(isGlass || m.type == MaterialType::Medium || (transmits && m.thickness > 0), gpu::MATERIAL_SOLID) |
           bitIf(isNullSurface(m), gpu::MATERIAL_NULL_SURFACE) | bitIf(castsCaustics(m), gpu::MATERIAL_CASTS) |
           bitIf(glossyCasterRoughness(m).has_value(), gpu::MATERIAL_GLOSSY_CASTER) |
           bitIf(m.hidesFromCamera, gpu::MATERIAL_HIDES_FROM_CAMERA) | bitIf(isPbr && m.unlit, gpu::MATERIAL_UNLIT) |
           bitIf(m.straightTransmission, gpu::MATERIAL_STRAIGHT) | bitIf(onlyReflects, gpu::MATERIAL_ONLY_REFLECTS) |
           bitIf(m.specularGlossiness, gpu::MATERIAL_SPECULAR_GLOSSINESS);
}

gpu::Material pack(const Material& m) {
    const float turn = glm::radians(m.anisotropyRotation);
    const uint flags = flagsOf(m);
    const bool isSolid = (flags & gpu::MATERIAL_SOLID) != 0;
    const bool isMedium = m.type == MaterialType::Medium;
    return {
        .color = m.color,
        .type = static_cast<uint>(m.type),
        .emission = m.emission * m.emissionStrength * (1 - 0.04F * m.clearcoat),
        .flags = flags,
        .specularColor = m.specularColor,
        .exponent = m.exponent,
        .extinction = isMedium  ? vec3(m.density)
                      : isSolid ? -glm::log(glm::max(vec3(m.attenuationColor), 1e-30F)) / m.attenuationDistance
                                : vec3(0),
        .ior = m.ior,
        // Glass with an index of refraction of 1 has no optical boundary, so it cannot be rough.
        .roughness = m.type == MaterialType::Glass && m.ior == 1 ? 0 : m.roughness,
        .metallic = m.metallic,
        .specular = m.specular,
        .transmission = m.type == MaterialType::Glass ? 1 : m.transmission,
        .alpha = m.alpha,
        .alphaCutoff = m.alphaCutoff,
        .sheenColor = m.sheenColor,
        .sheenRoughness = m.sheenRoughness,
        .diffuseTransmissionColor = m.diffuseTransmissionColor,
        .diffuseTransmission = m.diffuseTransmission,
        .clearcoat = m.clearcoat,
        .clearcoatRoughness = m.clearcoatRoughness,
        .clearcoatNormalScale = m.clearcoatNormalScale,
        .normalScale = m.normalScale,
        .anisotropyDirection = {std::cos(turn), std::sin(turn)},
        .anisotropy = m.anisotropy,
        .dispersion = isSolid ? m.dispersion : 0,
        .iridescence = m.iridescence,
        .iridescenceIor = m.iridescenceIor,
        .iridescenceThicknessMin = m.iridescenceThicknessMin,
        .iridescenceThickness = m.iridescenceThickness,
        .scatterAlbedo = isMedium ? m.color : m.scatterAlbedo,
        .scatterAnisotropy = m.scatterAnisotropy,
        .subsurfaceExtinction =
            1.0F / glm::max(vec3(m.subsurfaceRadius), std::max(1e-3F * maxComponent(m.subsurfaceRadius), 1e-12F)),
        .subsurface = subsurfaceOf(m),
        .edgeRadius = m.edgeRadius,
    };
}

uint wrapFlags(Wrap wrap) {
    return bitIf(wrap == Wrap::Clamp, gpu::MAP_CLAMP) | bitIf(wrap == Wrap::Mirror, gpu::MAP_MIRROR);
}

gpu::TextureMap pack(const Texture& texture, const ImageLibrary::Entry& stored) {
    const mat3 rows = glm::transpose(texture.transform);
    return {
        .u = rows[0],
        .page = static_cast<float>(stored.corner.z),
        .v = rows[1],
        .flags = wrapFlags(texture.wrapU) | wrapFlags(texture.wrapV) << 1 | bitIf(texture.nearest, gpu::MAP_NEAREST) |
                 bitIf(texture.uvSet == 1, gpu::MAP_SECOND_UVS) |
                 static_cast<uint>(texture.projection) << gpu::MAP_PROJECTION_SHIFT |
                 stored.atlas << gpu::MAP_ATLAS_SHIFT,
        .size = stored.image->size(),
        .corner = stored.corner,
    };
}

Features pbrFeatures(const gpu::Material& m) {
    const bool isSolid = (m.flags & gpu::MATERIAL_SOLID) != 0;
    return Features{gpu::FEATURE_PBR}
        .add(gpu::FEATURE_ROUGH_REFRACTION, isSolid && m.transmission > 0)
        .add(gpu::FEATURE_TRANSMISSION, (!isSolid && m.transmission > 0) || m.diffuseTransmission > 0)
        .add(gpu::FEATURE_CLEAR_SHEETS,
             !isSolid && m.transmission > 0 &&
                 (m.roughness < gpu::CLEAR_ROUGHNESS || (m.flags & gpu::MATERIAL_STRAIGHT) != 0 ||
                  (m.slots & (gpu::SLOT_ROUGHNESS | gpu::SLOT_SPECULAR_GLOSSINESS)) != 0))
        .add(gpu::FEATURE_SUBSURFACE, m.subsurface > 0)
        .add(gpu::FEATURE_SCATTERING, m.subsurface > 0)
        .add(gpu::FEATURE_CLEARCOAT, m.clearcoat > 0)
        .add(gpu::FEATURE_SHEEN, m.sheenColor != vec3(0))
        .add(gpu::FEATURE_ANISOTROPY, m.anisotropy > 0)
        .add(gpu::FEATURE_IRIDESCENCE, m.iridescence > 0)
        .add(gpu::FEATURE_DISPERSION, m.dispersion > 0);
}

}  // namespace

std::optional<float> glossyCasterRoughness(const Material& m) {
    if (m.type != MaterialType::Pbr || m.metallic <= gpu::GLOSSY_CASTER_METALLIC || m.unlit) return std::nullopt;
    constexpr int side = 16;
    const auto mapped = [&](Slot slot, int i) {
        const auto found = m.textures.find(slot);
        if (found == m.textures.end()) return vec4(1);
        const TextureImage& image = *found->second.image;
        const ivec2 pixel(glm::fract(static_cast<float>(i) * vec2(0.7548777F, 0.5698403F)) * vec2(image.size()));
        return image.at(pixel.x, pixel.y);
    };
    float sum = 0;
    int count = 0;
    for (int i = 0; i < side * side; ++i) {
        const float roughness = m.roughness * mapped(Slot::Roughness, i).g;
        if (m.metallic * mapped(Slot::Metallic, i).b <= gpu::GLOSSY_CASTER_METALLIC ||
            roughness >= roughestGlossyCaster)
            continue;
        sum += roughness;
        ++count;
    }
    return count > side * side / 10 ? std::optional(sum / static_cast<float>(count)) : std::nullopt;
}

PackedMaterials packMaterials(const std::vector<Material>& materials, const ImageLibrary& images,
                              const NameList& lightGroups) {
    PackedMaterials packed;
    // Priorities for nested dielectrics are arbitrary integers. They are replaced by their ranks, which fit in a byte.
    std::vector<int> priorities(materials.size());
    std::ranges::transform(materials, priorities.begin(), &Material::priority);
    std::ranges::sort(priorities);
    priorities.erase(std::unique(priorities.begin(), priorities.end()), priorities.end());
    for (const Material& material : materials) {
        gpu::Material& record = packed.materials.emplace_back(pack(material));
        const auto rank =
            std::min<uint>(std::ranges::lower_bound(priorities, material.priority) - priorities.begin() + 1, 255);
        if (material.type != MaterialType::Medium) record.flags |= rank << gpu::MATERIAL_RANK_SHIFT;
        record.flags |= placeOfGroup(lightGroups, material.group) << gpu::LIGHT_GROUP_SHIFT;
        record.firstMap = static_cast<uint>(packed.maps.size());
        for (const auto& [slot, texture] : material.textures) {
            const auto roughness = material.textures.find(Slot::Roughness);
            if (slot == Slot::Metallic && roughness != material.textures.end() && roughness->second == texture) {
                record.flags |= gpu::MATERIAL_METALLIC_IN_ROUGHNESS;
                continue;
            }
            record.slots |= bitOf(slot);
            packed.maps.push_back(pack(texture, images.of(slot, texture)));
        }
    }
    return packed;
}

Features featuresOf(const Material& material) {
    return featuresOf(pack(material));
}

Features featuresOf(const gpu::Material& m) {
    return (m.type == gpu::MATERIAL_PBR ? pbrFeatures(m) : Features())
        .add(gpu::FEATURE_ALPHA, (m.flags & (gpu::MATERIAL_MASK | gpu::MATERIAL_BLEND)) != 0)
        .add(gpu::FEATURE_CULLING, (m.flags & (gpu::MATERIAL_CULLED | gpu::MATERIAL_HIDES_FROM_CAMERA)) != 0)
        .add(gpu::FEATURE_ABSORPTION, m.extinction != vec3(0))
        .add(gpu::FEATURE_SCATTERING, m.extinction * m.scatterAlbedo != vec3(0))
        .add(gpu::FEATURE_SEE_THROUGH, (m.flags & gpu::MATERIAL_NULL_SURFACE) != 0)
        .add(gpu::FEATURE_ROUNDED_EDGES, m.edgeRadius > 0)
        .add(gpu::FEATURE_PHONG, m.type == gpu::MATERIAL_PHONG)
        .add(gpu::FEATURE_MIRROR, m.type == gpu::MATERIAL_MIRROR)
        .add(gpu::FEATURE_GLASS, m.type == gpu::MATERIAL_GLASS)
        .add(gpu::FEATURE_ROUGH_REFRACTION, m.type == gpu::MATERIAL_GLASS && m.roughness > 0);
}

}  // namespace lucida
