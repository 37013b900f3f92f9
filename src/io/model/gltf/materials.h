#pragma once

#include <set>

#include "io/image/map_recipe.h"
#include "io/model/gltf/document.h"
#include "scene/model.h"

namespace lucida::gltf {

// Collects the materials that the primitives use.
class MaterialReader {
public:
    MaterialReader(Document& document, Warnings& warnings) : document_(document), warnings_(warnings) {}

    // The place among the model's materials of the one that `index` names, or of the fallback if it is missing.
    uint use(const JsonNode& index, bool hasVertexColors);
    const Material& at(uint place) const { return materials_[place].material; }

    // Decodes their new images. One that is missing or damaged is left out, with a warning.
    std::vector<Model::NamedMaterial> finish();
    const std::map<std::string, uint>& formerNames() const { return formerNames_; }

private:
    struct AdaptedImage {
        MapRecipe recipe;
        std::shared_ptr<const TextureImage> image;
        mat3 imageFromUv{1};
    };

    Material read(const JsonNode& node);
    void readExtensions(const JsonNode& extensions, Material& m);
    Material readImported(const JsonNode& node);
    void adaptImported(Material& material, const JsonNode& maps);
    Texture adapted(Texture texture, const JsonNode& map, Slot slot);
    std::shared_ptr<const TextureImage> imageOf(const JsonNode& info, Slot slot);
    void addTexture(Material& material, Slot slot, const JsonNode& info);
    std::string uniqueName(const std::string& wanted);

    Document& document_;
    Warnings& warnings_;
    std::vector<Model::NamedMaterial> materials_;
    std::map<std::string, uint> places_;  // by their path in the document
    std::map<std::string, int> nameCounts_;
    std::map<std::string, size_t> firstEntries_;              // among the images, by where their bytes are
    std::map<size_t, std::shared_ptr<TextureImage>> images_;  // empty until `finish`
    std::set<const TextureImage*> colorImages_;
    std::vector<std::pair<uint, JsonNode>> importedMaps_;  // of the materials whose images are still to be adapted
    std::map<std::pair<const TextureImage*, Slot>, std::vector<AdaptedImage>> adapted_;
    std::map<std::string, uint> formerNames_;
};

}  // namespace lucida::gltf
