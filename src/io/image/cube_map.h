#pragma once

#include <array>
#include <optional>

#include "core/image.h"

namespace lucida {

// px, nx, py, ny, pz, nz, each as seen from inside. pz lies toward -Z.
using CubeFaces = std::array<Image, 6>;

// The faces of an image that is a horizontal or vertical cross, or a strip of six.
std::optional<CubeFaces> splitCubeMap(const Image& image);

Image equirectangularFrom(const CubeFaces& faces);

// The direction of a point of a face; (-1, -1) is its top left corner.
vec3 cubeDirection(int face, vec2 point);

// The direction of a point of an equirectangular image; (0, 0) is its top left corner.
vec3 equirectangularDirection(vec2 uv);

}  // namespace lucida
