#pragma once

#include "generate/palette.h"
#include "scene/scene.h"

namespace lucida {

// What a motif builds with: it says where things go and how deep their tone is, and the stage dresses them.
// The ground is y = 0, and a motif fills about 3 units around the origin.
class Stage {
public:
    // `glow` is the radiance of what shines; `glowShare` how much of the rest does, besides what a motif asks for.
    Stage(Scene& scene, Dice& dice, const Palette& palette, float glow, float glowShare);

    // Names of materials. `tone` runs along the palette's ramp from 0 to 1.
    std::string paint(float tone) const;
    std::string any(float tone);  // mostly paint; now and then the accent, metal, glass or a lamp
    std::string jewel();          // for a centrepiece
    std::string lamp();

    void sphere(vec3 center, float radius, const std::string& material);
    void ball(vec2 place, float radius, const std::string& material);  // resting on the ground
    void triangle(const Triple& corners, const std::string& material);
    // It shines, with one colour at each corner.
    void glowingTriangle(const Triple& corners);
    // Closed, so that it can be glass.
    void pyramid(vec2 place, float radius, float height, int sides, float turn, const std::string& material);

    Dice& dice;

private:
    Scene& scene_;
    float glowShare_;
    ColorTriple glowColors_;
};

inline vec2 onCircle(float angle) {
    return {std::cos(angle), std::sin(angle)};
}
inline vec3 above(vec2 place, float height) {
    return {place.x, height, place.y};
}

}  // namespace lucida
