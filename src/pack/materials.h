#pragma once

#include "pack/features.h"
#include "pack/images.h"

namespace lucida {

struct PackedMaterials {
    std::vector<gpu::Material> materials;
    std::vector<gpu::TextureMap> maps;
};

PackedMaterials packMaterials(const std::vector<Material>& materials, const ImageLibrary& images);

// The kernel features that rendering it takes.
Features featuresOf(const gpu::Material& material);

}  // namespace lucida
