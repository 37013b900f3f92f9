#pragma once

#include <span>

#include "pack/features.h"
#include "scene/layout.h"

namespace lucida {

// The GPU records for data that only some objects have: the frame in which textures are projected onto them, their
// labels (decals), and their shadow catcher settings.
struct PackedObjectDetails {
    std::vector<gpu::ObjectDetails> objectDetails;
    std::vector<gpu::Label> labels;
    // The bounds of all finite geometry except shadow catchers and the spheres of lights. A catcher fades with its
    // distance from them. They are left empty if no object has details.
    Bounds subject;
    Features features;
};

// `materials` are the packed records of `layout.materials`.
PackedObjectDetails packObjectDetails(const Layout& layout, std::span<const gpu::Material> materials);

}  // namespace lucida
