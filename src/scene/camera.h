#pragma once

#include <array>
#include <optional>

#include "core/point.h"
#include "scene/material.h"

namespace lucida {

enum class Projection { Perspective, Orthographic, Fisheye, Panorama };

// Returns an orthonormal frame whose columns are right, up and `forward`, which must be a unit vector.
mat3 axesLookingAlong(vec3 forward, vec3 up);

// A thin-lens camera that looks from `position` at `target`. Lengths are in scene units and angles in degrees.
struct Camera {
    static constexpr float sensorHeight = 24;

    Point position{0, 0, 5};
    Point target;
    vec3 up{0, 1, 0};
    float fov = 40;  // vertical
    Projection projection = Projection::Perspective;
    float aperture = 0;  // the lens radius; 0 is a pinhole
    std::optional<float> focusDistance;
    int blades = 0;
    float bladeRotation = 0;
    std::optional<float> fStop;  // in place of `aperture`
    Pair shift{0};               // right and up, in heights of the picture
    bool level = false;
    std::optional<std::array<float, 4>> intrinsics;
    std::optional<std::array<float, 5>> distortion;
    float pixelAspect = 1;  // a pixel's width over its height; it is no key, and only plainCamera sets it

    float distance() const { return glm::length(target - position); }
    float focus() const { return focusDistance.value_or(distance()); }
    // Half the height of the view at the target's distance. An orthographic view has this height at all distances.
    float halfHeight() const { return distance() * halfSlope(); }
    float halfSlope() const { return std::tan(glm::radians(isWide() ? std::min(fov, 120.0F) : fov) / 2); }
    bool isWide() const { return projection == Projection::Fisheye || projection == Projection::Panorama; }
    // In millimetres, on a full-frame sensor.
    float focalLength() const { return sensorHeight / (2 * halfSlope()); }
    void setFocalLength(float millimetres) { fov = glm::degrees(2 * std::atan(sensorHeight / (2 * millimetres))); }
    // An f-number takes the scene to be in metres.
    float lensRadius() const { return fStop ? focalLength() / (2000 * *fStop) : aperture; }
    mat3 axes() const { return axesLookingAlong(normalizeOrZero(target - position), up); }
    Camera transformed(const glm::dmat4& transform) const;

    bool operator==(const Camera&) const = default;
};

// The same view by a camera that looks straight at its target: `intrinsics`, `level` and `fStop` are turned into a
// field of view, a shift and an aperture. Without those it is the camera itself.
Camera plainCamera(Camera camera, ivec2 filmSize);
// Where a camera of plainCamera shows what lies at this offset from it, in pixels from the middle of the top left one.
// Nothing if a flat view has it behind.
std::optional<glm::dvec2> pixelOf(const Camera& camera, ivec2 filmSize, glm::dvec3 offset);

// Orbits the camera about the axis that runs through its target along its up vector.
Camera turned(Camera camera, float degrees);

// Widens the field of view, if necessary, so that a view with the aspect ratio `viewAspect` shows everything that the
// camera sees on a film with `filmAspect`.
Camera showingFilm(Camera camera, float filmAspect, float viewAspect);

// Moves the camera along its view direction, keeping its target, until all of `bounds` fits in view with a margin.
Camera backedOff(Camera camera, const Extent& bounds, float aspect);

// Aims the camera at the centre of `bounds` without changing its direction, and moves it so that all of them fit.
Camera framed(Camera camera, const Extent& bounds, float aspect);

}  // namespace lucida
