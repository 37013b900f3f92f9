#include "io/image/cube_map.h"

#include "core/parallel.h"

namespace lucida {
namespace {

// Columns: to the face's right, down it, and towards it.
const std::array<mat3, 6> faceAxes{{
    {{0, 0, 1}, {0, -1, 0}, {1, 0, 0}},
    {{0, 0, -1}, {0, -1, 0}, {-1, 0, 0}},
    {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}},
    {{1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
    {{1, 0, 0}, {0, -1, 0}, {0, 0, -1}},
    {{-1, 0, 0}, {0, -1, 0}, {0, 0, 1}},
}};

Image cell(const Image& image, ivec2 place, int side) {
    Image face(side, side);
    for (int y = 0; y < side; ++y) std::copy_n(&image.at(place.x * side, place.y * side + y), side, &face.at(0, y));
    return face;
}

CubeFaces cells(const Image& image, int side, const std::array<ivec2, 6>& places) {
    CubeFaces faces;
    std::ranges::transform(places, faces.begin(), [&](ivec2 place) { return cell(image, place, side); });
    return faces;
}

// A cross has nothing in its corners. Their middles are compared, because compression smears their edges.
bool hasBlankCorners(const Image& image, int side) {
    const vec3 blank = image.at(0, 0);
    const auto isBlank = [&](int x, int y) {
        return glm::distance(image.at(x, y), blank) <= 0.02F * (1 + glm::length(blank));
    };
    for (int i = 0; i <= side / 2; ++i) {
        const int right = image.width - 1 - i;
        const int bottom = image.height - 1 - i;
        if (!isBlank(i, i) || !isBlank(right, i) || !isBlank(i, bottom) || !isBlank(right, bottom)) return false;
    }
    return true;
}

vec3 lookUp(const CubeFaces& faces, vec3 direction) {
    const vec3 size = glm::abs(direction);
    const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    const int face = 2 * axis + (glm::dot(direction, faceAxes[2 * size_t(axis)][2]) > 0 ? 0 : 1);
    const vec3 local = direction * faceAxes[face];
    return sampleBilinear(faces[face],
                          (vec2(local) / local.z + 1.0F) / 2.0F * vec2(faces[face].width, faces[face].height));
}

}  // namespace

vec3 cubeDirection(int face, vec2 point) {
    return glm::normalize(faceAxes[face] * vec3(point, 1));
}

vec3 equirectangularDirection(vec2 uv) {
    const float azimuth = 2 * pi * (uv.x - 0.5F);
    const float radius = std::sin(pi * uv.y);
    return {radius * std::cos(azimuth), std::cos(pi * uv.y), radius * std::sin(azimuth)};
}

std::optional<CubeFaces> splitCubeMap(const Image& image) {
    if (image.width == 6 * image.height)
        return cells(image, image.height, {{{0, 0}, {1, 0}, {2, 0}, {3, 0}, {4, 0}, {5, 0}}});
    const int side = std::max(image.width, image.height) / 4;
    if (side == 0 || std::min(image.width, image.height) / 3 != side || !hasBlankCorners(image, side))
        return std::nullopt;
    const bool isUpright = image.height > image.width;
    CubeFaces faces =
        cells(image, side, {{{2, 1}, {0, 1}, {1, 0}, {1, 2}, {1, 1}, isUpright ? ivec2(1, 3) : ivec2(3, 1)}});
    if (isUpright) std::ranges::reverse(faces[5].pixels);  // there the back hangs upside down
    return faces;
}

Image equirectangularFrom(const CubeFaces& faces) {
    // Small faces are enlarged, so that resampling adds no blur that shows.
    const int height = std::clamp(2 * std::ranges::max_element(faces, {}, &Image::width)->width, 256, 8192);
    Image image(2 * height, height);
    parallelFor(height, [&](size_t row) {
        const int y = static_cast<int>(row);
        for (int x = 0; x < image.width; ++x) {
            // Four samples a pixel, or a sun of one texel near a face's corner could be missed.
            for (const vec2 offset : {vec2(0.25F, 0.25F), vec2(0.75F, 0.25F), vec2(0.25F, 0.75F), vec2(0.75F, 0.75F)}) {
                image.at(x, y) +=
                    lookUp(faces, equirectangularDirection((vec2(x, y) + offset) / vec2(image.width, height))) / 4.0F;
            }
        }
    });
    return image;
}

}  // namespace lucida
