#pragma once

#include "io/scene/material_json.h"
#include "output/shots.h"

namespace lucida {

// The presets, and the user's own materials. Each of those is its thumbnail: a PNG in the settings folder, which
// carries the material in its scene.
class MaterialLibrary {
public:
    struct Entry {
        std::string group;
        std::string name;
        Material material;
        std::shared_ptr<const TextureImage> thumbnail;
        Path file;  // of one of the user's
    };

    const std::vector<Entry>& entries(Warnings& warnings);
    void refresh() { entries_.clear(); }
    // What is to be rendered to add one.
    static Shot swatchOf(const std::string& name, const Material& material, Assets& assets);

private:
    void readOwn(const Path& file);

    std::vector<Entry> entries_;
};

}  // namespace lucida
