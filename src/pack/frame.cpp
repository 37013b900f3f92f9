#include "pack/frame.h"

#include "scene/layout.h"

namespace lucida {

static_assert(static_cast<uint>(Sampling::Uniform) == gpu::SAMPLING_UNIFORM);
static_assert(static_cast<uint>(Projection::Panorama) == gpu::VIEW_PANORAMA);

gpu::FrameBlock packFrame(const Scene& scene) {
    const Camera camera = plainCamera(scene.camera, scene.film.size());
    const RenderSettings& render = scene.render;
    const mat3 axes = camera.axes();
    const float focus = camera.focus();
    const bool orthographic = camera.projection == Projection::Orthographic;
    const auto [k1, k2, p1, p2, k3] = camera.distortion && !orthographic ? *camera.distortion : std::array<float, 5>();
    return {
        .eye = camera.position - originOf(scene.camera),
        .aperture = camera.aperture,
        .right = axes[0],
        .focusDistance = focus,
        .up = axes[1],
        .halfHeight = camera.halfHeight() * (orthographic ? 1 : focus / camera.distance()),
        .forward = axes[2],
        .view = static_cast<uint>(camera.projection),
        .background = scene.film.background == Background::Color ? vec3(scene.film.backgroundColor) : vec3(0),
        .hidesSky = scene.film.background == Background::Sky ? 0U : 1U,
        .shift = vec2(camera.shift) * vec2(2, -2),
        .pixelAspect = camera.pixelAspect,
        .halfAngle = glm::radians(camera.fov) / 2,
        .radialDistortion = {k1, k2, k3},
        .tangentialDistortion = {p1, p2},
        .solid = {scene.film.solid(), scene.film.background == Background::Solid ? 1 : 0},
        .filmSize = scene.film.size(),
        .size = scene.film.size(),
        .blades = camera.blades >= 3 ? static_cast<uint>(camera.blades) : 0U,
        .bladeTurn = glm::radians(std::fmod(camera.bladeRotation, 360.0F)),
        .wideFilter = scene.film.filter == Filter::BlackmanHarris ? 1U : 0U,
        .seed = render.seed,
        .maxBounces = static_cast<uint>(std::min(render.maxBounces, render.onlyBounce.value_or(render.maxBounces))),
        .onlyBounce = render.onlyBounce ? static_cast<uint>(*render.onlyBounce) : gpu::NONE,
        .sampling = {static_cast<uint>(render.sampling), static_cast<uint>(render.compare.value_or(render.sampling))},
        .lightSamples = static_cast<uint>(render.lightSamples),
        .indirectClamp = render.clamp,
        .three = 3,
        .seesThroughGlass = scene.film.seesThroughGlass && scene.film.background != Background::Sky ? 1U : 0U,
    };
}

Features featuresOf(const gpu::FrameBlock& frame) {
    return Features()
        .add(gpu::FEATURE_SEE_THROUGH, frame.seesThroughGlass != 0)
        .add(gpu::FEATURE_CURVED_VIEW, frame.view >= gpu::VIEW_FISHEYE || frame.radialDistortion != vec3(0) ||
                                           frame.tangentialDistortion != vec2(0))
        .add(gpu::FEATURE_LENS, frame.aperture > 0)
        .add(gpu::FEATURE_WIDE_FILTER, frame.wideFilter != 0)
        .add(gpu::FEATURE_MANY_SHADOW_RAYS, frame.lightSamples > 1)
        .add(gpu::FEATURE_UNIFORM_SAMPLING, glm::any(glm::equal(frame.sampling, uvec2(gpu::SAMPLING_UNIFORM))))
        .add(gpu::FEATURE_BOUNCE_LAYERS, frame.pathLayers != 0);
}

uint mostRaysOfAPath(const gpu::FrameBlock& frame, const Features& features) {
    const uint stepsInMedia = features.has(gpu::FEATURE_SCATTERING) ? gpu::MOST_EVENTS : 0;
    return (std::min(frame.maxBounces, 16U) + 1) * (frame.lightSamples + 1) + 2 * stepsInMedia;
}

}  // namespace lucida
