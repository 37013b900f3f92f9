#include "io/image/map_recipe.h"
#include "io/model/gltf/materials.h"
#include "io/scene/field_json.h"
#include "scene/maps.h"

namespace lucida::gltf {
namespace {

// For a slot of one number.
std::optional<int> channelReadBy(Slot slot) {
    switch (slot) {
        case Slot::Opacity:
        case Slot::Transmission:
        case Slot::Iridescence:
        case Slot::Clearcoat: return 0;
        case Slot::Roughness:
        case Slot::ClearcoatRoughness: return 1;
        case Slot::Metallic: return 2;
        default: return std::nullopt;
    }
}

// The key of a map that is missing was set to 1 for it, which would make a surface glow or turn to metal.
void takeDefault(Material& material, std::string_view key) {
    Material usual = defaultMaterial(material.type);
    const Fields fields = fieldsOf(material);
    const auto field = std::ranges::find(fields, key, &Field::key);
    if (field == fields.end()) return;
    const Field::Value from = fieldsOf(usual)[field - fields.begin()].value;
    std::visit([&]<class T>(T* value) { *value = *std::get<T*>(from); }, field->value);
}

// What would change nothing for this slot is left out.
MapRecipe recipeOf(const JsonNode& map, Slot slot) {
    MapRecipe recipe{.scale = map["scale"].vectorOr(vec4(1)), .bias = map["bias"].vectorOr(vec4(0))};
    for (int axis = 0; axis < 2; ++axis) recipe.border[axis] = map["border"].item(axis).booleanOr(false);
    if (map["srgb"] && map["srgb"].boolean() != holdsColors(slot)) recipe.isSrgb = map["srgb"].boolean();
    if (map["under"]) recipe.under = map["under"].vectorOr(vec3(0));
    if (!map["channel"]) return recipe;
    const auto channel = static_cast<int>(map["channel"].integer(0, 3));
    if (channel != channelReadBy(slot) || recipe != MapRecipe()) recipe.channel = channel;
    return recipe;
}

// The rim takes a texel at each end, and repeats outwards.
void makeRoomForRim(Texture& texture, glm::bvec2 border) {
    for (int axis = 0; axis < 2; ++axis) {
        if (!border[axis]) continue;
        const auto size = static_cast<float>(texture.image->size()[axis]);
        mat3 inward(1);
        inward[axis][axis] = (size - 2) / size;
        inward[2][axis] = 1 / size;
        texture.transform = inward * texture.transform;
        (axis == 0 ? texture.wrapU : texture.wrapV) = Wrap::Clamp;
    }
}

}  // namespace

Material MaterialReader::readImported(const JsonNode& node) {
    Material material = defaultMaterial(MaterialType::Pbr);
    readClamped(node["keys"], fieldsOf(material));
    for (const auto& [key, slot] : mapSlots(material.type)) {
        const JsonNode map = node["maps"][key];
        addTexture(material, slot, map);
        for (const JsonNode& tile : map["tiles"].items()) imageOf(tile, slot);
        for (int column = 0; map && column < 3; ++column)
            material.textures.at(slot).transform[column] = map["matrix"].item(column).vectorOr(vec3(0));
    }
    importedMaps_.emplace_back(static_cast<uint>(materials_.size()), node["maps"]);
    return material;
}

Texture MaterialReader::adapted(Texture texture, const JsonNode& map, Slot slot) {
    std::map<int, const TextureImage*> tiles;
    for (const JsonNode& tile : map["tiles"].items()) {
        if (const auto image = imageOf(tile, slot); image && image->pixelCount() > 0)
            tiles[static_cast<int>(tile["number"].integer(1001, 1999))] = image.get();
    }
    MapRecipe recipe = recipeOf(map, slot);
    if (!tiles.empty()) recipe.border = glm::bvec2(false);
    auto& known = adapted_[{texture.image.get(), slot}];
    auto found = std::ranges::find(known, recipe, &AdaptedImage::recipe);
    if (found == known.end()) {
        AdaptedImage made{recipe, texture.image};
        if (!tiles.empty()) {
            Mosaic mosaic = mosaicOf(tiles, holdsColors(slot));
            made = {recipe, std::make_shared<TextureImage>(std::move(mosaic.image)), mosaic.imageFromUv};
        }
        std::optional<TextureImage> changed;
        if (recipe != MapRecipe()) changed = prepared(*made.image, recipe, holdsColors(slot));
        if (!map["channel"]) {
            if (auto fitted = adaptedTo(slot, changed ? *changed : *made.image)) changed = std::move(fitted);
        }
        if (changed) made.image = std::make_shared<TextureImage>(std::move(*changed));
        found = known.insert(known.end(), made);
    }
    texture.image = found->image;
    texture.transform = found->imageFromUv * texture.transform;
    makeRoomForRim(texture, recipe.border);
    return texture;
}

void MaterialReader::adaptImported(Material& material, const JsonNode& maps) {
    for (const auto& [key, slot] : mapSlots(material.type)) {
        if (material.textures.contains(slot)) {
            material.textures[slot] = adapted(material.textures[slot], maps[key], slot);
        } else if (maps[key]) {
            takeDefault(material, key);
        }
    }
}

}  // namespace lucida::gltf
