#include "render/darkroom.h"

#include "core/gpu.h"

namespace lucida {
namespace {

constexpr int filterLevels = 5;
constexpr float cleanSurfaceSamples = 32;  // with fewer, edges and what lies behind glass are still noisy

}  // namespace

Denoiser Darkroom::available(Denoiser wanted) {
    if (wanted == Denoiser::Oidn) oidn::require();
    if (wanted != Denoiser::Best) return wanted;
    return oidn::isInstalled() ? Denoiser::Oidn : Denoiser::Builtin;
}

void Darkroom::begin(const Layers& layers, const Scene& scene, Denoiser denoiser, bool isTile) {
    steps_.clear();
    layers_ = &layers;
    spared_ = nullptr;
    denoiser = available(denoiser);
    if (denoiser != Denoiser::None) {
        // Lamps that are seen directly are kept from the denoiser, which would take their outlines for noise. With
        // depth of field those outlines are noisy, and Open Image Denoise can handle them, so it gets all of the light.
        queueDenoising(denoiser, scene.camera.lensRadius() == 0 ? Spared::Outlined : Spared::None,
                       isTile ? std::optional(std::exp2(scene.film.display.exposure)) : std::nullopt);
    } else if (!layers.has(Layer::Matte) && !scene.film.hasCoverage() && layers.subdivision() == 1) {
        return images_.clear();
    }
    queueComposing(scene, denoiser != Denoiser::None);
}

void Darkroom::beginSteady(const Layers& layers, const Scene& scene, Denoiser denoiser, Steadier& steadier) {
    steps_.clear();
    layers_ = &steadier.queueRefining(steps_, layers);
    queueDenoising(available(denoiser), Spared::Clean, std::nullopt);
    steadier.queueBlending(steps_, layers, image(Denoised), layers.has(Layer::Matte) ? &image(Shadows) : nullptr);
    queueComposing(scene, true);
}

void Darkroom::queueDenoising(Denoiser denoiser, Spared spared, std::optional<float> scale) {
    const bool isSharp = spared != Spared::None;
    if (!black_) black_.emplace(GL_RGBA32F, 1, 1).fill(vec4(0));
    spared_ = isSharp || denoiser == Denoiser::Builtin ? &(*layers_)[Layer::Emission] : &*black_;
    denoiser == Denoiser::Oidn ? queueOidn({isSharp, scale}, Filtered) : queueFilter(false, Filtered);
    queue("kernels/denoise_outlines.comp", spared == Spared::Clean ? 1 : 0, Scratch);
    queue("kernels/denoise_end.comp", denoiser == Denoiser::Builtin ? 1 : 0, Denoised, {Filtered, Scratch});
    if (!layers_->has(Layer::Matte)) return;
    denoiser == Denoiser::Oidn ? queueOidnOfShadows() : queueFilter(true, Shadows);
}

void Darkroom::queueComposing(const Scene& scene, bool isDenoised) {
    solid_ = scene.film.solid();
    seesThroughGlass_ = scene.film.seesThroughGlass;
    const int options = (layers_->has(Layer::Matte) ? gpu::COMPOSE_MATTE : 0) |
                        (scene.film.hasCoverage() ? gpu::COMPOSE_ALPHA : 0) | (isDenoised ? gpu::COMPOSE_DENOISED : 0);
    queue("kernels/compose.comp", options, Scratch, {Denoised, Shadows});
    layers_->subdivision() > 1 ? queueJoining(scene.film.filter) : queueShowing();
}

void Darkroom::queueJoining(Filter filter) {
    steps_.addKernel("kernels/join_subpixels.comp", image(Joined).size(),
                     gl::Bindings()
                         .reads("firstInput", image(Scratch))
                         .writes("result", image(Joined))
                         .constant("stepOption", filter == Filter::BlackmanHarris ? 1 : 0));
    steps_.add([this] {
        images_.insert_or_assign(Picture, std::move(images_.extract(Joined).mapped()));
        return true;
    });
}

void Darkroom::beginWith(const Layers& layers, const std::function<void(Steps&, const gl::Texture&)>& queueSteps) {
    steps_.clear();
    layers_ = &layers;
    queueSteps(steps_, image(Scratch));
    queueShowing();
}

void Darkroom::queueShowing() {
    steps_.add([this] {
        std::swap(image(Scratch), image(Picture));
        return true;
    });
}

const gl::Texture& Darkroom::picture(const Layers& layers) const {
    return images_.contains(Picture) ? images_.at(Picture) : layers[Layer::Light];
}

gl::Texture& Darkroom::image(Stage stage) {
    const ivec2 size = layers_->size() / (stage == Joined ? layers_->subdivision() : 1);
    if (images_.contains(stage) && images_.at(stage).size() != size) images_.erase(stage);
    return images_.try_emplace(stage, GL_RGBA32F, size.x, size.y).first->second;
}

void Darkroom::queue(std::string_view kernel, int option, Stage result, const std::vector<Stage>& inputs) {
    constexpr std::array<std::string_view, 2> inputNames{"firstInput", "secondInput"};
    gl::Bindings bindings = layers_->forReading();
    bindings.writes("result", image(result))
        .constant("stepOption", option)
        .constant("solid", solid_)
        .constant("seesThroughGlass", seesThroughGlass_);
    for (size_t i = 0; i < inputs.size(); ++i) {
        if (images_.contains(inputs[i])) bindings.reads(inputNames[i], image(inputs[i]));
    }
    if (spared_ != nullptr) bindings.reads("sparedLight", *spared_);
    steps_.addKernel(kernel, layers_->size(), std::move(bindings));
}

void Darkroom::queueFilter(bool ofShadows, Stage result) {
    static_assert(filterLevels % 2 == 1, "the last level must write the result");
    queue("kernels/denoise_begin.comp", ofShadows ? 1 : 0, Scratch);
    for (int level = 0; level < filterLevels; ++level) {
        const bool fromScratch = level % 2 == 0;
        queue(ofShadows ? "kernels/denoise_shadows.comp" : "kernels/denoise_filter.comp", 1 << level,
              fromScratch ? result : Scratch, {fromScratch ? Scratch : result});
    }
}

void Darkroom::queueOidn(oidn::Options options, Stage result) {
    steps_.add([this, options]() mutable {
        const Layers& layers = *layers_;
        Raster<vec4> albedo = layers[Layer::Albedo].read<vec4>();
        options.hasCleanSurfaces &= albedo.pixels[0].a >= cleanSurfaceSamples;
        oidn_ = std::async(std::launch::async, oidn::denoise,
                           without(layers[Layer::Light].read<vec4>(), spared_->read<vec4>()), std::move(albedo),
                           layers[Layer::Normal].read<vec4>(), options);
        return true;
    });
    queueOidnResult(result);
}

// The library takes the lit share for a picture of a white floor.
void Darkroom::queueOidnOfShadows() {
    queue("kernels/denoise_begin.comp", 1, Scratch);
    steps_.add([this] {
        Raster<vec4> shares = image(Scratch).read<vec4>();
        Raster<vec4> floor = shares;
        for (vec4& share : shares.pixels) share = vec4(share.x);
        std::ranges::fill(floor.pixels, vec4(std::sqrt(1.0F / 3)));
        oidn_ = std::async(std::launch::async, oidn::denoise, std::move(shares), floor, floor,
                           oidn::Options{.inputScale = 1});
        return true;
    });
    queueOidnResult(Shadows);
}

void Darkroom::queueOidnResult(Stage result) {
    steps_.add([this, &target = image(result)] {
        if (oidn_.wait_for(std::chrono::milliseconds(10)) != std::future_status::ready) return false;
        target.write(oidn_.get());
        return true;
    });
}

}  // namespace lucida
