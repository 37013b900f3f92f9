#include "render/stand_in.h"

#include <numbers>

#include "pack/frame.h"

namespace lucida {
namespace {

// Irradiance over pi as a linear function of the normal (Ramamoorthi and Hanrahan 2001). No image is a white sky.
glm::mat4x3 linearIrradianceOf(const Image* sky) {
    if (sky == nullptr) return glm::outerProduct(vec3(1), vec4(0, 0, 0, 1));
    constexpr float turn = 2 * std::numbers::pi_v<float>;
    const Image small = shrunk(*sky, std::min(sky->width, 64), std::min(sky->height, 32));
    glm::mat4x3 sum(0);
    float area = 0;
    for (int y = 0; y < small.height; ++y) {
        for (int x = 0; x < small.width; ++x) {
            const vec2 angles = ((vec2(x, y) + 0.5F) / vec2(small.size()) - vec2(0.5F, 0)) * vec2(turn, turn / 2);
            const float ring = std::sin(angles.y);
            const vec3 direction(ring * std::cos(angles.x), std::cos(angles.y), ring * std::sin(angles.x));
            sum += glm::outerProduct(ring * small.at(x, y), vec4(2.0F * direction, 1));
            area += ring;
        }
    }
    return sum / area;
}

}  // namespace

void StandIn::update(const Scene& scene) {
    Warnings saidByTheRenderer;
    deviceScene_.update(scene, saidByTheRenderer);
    KernelOptions needs = deviceScene_.needs();
    needs.slots &= gpu::SLOT_COLOR | gpu::SLOT_OPACITY | gpu::SLOT_EMISSION;
    // Only what decides a first hit and its colour is kept, so that a new kind of material needs no new kernel.
    Features kept;
    for (const uint feature :
         {gpu::FEATURE_MESHES, gpu::FEATURE_SPHERES, gpu::FEATURE_PLANES, gpu::FEATURE_NORMALS, gpu::FEATURE_COLORS,
          gpu::FEATURE_ALPHA, gpu::FEATURE_CULLING, gpu::FEATURE_SHORT_TEXTURES, gpu::FEATURE_HALF_TEXTURES,
          gpu::FEATURE_NESTING, gpu::FEATURE_OBJECT_DETAILS, gpu::FEATURE_LABELS})
        kept.add(feature, needs.features.has(feature));
    needs.features = kept.add(gpu::FEATURE_SKY_IMAGE)
                         .add(gpu::FEATURE_CURVED_VIEW, featuresOf(packFrame(scene)).has(gpu::FEATURE_CURVED_VIEW));
    kernels_.include(needs);
    if (std::exchange(sky_, deviceScene_.skyImage()) != deviceScene_.skyImage())
        skyLight_ = linearIrradianceOf(sky_.get());
}

void StandIn::trace(const Scene& scene, const gpu::FrameBlock& frame, const Layers& target) {
    // Lamps are not sampled. A light at the camera brings a scene that has little sky up to a middling exposure.
    const vec3 skyScale = scene.sky.emission * (sky_ ? vec3(1) : vec3(scene.sky.color));
    const float headlight =
        std::max(0.5F / std::exp2(scene.film.display.exposure) - maxComponent(skyScale * skyLight_[3]), 0.0F);
    frameUniforms_.store(frame);
    gl::Bindings bindings = deviceScene_.bindings();
    bindings.reads("FrameUniforms", frameUniforms_)
        .writes("picture", target[Layer::Light])
        .writes("layers", target.array(LayerGroup::FirstHit))
        .constant("gradient[0]", skyLight_[0])
        .constant("gradient[1]", skyLight_[1])
        .constant("gradient[2]", skyLight_[2])
        .constant("ambient", skyLight_[3])
        .constant("headlight", headlight)
        .constant("solid", scene.film.solid());
    const uvec2 shape = groupShape(kernels_.device());
    gl::dispatch(kernels_.get({"kernels/stand_in.comp"}), bindings, uvec3((frame.size + shape - 1U) / shape, 1));
    gl::checkErrors("rendering the stand-in");
}

const Layers& StandIn::render(const Scene& scene) {
    update(scene);
    layers_.restart(scene.film.size());
    layers_.need(Layer::Light);
    layers_.need(Layer::Identity);
    trace(scene, packFrame(scene), layers_);
    return layers_;
}

std::optional<Pick> StandIn::pick(const Scene& scene, vec2 position) {
    update(scene);
    return pickWith(packFrame(scene), position, scene.film.size(),
                    [&](const gpu::FrameBlock& frame, const Layers& pixel) { trace(scene, frame, pixel); });
}

}  // namespace lucida
