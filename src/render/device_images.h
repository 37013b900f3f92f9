#pragma once

#include <optional>

#include "gl/device.h"
#include "gl/dispatch.h"
#include "pack/images.h"

namespace lucida {

// The atlases of the textures on the device.
class DeviceImages {
public:
    // Uploads only if the images are other ones, and returns whether they are.
    bool update(const std::vector<Material>& materials, const gl::Device& device, Warnings& warnings);
    void addTo(gl::Bindings& bindings) const;

    const ImageLibrary& library() const { return library_; }

private:
    void upload();

    ImageLibrary library_;
    std::array<std::optional<gl::Texture>, gpu::ATLAS_COUNT> atlases_;
};

}  // namespace lucida
