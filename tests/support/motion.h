#pragma once

#include "support/support.h"

// What the tests of moving pictures share.
namespace lucida::test {

// A chequered floor with a red ball, a chrome one and a glass one on it, under a sky and a lamp.
inline Scene balls() {
    Scene scene = sceneOf(R"(
        "camera": {"position": [0, 2.5, 6], "target": [0, 0.7, 0], "fov": 35}, "film": {"width": 96, "height": 64},
        "sky": {"color": 0.5},
        "materials": {"red": {"color": [0.8, 0.1, 0.1]}, "light": {"color": 0.7}, "dark": {"color": 0.1},
                      "chrome": {"type": "mirror"}, "glass": {"type": "glass"}, "lamp": {"color": 0, "emission": 8}},
        "objects": [{"shape": "sphere", "center": [0, 0.7, 0], "radius": 0.7, "material": "red"},
                    {"shape": "sphere", "center": [-1.6, 0.7, 0], "radius": 0.7, "material": "chrome"},
                    {"shape": "sphere", "center": [1.6, 0.7, 0], "radius": 0.7, "material": "glass"},
                    {"shape": "sphere", "center": [3, 6, 2], "radius": 1.5, "material": "lamp"},
                    {"shape": "plane", "point": [0, 0, 0], "normal": [0, 1, 0], "material": "light"}])");
    for (int i = 0; i < 32; ++i) {
        const int row = i / 4;
        const int column = 2 * (i % 4) + row % 2;
        scene.objects.push_back({.shape = Shape::Quad,
                                 .material = "dark",
                                 .point = Point(column - 4, 0.01, row - 4),
                                 .u = {0, 0, 1},
                                 .v = {1, 0, 0}});
    }
    return scene;
}

inline Image displayed(Image image) {
    for (vec3& pixel : image.pixels) pixel = glm::pow(pixel / (1.0F + pixel), vec3(1 / 2.2F));
    return image;
}

// The sum over all pixels of (a - b) (c - d).
inline double overlap(const Image& a, const Image& b, const Image& c, const Image& d) {
    double sum = 0;
    for (size_t i = 0; i < a.pixels.size(); ++i) sum += glm::dot(a.pixels[i] - b.pixels[i], c.pixels[i] - d.pixels[i]);
    return sum;
}

inline double rmsBetween(const Image& image, const Image& truth) {
    return std::sqrt(overlap(image, truth, image, truth) / static_cast<double>(3 * image.pixels.size()));
}

}  // namespace lucida::test
