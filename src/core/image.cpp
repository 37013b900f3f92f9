#include "core/image.h"

namespace lucida {
namespace {

// Calls `add(source, share)` for each source pixel that target pixel `index` covers along one axis.
template <class Add>
void forEachCovered(int index, int sourceSize, int targetSize, Add add) {
    const double ratio = static_cast<double>(sourceSize) / targetSize;
    const double begin = index * ratio;
    const double end = begin + ratio;
    for (int i = static_cast<int>(begin); i < end && i < sourceSize; ++i) {
        add(i, static_cast<float>((std::min<double>(i + 1, end) - std::max<double>(i, begin)) / ratio));
    }
}

}  // namespace

std::vector<Region> piecesOf(ivec2 size, ivec2 most) {
    std::vector<Region> pieces;
    for (int y = 0; y < size.y; y += most.y) {
        for (int x = 0; x < size.x; x += most.x) pieces.push_back({{x, y}, glm::min(most, size - ivec2(x, y))});
    }
    return pieces;
}

Image shrunk(const Image& image, int width, int height) {
    Image result(width, height);
    for (int y = 0; y < height; ++y) {
        forEachCovered(y, image.height, height, [&](int row, float rowShare) {
            for (int x = 0; x < width; ++x) {
                forEachCovered(x, image.width, width, [&](int column, float share) {
                    result.at(x, y) += rowShare * share * image.at(column, row);
                });
            }
        });
    }
    return result;
}

vec3 sampleBilinear(const Image& image, vec2 position) {
    const ivec2 last(image.width - 1, image.height - 1);
    const vec2 p = glm::clamp(position - 0.5F, vec2(0), vec2(last));
    const ivec2 low(p);
    const ivec2 high = glm::min(low + 1, last);
    const vec2 f = p - vec2(low);
    return glm::mix(glm::mix(image.at(low.x, low.y), image.at(high.x, low.y), f.x),
                    glm::mix(image.at(low.x, high.y), image.at(high.x, high.y), f.x), f.y);
}

}  // namespace lucida
