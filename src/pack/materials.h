#pragma once

#include "pack/features.h"
#include "pack/images.h"

namespace lucida {

struct PackedMaterials {
    std::vector<gpu::Material> materials;
    std::vector<gpu::TextureMap> maps;
};

PackedMaterials packMaterials(const std::vector<Material>& materials, const ImageLibrary& images);

constexpr float roughestGlossyCaster = 0.5F;

// If a tenth of it or more is glossy metal, the mean roughness there.
std::optional<float> glossyCasterRoughness(const Material& material);

// The kernel features that rendering it takes.
Features featuresOf(const gpu::Material& material);

}  // namespace lucida
