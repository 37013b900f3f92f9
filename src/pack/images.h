#pragma once

#include <array>

#include "core/error.h"
#include "pack/features.h"
#include "scene/material.h"

namespace lucida {

// Decides where the image of each texture is stored on the GPU. There is one atlas for each pixel format
// (gpu::ATLAS_*). An atlas is an array texture whose layers are called pages, and images are packed side by side on
// them, because OpenGL 4.3 has no bindless textures and all layers of an array must have the same size.
class ImageLibrary {
public:
    struct Entry {
        std::shared_ptr<const TextureImage> source;
        std::shared_ptr<const TextureImage> image;  // what is uploaded: the source, or a downscaled copy
        bool isColor = false;
        uint atlas = 0;
        // The image's position in the atlas: x and y in pixels, and the page. A copy of its first column and row lies
        // to its right and below it, so that bilinear filtering works across the seam of a repeating texture.
        glm::ivec3 corner{0};
    };
    // Keyed by the source image and by whether it is read as colour, so an image that is used both ways is stored
    // twice.
    using Entries = std::map<std::pair<const TextureImage*, bool>, Entry>;

    // The limits that the atlases must stay within.
    struct Room {
        std::uint64_t bytes = 0;  // for all images together
        int side = 0;             // of a page, in pixels
        int pages = 0;            // of one atlas
    };

    // Collects the images that the materials use. Returns whether that set has changed, in which case the caller must
    // call `arrange` next.
    bool update(const std::vector<Material>& materials);
    // Halves the resolution of the largest images until all fit, then places them in the atlases. Returns whether any
    // image is downscaled.
    bool arrange(Room room);

    const Entries& entries() const { return entries_; }
    const Entry& of(Slot slot, const Texture& texture) const {
        return entries_.at({texture.image.get(), holdsColors(slot)});
    }
    glm::ivec3 sizeOf(uint atlas) const { return sizes_[atlas]; }  // width, height and pages; zero if unused
    std::uint64_t bytes() const;                                   // not counting the atlases' empty space
    Features features() const;

private:
    glm::ivec3 shelve(uint atlas, Room room);

    Entries entries_;
    std::array<glm::ivec3, gpu::ATLAS_COUNT> sizes_{};
};

}  // namespace lucida
