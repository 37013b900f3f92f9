#pragma once

#include <span>

#include "pack/features.h"
#include "scene/layout.h"

namespace lucida {

// What objects wear besides their materials: the frames of projections, labels, and the settings of catchers.
struct PackedObjectDetails {
    std::vector<gpu::ObjectDetails> objectDetails;
    std::vector<gpu::Label> labels;
    Bounds subject;  // all finite things but catchers and bulbs
    Features features;
};

// `materials` are the layout's, packed.
PackedObjectDetails packObjectDetails(const Layout& layout, std::span<const gpu::Material> materials);

}  // namespace lucida
