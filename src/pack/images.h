#pragma once

#include "core/error.h"
#include "scene/material.h"

namespace lucida {

// The images of all textures, end to end in one table.
class ImageLibrary {
public:
    struct Entry {
        std::shared_ptr<const ByteImage> source;
        std::shared_ptr<const ByteImage> image;  // the source, unless that had to be reduced
        size_t firstPixel = 0;
    };

    // Halves the largest images until all fit in `mostPixels`. Returns whether the set has changed.
    bool update(const std::vector<Material>& materials, size_t mostPixels, Warnings& warnings);

    const std::map<const ByteImage*, Entry>& entries() const { return entries_; }
    size_t pixels() const { return pixels_; }

private:
    std::map<const ByteImage*, Entry> entries_;
    size_t pixels_ = 0;
};

}  // namespace lucida
