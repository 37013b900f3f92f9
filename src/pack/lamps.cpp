#include "pack/lamps.h"

#include <map>

namespace lucida {

// The solid angle is that of Van Oosterom and Strackee (1983). One direction stands for the whole triangle, so some
// light is assumed to reach it even behind the lamp.
double Lamp::fluxOn(const Triple& corners) const {
    const vec3 a = corners[0] - middle;
    const vec3 b = corners[1] - middle;
    const vec3 c = corners[2] - middle;
    const vec3 lengths(glm::length(a), glm::length(b), glm::length(c));
    const float solidAngle = 2 * std::atan2(std::abs(glm::dot(a, glm::cross(b, c))),
                                            lengths.x * lengths.y * lengths.z + glm::dot(a, b) * lengths.z +
                                                glm::dot(a, c) * lengths.y + glm::dot(b, c) * lengths.x);
    const float ahead = glm::dot(facing, a + b + c) / (glm::length(a + b + c) + 1e-30F);
    return double{intensity} * solidAngle * (1.02 - glm::length(facing) + std::max(ahead, 0.0F));
}

Lamp lampOf(const gpu::Light& light, const TopLevel& top) {
    Lamp lamp{.middle = light.a};
    vec3 front(0);
    if (light.kind == gpu::LIGHT_TRIANGLE) {
        lamp.middle = (light.a + light.b + light.c) / 3.0F;
        front = areaVector(light.a, light.b, light.c) / 2.0;
    } else if (light.kind == gpu::LIGHT_AREA) {
        front = 4.0F * glm::cross(light.c, light.b);
    }
    lamp.area = glm::length(front);
    if (lamp.area > 0 && light.doubleSided == 0) lamp.facing = front / lamp.area;
    if (light.kind == gpu::LIGHT_SPHERE) {
        const gpu::Instance& sphere = top.instances[light.instance];
        lamp.middle = {sphere.worldX.w, sphere.worldY.w, sphere.worldZ.w};
        lamp.area = pi * glm::dot(vec3(sphere.worldX), vec3(sphere.worldX));
    }
    lamp.intensity = average(light.emission) * (light.kind == gpu::LIGHT_POINT ? 1 : lamp.area);
    return lamp;
}

std::vector<Lamp> strongLamps(const PackedLights& lights, const TopLevel& top) {
    std::vector<Lamp> lamps;
    std::map<uint, size_t> lampOfInstance;
    for (const gpu::Light& light : std::span(lights.lights).subspan(lights.distantCount)) {
        const Lamp piece = lampOf(light, top);
        if (piece.intensity <= 0) continue;
        const size_t index = light.kind == gpu::LIGHT_TRIANGLE
                                 ? lampOfInstance.try_emplace(light.instance, lamps.size()).first->second
                                 : lamps.size();
        Lamp& lamp = index < lamps.size() ? lamps[index] : lamps.emplace_back();
        const float flux = lamp.flux() + piece.flux();
        lamp.middle = glm::mix(lamp.middle, piece.middle, piece.flux() / flux);
        lamp.facing = glm::mix(lamp.facing, piece.facing, piece.flux() / flux);
        lamp.area += piece.area;
        lamp.intensity = flux / lamp.spread();
    }
    float total = 0;
    for (const Lamp& lamp : lamps) total += lamp.flux();
    std::erase_if(lamps, [&](const Lamp& lamp) { return lamp.flux() < total / 20; });
    return lamps;
}

vec2 localLightAt(vec3 point, float radius, const PackedLights& lights, const TopLevel& top) {
    float irradiance = 0;
    float brightest = 0;
    for (const gpu::Light& light : std::span(lights.lights).subspan(lights.distantCount)) {
        const Lamp lamp = lampOf(light, top);
        const float distance = std::max(glm::distance(lamp.middle, point), radius / 2);
        irradiance += lamp.intensity / (distance * distance);
        brightest = std::max(brightest, light.kind == gpu::LIGHT_POINT ? infinity : average(light.emission));
    }
    return {irradiance, irradiance > 0 ? brightest / irradiance : 0};
}

}  // namespace lucida
