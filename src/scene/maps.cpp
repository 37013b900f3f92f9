#include "scene/maps.h"

#include "scene/fields.h"

namespace lucida {
namespace {

// Returns the transform from surface coordinates to image coordinates. In both, v runs down. A map's rotation and
// offset are defined with v up, so they are applied between two flips.
mat3 transformOf(const ImageMap& map, MapProjection projection) {
    const bool isUv = projection == MapProjection::Uv;
    const vec2 pixels = map.image->size();
    const vec2 scale = vec2(1, isUv ? 1 : pixels.x / pixels.y) / map.size;
    const vec2 turn(std::cos(glm::radians(map.rotation)), std::sin(glm::radians(map.rotation)));
    const mat3 flip(1, 0, 0, 0, -1, 0, 0, 1, 1);
    const mat3 upright(vec3(scale * vec2(turn.x, -turn.y), 0), vec3(scale * vec2(turn.y, turn.x), 0),
                       vec3((isUv ? 0 : 0.5F) - map.offset, 1));
    return flip * upright * (isUv ? flip : mat3(1, 0, 0, 0, -1, 0, 0, 0, 1));
}

}  // namespace

std::map<std::string_view, Slot> mapSlots(MaterialType type) {
    if (type == MaterialType::Medium) return {};
    std::map<std::string_view, Slot> slots{
        {"base_color", Slot::Color},
        {"color", Slot::Color},
        {"diffuse", Slot::Color},
        {"alpha", Slot::Opacity},
        {"emission", Slot::Emission},
        {"roughness", Slot::Roughness},
        {"metallic", Slot::Metallic},
        {"specular", type == MaterialType::Phong ? Slot::SpecularColor : Slot::Specular},
        {"specular_color", Slot::SpecularColor},
        {"transmission", Slot::Transmission},
        {"diffuse_transmission", Slot::DiffuseTransmission},
        {"diffuse_transmission_color", Slot::DiffuseTransmissionColor},
        {"clearcoat", Slot::Clearcoat},
        {"clearcoat_roughness", Slot::ClearcoatRoughness},
        {"sheen_color", Slot::SheenColor},
        {"sheen_roughness", Slot::SheenRoughness},
        {"anisotropy", Slot::Anisotropy},
        {"iridescence", Slot::Iridescence},
        {"iridescence_thickness", Slot::IridescenceThickness},
    };
    Material material = defaultMaterial(type);
    const Fields fields = fieldsOf(material);
    std::erase_if(slots, [&](const auto& slot) { return std::ranges::count(fields, slot.first, &Field::key) == 0; });
    slots.insert({{"normal", Slot::Normal}, {"bump", Slot::Bump}});
    if (type == MaterialType::Pbr) slots["clearcoat_normal"] = Slot::ClearcoatNormal;
    return slots;
}

void makeRoomForMap(Material& material, Slot slot) {
    if (slot == Slot::Opacity && material.alphaMode == AlphaMode::Opaque) material.alphaMode = AlphaMode::Blend;
    if (slot == Slot::IridescenceThickness) return;  // this map interpolates between two thicknesses
    const auto slots = mapSlots(material.type);
    for (const Field& field : fieldsOf(material)) {
        if (!slots.contains(field.key) || slots.at(field.key) != slot) continue;
        if (float* const* number = std::get_if<float*>(&field.value)) **number = 1;
        if (Color* const* color = std::get_if<Color*>(&field.value)) **color = Color(1);
    }
}

Material withMapsAsTextures(Material material, bool hasUvs) {
    for (const auto& [slot, map] : material.maps) {
        material.textures.erase(slot);
        if (!map.image) continue;
        const MapProjection projection = map.projection.value_or(hasUvs ? MapProjection::Uv : MapProjection::Box);
        material.textures[slot] = {
            .image = map.image, .transform = transformOf(map, projection), .projection = projection};
    }
    return material;
}

std::optional<TextureImage> adaptedTo(Slot slot, const TextureImage& image) {
    const bool readsAlpha = slot == Slot::Specular || slot == Slot::DiffuseTransmission || slot == Slot::SheenRoughness;
    if (slot == Slot::Bump) return normalsFromHeights(image);
    if (slot == Slot::Opacity && hasAlpha(image)) return withChannelCopied(image, 3, 0);
    if (readsAlpha && !hasAlpha(image)) return withChannelCopied(image, 0, 3);
    return std::nullopt;
}

}  // namespace lucida
