#pragma once

#include "scene/material.h"

namespace lucida {

// Summed-area tables (Crow 1984) of an emissive texture's brightness and squared brightness. They give the mean and the
// variance over any rectangle in constant time, which is used to weight and subdivide emissive triangles.
class EmissionTable {
public:
    struct Sample {
        float mean = 0;         // mean brightness of the rectangle
        float share = 0;        // its fraction of the whole image's light; can exceed 1 if the texture repeats
        bool isUneven = false;  // whether the brightness varies enough for subdividing to pay
    };

    explicit EmissionTable(const TextureImage& image);

    // Measures the bounding rectangle of a triangle. The corners are texture coordinates, after the texture's
    // transform; `texture` supplies the wrap modes.
    Sample over(const std::array<vec2, 3>& corners, const Texture& texture) const;

private:
    Raster<glm::dvec2> sums_;  // at (x, y), the sums over all cells to the left and above
    vec2 pixel_;               // the size of one pixel in texture coordinates
};

using EmissionTables = std::map<std::shared_ptr<const TextureImage>, EmissionTable>;

}  // namespace lucida
