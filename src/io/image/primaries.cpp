#include "io/image/primaries.h"

namespace lucida {
namespace {

const Primaries rec709{{{0.64, 0.33}, {0.3, 0.6}, {0.15, 0.06}, {0.3127, 0.329}}};

glm::dvec3 xyzOf(glm::dvec2 chromaticity) {
    return {chromaticity, 1 - chromaticity.x - chromaticity.y};
}

// To the cones' responses, relative to those of white.
glm::dmat3 conesFrom(const Primaries& p) {
    const glm::dmat3 bradford(0.8951, -0.7502, 0.0389, 0.2664, 1.7135, -0.0685, -0.1614, 0.0367, 1.0296);
    const glm::dmat3 axes = bradford * glm::dmat3(xyzOf(p[0]), xyzOf(p[1]), xyzOf(p[2]));
    const glm::dvec3 white = bradford * xyzOf(p[3]);
    return glm::matrixCompMult(axes, glm::outerProduct(1.0 / white, glm::inverse(axes) * white));
}

}  // namespace

void convertToRec709(Image& image, const Primaries& primaries) {
    const glm::dmat3 change = glm::inverse(conesFrom(rec709)) * conesFrom(primaries);
    double difference = 0;
    for (int i = 0; i < 3; ++i) difference += glm::distance(change[i], glm::dmat3(1)[i]);
    if (!(difference > 1e-3 && difference < 100)) return;
    for (vec3& pixel : image.pixels) pixel = mat3(change) * pixel;
}

}  // namespace lucida
