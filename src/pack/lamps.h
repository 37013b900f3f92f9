#pragma once

#include "pack/lights.h"

namespace lucida {

// A light that is not distant, reduced to what an estimate of its lighting needs.
struct Lamp {
    vec3 middle{0};
    vec3 facing{0};       // the mean of its normals, which is zero if it shines in all directions
    float area = 0;       // as it is seen from the front; 0 for a point light
    float intensity = 0;  // in that direction

    float spread() const { return glm::mix(4 * pi, pi, glm::length(facing)); }  // its flux for an intensity of 1
    float flux() const { return intensity * spread(); }
    // Roughly the flux that reaches a triangle, if nothing is in the way.
    double fluxOn(const Triple& corners) const;
};

Lamp lampOf(const gpu::Light& light, const TopLevel& top);

// The lamps that each give a twentieth or more of the flux of all. The triangles of one mesh make one lamp.
std::vector<Lamp> strongLamps(const PackedLights& lights, const TopLevel& top);

// Estimates the lighting at `point` from all but the distant lights, ignoring shadows and orientation. Returns the
// irradiance in x. In y it returns the pdf, per steradian, with which next-event estimation would sample the
// brightest among them, which is infinite for a point light. No light is taken to be closer than half of `radius`.
vec2 localLightAt(vec3 point, float radius, const PackedLights& lights, const TopLevel& top);

}  // namespace lucida
