#pragma once

#include "pack/features.h"
#include "pack/images.h"
#include "scene/light.h"

namespace lucida {

// The GPU records of the materials, in their original order, and those of their textures.
struct PackedMaterials {
    std::vector<gpu::Material> materials;
    std::vector<gpu::TextureMap> maps;
};

PackedMaterials packMaterials(const std::vector<Material>& materials, const ImageLibrary& images,
                              const NameList& lightGroups);

// The slot's gpu::SLOT_* bit.
constexpr uint bitOf(Slot slot) {
    return 1U << static_cast<int>(slot);
}

// A metal must be smoother than this to cast caustics as a glossy caster.
constexpr float roughestGlossyCaster = 0.5F;

// Returns a value if the material can be a glossy caster (see pack/casters.h), which needs about a tenth or more of its
// texture area to be glossy metal. The value is the mean roughness of that part, estimated by sampling the textures.
std::optional<float> glossyCasterRoughness(const Material& material);

// The kernel features that are needed to render the material.
Features featuresOf(const gpu::Material& material);
Features featuresOf(const Material& material);

}  // namespace lucida
