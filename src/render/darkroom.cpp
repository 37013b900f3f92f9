#include "render/darkroom.h"

#include "core/gpu.h"
#include "core/stopwatch.h"
#include "gl/device.h"

namespace lucida {
namespace {

constexpr int filterLevels = 5;
constexpr float cleanSurfaceSamples = 32;  // with fewer, edges and what lies behind glass are still noisy
constexpr int pixelsAtOnce = 1 << 17;      // a software driver takes a few hundredths of a second for them

}  // namespace

Denoiser Darkroom::available(Denoiser wanted) {
    if (wanted == Denoiser::Oidn) oidn::require();
    if (wanted != Denoiser::Best) return wanted;
    return oidn::isInstalled() ? Denoiser::Oidn : Denoiser::Builtin;
}

void Darkroom::begin(const Layers& layers, const Scene& scene, Denoiser denoiser, bool isTile) {
    layers_ = &layers;
    solid_ = scene.film.solid();
    spared_ = nullptr;
    steps_.clear();
    denoiser = available(denoiser);
    int options =
        (layers.has(Layer::Matte) ? gpu::COMPOSE_MATTE : 0) | (scene.film.hasCoverage() ? gpu::COMPOSE_ALPHA : 0);
    if (denoiser == Denoiser::None) {
        if (options == 0) sheets_.clear();
        if (options != 0) queue("kernels/compose.comp", options, Scratch);
    } else {
        // The outlines of lamps would be taken for noise, and smeared. Out of focus they are noise, and
        // Open Image Denoise can tell.
        if (!black_) black_.emplace(GL_RGBA32F, 1, 1).fill(vec4(0));
        const bool isSharp = scene.camera.aperture == 0;
        spared_ = isSharp || denoiser == Denoiser::Builtin ? &layers[Layer::Emission] : &*black_;
        const auto scale = isTile ? std::optional(std::exp2(scene.film.display.exposure)) : std::nullopt;
        denoiser == Denoiser::Oidn ? queueOidn({isSharp, scale}, Filtered) : queueFilter(false, Filtered);
        queue("kernels/denoise_end.comp", denoiser == Denoiser::Builtin ? 1 : 0, Denoised, {Filtered});
        if (layers.has(Layer::Matte)) queueFilter(true, Shadows);
        queue("kernels/compose.comp", options | gpu::COMPOSE_DENOISED, Scratch, {Denoised, Shadows});
    }
    if (steps_.empty()) return;
    steps_.emplace_back([this] {
        std::swap(sheet(Scratch), sheet(Picture));
        return true;
    });
}

bool Darkroom::advance(double seconds) {
    const Stopwatch stopwatch;
    while (isBusy()) {
        if (steps_.front()()) steps_.pop_front();
        if (stopwatch.seconds() >= seconds) break;
    }
    gl::checkErrors("finishing the picture");
    return !isBusy();
}

const gl::Texture& Darkroom::picture(const Layers& layers) const {
    return sheets_.contains(Picture) ? sheets_.at(Picture) : layers[Layer::Light];
}

gl::Texture& Darkroom::sheet(Sheet which) {
    const ivec2 size = layers_->size();
    if (sheets_.contains(which) && sheets_.at(which).size() != size) sheets_.erase(which);
    return sheets_.try_emplace(which, GL_RGBA32F, size.x, size.y).first->second;
}

void Darkroom::queue(std::string_view pass, int option, Sheet result, std::vector<Sheet> inputs) {
    steps_.emplace_back([=, this, inputs = std::move(inputs), row = 0]() mutable {
        const gl::Program& program = programs_.try_emplace(pass, gl::include(pass)).first->second;
        sheet(result).bindImage(0, GL_WRITE_ONLY);
        for (GLuint i = 0; i < inputs.size(); ++i) {
            if (sheets_.contains(inputs[i])) sheets_.at(inputs[i]).bind(UNIT_INPUT + i);
        }
        layers_->bind();
        if (spared_ != nullptr) spared_->bind(UNIT_SPARED);
        const ivec2 size = layers_->size();
        const int rows = std::min((pixelsAtOnce / size.x / 8 + 1) * 8, size.y - row);
        glProgramUniform2i(program.id(), 0, option, row);
        if (pass == "kernels/compose.comp") glProgramUniform3fv(program.id(), 1, 1, &solid_.x);
        program.dispatchOver({size.x, rows});
        return (row += rows) == size.y;
    });
}

void Darkroom::queueFilter(bool ofShadows, Sheet result) {
    static_assert(filterLevels % 2 == 1, "the last level must write the result");
    queue("kernels/denoise_begin.comp", ofShadows ? 1 : 0, Scratch);
    for (int level = 0; level < filterLevels; ++level) {
        const bool fromScratch = level % 2 == 0;
        queue("kernels/denoise_filter.comp", 1 << level, fromScratch ? result : Scratch,
              {fromScratch ? Scratch : result});
    }
}

void Darkroom::queueOidn(oidn::Options options, Sheet result) {
    steps_.emplace_back([this, options]() mutable {
        const Layers& layers = *layers_;
        Raster<vec4> albedo = layers[Layer::Albedo].read<vec4>();
        options.hasCleanSurfaces &= albedo.pixels[0].a >= cleanSurfaceSamples;
        oidn_ = std::async(std::launch::async, oidn::denoise,
                           without(layers[Layer::Light].read<vec4>(), spared_->read<vec4>()), std::move(albedo),
                           layers[Layer::Normal].read<vec4>(), options);
        return true;
    });
    steps_.emplace_back([this, result] {
        if (oidn_.wait_for(std::chrono::milliseconds(10)) != std::future_status::ready) return false;
        sheet(result).write(oidn_.get());
        return true;
    });
}

}  // namespace lucida
