#pragma once

#include <future>

#include "render/layers.h"
#include "render/oidn.h"
#include "render/steadier.h"
#include "scene/scene.h"

namespace lucida {

// Makes the finished picture from a renderer's layers, which it only reads: it denoises, and adds shadows and alpha.
// The work goes in steps, so that a window stays alive meanwhile.
class Darkroom {
public:
    // Resolves `best` to the best denoiser that this machine has. Throws for a denoiser that is not installed.
    static Denoiser available(Denoiser wanted);

    // Starts on a picture, and drops any unfinished one. The layers must stay as they are until it is done. A denoiser
    // needs the layers that withDenoising asks for.
    void begin(const Layers& layers, const Scene& scene, Denoiser denoiser, bool isTile = false);
    // The same for a frame of a film. It needs a denoiser, and the layers that withSteadying asks for.
    void beginSteady(const Layers& layers, const Scene& scene, Denoiser denoiser, Steadier& steadier);
    // The same for a picture that the caller's steps make, in the image that they are given.
    void beginWith(const Layers& layers, const std::function<void(Steps&, const gl::Texture&)>& queueSteps);
    // Works for about `seconds`. Returns whether it is done.
    bool advance(double seconds) { return steps_.advance(seconds); }
    bool isBusy() const { return !steps_.isEmpty(); }
    void cancel() { steps_.clear(); }

    // The last picture that was finished: premultiplied radiance, with alpha if the film has coverage.
    const gl::Texture& picture(const Layers& layers) const;

private:
    enum Stage { Filtered, Scratch, Shadows, Denoised, Joined, Picture };
    // What becomes of the emission layer: it is denoised with the rest, or only its outlines are smoothed, or it stays.
    enum class Spared { None, Outlined, Clean };

    gl::Texture& image(Stage stage);
    void queueDenoising(Denoiser denoiser, Spared spared, std::optional<float> scale);
    void queueComposing(const Scene& scene, bool isDenoised);
    void queueJoining(Filter filter);
    void queueShowing();
    void queue(std::string_view kernel, int option, Stage result, const std::vector<Stage>& inputs = {});
    void queueFilter(bool ofShadows, Stage result);
    void queueOidn(oidn::Options options, Stage result);
    void queueOidnOfShadows();
    void queueOidnResult(Stage result);

    const Layers* layers_ = nullptr;
    const gl::Texture* spared_ = nullptr;  // the part of the light that is not denoised
    vec3 solid_{0};
    bool seesThroughGlass_ = false;
    std::optional<gl::Texture> black_;
    Steps steps_;
    std::map<Stage, gl::Texture> images_;
    std::future<Raster<vec4>> oidn_;
};

}  // namespace lucida
