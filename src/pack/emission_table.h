#pragma once

#include "scene/material.h"

namespace lucida {

// Where an emissive image is bright: tables of its summed brightness and squared brightness (Crow 1984).
class EmissionTable {
public:
    struct Sample {
        float mean = 0;
        float share = 0;  // of all of the image's light; above 1 where it repeats
        bool isUneven = false;
    };

    explicit EmissionTable(const TextureImage& image);

    // Of the box around a triangle, whose corners are in the image's coordinates.
    Sample over(const std::array<vec2, 3>& corners, const Texture& texture) const;

private:
    Raster<glm::dvec2> sums_;  // of all cells to the left and above
    vec2 pixel_;
};

using EmissionTables = std::map<std::shared_ptr<const TextureImage>, EmissionTable>;

}  // namespace lucida
