#pragma once

#include <array>

#include "core/error.h"
#include "pack/features.h"
#include "scene/material.h"

namespace lucida {

// The images of all textures, laid out on the pages of one atlas for each gpu::ATLAS_*. OpenGL 4.3 has no bindless
// textures, and the layers of an array have one size.
class ImageLibrary {
public:
    struct Entry {
        std::shared_ptr<const TextureImage> source;
        std::shared_ptr<const TextureImage> image;  // the source, unless that had to be reduced
        bool isColor = false;
        uint atlas = 0;
        glm::ivec3 corner{0};  // x, y and the page. To the right and below lies a copy of its first column and row.
    };
    using Entries = std::map<std::pair<const TextureImage*, bool>, Entry>;

    struct Room {
        std::uint64_t bytes = 0;
        int side = 0;
        int pages = 0;
    };

    // Returns whether the set has changed. Then `arrange` must follow.
    bool update(const std::vector<Material>& materials);
    // Halves the largest images until all fit. Returns whether any are reduced.
    bool arrange(Room room);

    const Entries& entries() const { return entries_; }
    const Entry& of(Slot slot, const Texture& texture) const {
        return entries_.at({texture.image.get(), holdsColors(slot)});
    }
    glm::ivec3 sizeOf(uint atlas) const { return sizes_[atlas]; }  // no pages if it is not used
    std::uint64_t bytes() const;                                   // of the images alone
    Features features() const;

private:
    glm::ivec3 shelve(uint atlas, Room room);

    Entries entries_;
    std::array<glm::ivec3, gpu::ATLAS_COUNT> sizes_{};
};

}  // namespace lucida
