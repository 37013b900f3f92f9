#include <cstring>

#include "core/process.h"
#include "core/text.h"
#include "io/scene/scene_reader.h"
#include "library/default_state.h"
#include "library/pixels.h"
#include "library/point_tracker.h"
#include "library/scene_state.h"
#include "library/surveyor.h"
#include "output/still.h"
#include "render/session.h"
#include "scene/names.h"
#include "scene/parts.h"

namespace lucida {
namespace {

// Whether this process was forked from one in which a tracer had been made.
bool isForked() {
    static const int first = processId();
    return processId() != first;
}

void refuseAfterFork() {
    if (isForked()) {
        throw Error(
            "this process was forked after its parent had made a path tracer, and OpenGL does not survive that; "
            "start workers with spawn, as in multiprocessing.get_context(\"spawn\")");
    }
}

// The scene that a PathTracer renders, and the ways to read its picture. All of it runs in the session.
struct Picture {
    Pipeline& pipeline;
    Scene scene;
    Request request;
    Surveyor surveyor;

    const gl::Texture& develop() const {
        Renderer& renderer = pipeline.renderer();
        while (!renderer.catchUp(1)) {
        }
        pipeline.darkroom.begin(renderer.layers(), scene, scene.still.denoiser);
        pipeline.darkroom.advance(infinity);
        return pipeline.darkroom.picture(renderer.layers());
    }

    // These layers are rendered only when they are asked for, so that sampling does not pay for them.
    Raster<vec4> renderLayer(Layer layer) const {
        Renderer& renderer = pipeline.renderer();
        Warnings alreadyGiven;
        renderer.update(scene, alreadyGiven, withSurfaceLayers(request));
        while (!renderer.catchUp(1)) {
        }
        if (!renderer.layers().has(layer)) throw Error("this scene has no layer {}", rowOf(layer).name);
        Raster<vec4> pixels = renderer.layers()[layer].read<vec4>();
        renderer.update(scene, alreadyGiven, request);
        return pixels;
    }

    const DeviceScene& uploaded() const { return pipeline.renderer().deviceScene(); }

    Raster<vec4> identity() {
        Raster<vec4> pixels(scene.film.width, scene.film.height);
        const std::vector<gpu::Probe> probes = surveyor.prober.probePixels(uploaded(), scene);
        std::ranges::transform(probes, pixels.pixels.begin(), [&](const gpu::Probe& probe) {
            if (probe.instance == gpu::NONE) return vec4(0, infinity, 0, 0);
            const Placement& hit = uploaded().layout().placements[uploaded().placementOf(probe.instance)];
            return vec4(hit.owner + 1, probe.depth, partAt(hit, probe) + 1, 0);
        });
        return pixels;
    }

    Raster<vec4> layerNamed(const std::string& name) {
        const auto layer = static_cast<Layer>(rowNamed(name));
        if (layer == Layer::Identity) return identity();
        const bool isOfPaths = name == laterBouncesName || rowOf(layer).group == LayerGroup::PathParts;
        if (!isOfPaths) return renderLayer(layer);
        if (!request.splitsBounces)
            throw Error("the light was not split by its bounces; ask for that before rendering");
        const Layers& layers = pipeline.renderer().layers();
        return name == laterBouncesName ? layers.laterBounces() : layers[layer].read<vec4>();
    }
};

}  // namespace

struct PathTracer::State {
    Warnings deviceWarnings;  // which a program that chose no device has no use for
    bool isInCallersContext = false;
    Session session;
    Session::Owned<Picture> picture;
    bool splitsBounces = false;

    explicit State(std::optional<int> device) : session(device, deviceWarnings) {}
    explicit State(Session::InCallersContext tag) : isInCallersContext(true), session(tag) {}

    template <class Work>
    auto run(const Work& work) {
        refuseAfterFork();
        std::optional<DefaultState> defaults;
        if (isInCallersContext) defaults.emplace();
        return session.run(work);
    }
    template <class Work>
    auto use(const Work& work) {
        if (!picture) throw Error("the path tracer has no scene");
        return run([&](Pipeline& /*pipeline*/) { return work(*picture); });
    }
};

PathTracer::PathTracer(std::optional<int> device) {
    refuseAfterFork();
    state_ = std::make_unique<State>(device);
}

PathTracer::PathTracer(GlLoader loader) {
    gl::loadFunctions(loader);
    state_ = std::make_unique<State>(Session::InCallersContext());
}

PathTracer::PathTracer(PathTracer&&) noexcept = default;
PathTracer& PathTracer::operator=(PathTracer&&) noexcept = default;

// A forked process has no session thread that could take the tracer apart, so there it is left as it is.
PathTracer::~PathTracer() {
    if (isForked()) std::ignore = state_.release();
}

std::vector<std::string> PathTracer::setScene(const SceneDescription& scene) {
    const Scene& next = scene.state_->draft.scene();
    Request request{.splitsBounces = state_->splitsBounces};
    if (Darkroom::available(next.still.denoiser) != Denoiser::None) request = withDenoising(request);
    Warnings warnings = scene.state_->assets.takeWarnings();
    refuseAfterFork();
    // If this fails, the tracer is left without a scene.
    Session::Owned<Picture> picture = std::move(state_->picture);
    state_->run([&](Pipeline& pipeline) {
        // Only the whole of the light can be mixed again, and not its bounces.
        if (picture && request.splitsBounces && picture->scene.film.mix != next.film.mix) pipeline.renderer().forget();
        pipeline.renderer().update(next, warnings, request);
        pipeline.renderer().prepare();
        if (!picture) picture = state_->session.own(std::unique_ptr<Picture>(new Picture{pipeline}));
    });
    picture->scene = next;
    picture->request = request;
    state_->picture = std::move(picture);
    return warnings;
}

void PathTracer::render(int samples) {
    render(samples, [](int /*added*/) { return true; });
}

void PathTracer::render(int samples, const std::function<bool(int)>& goesOn) {
    constexpr double sliceSeconds = 0.1;
    const int start = this->samples();
    const int goal = start + std::min(samples, limits::samples);
    bool isDone = false;
    do {
        state_->use([&](Picture& picture) {
            Renderer& renderer = picture.pipeline.renderer();
            const auto hasEnough = [&] { return renderer.progress().samples >= goal || renderer.isFinished(); };
            for (const Stopwatch slice; !hasEnough() && slice.seconds() < sliceSeconds;)
                renderer.sample(sliceSeconds, goal - renderer.progress().samples);
            renderer.settle();
            isDone = hasEnough();
        });
    } while (goesOn(this->samples() - start) && !isDone);
}

int PathTracer::samples() const {
    refuseAfterFork();
    if (!state_->picture) return 0;
    return state_->session.run([](Pipeline& pipeline) { return pipeline.renderer().progress().samples; });
}

Statistics PathTracer::statistics() const {
    refuseAfterFork();
    if (!state_->picture) return {};
    return state_->session.run([](Pipeline& pipeline) {
        const Renderer& renderer = pipeline.renderer();
        return Statistics{renderer.progress().seconds, renderer.progress().rays,
                          renderer.deviceScene().rebuilds().meshes, renderer.kernelsBuilt()};
    });
}

void PathTracer::splitBounces(bool splits) {
    state_->splitsBounces = splits;
}

Pixels<float> PathTracer::radiance() {
    Raster<vec4> pixels = state_->use([](Picture& picture) { return picture.develop().read<vec4>(); });
    if (state_->picture->scene.film.background != Background::Transparent)
        setChannel(pixels, 3, {pixels.width, pixels.height, 1});
    return pixelsOf<float>(pixels);
}

Pixels<std::uint8_t> PathTracer::screen() {
    return pixelsOf<std::uint8_t>(state_->use(
        [](Picture& picture) { return picture.pipeline.presenter.develop(picture.develop(), picture.scene.film); }));
}

Pixels<float> PathTracer::layer(PictureLayer layer) {
    constexpr auto names = spelt("albedo", "normal", "identity", "emission", "direct", "bounce2", laterBouncesName);
    return layerNamed(std::string(names.at(static_cast<size_t>(layer))));
}

Pixels<float> PathTracer::layerNamed(const std::string& name) {
    const std::map<std::string, int> known = layerNames();
    if (!known.contains(name))
        throw Error("there is no layer \"{}\"; {}", excerpt(name), alternatives(name, keysOf(known)));
    return pixelsOf<float>(state_->use([&](Picture& picture) { return picture.layerNamed(name); }));
}

std::map<std::string, int> PathTracer::layerNames() {
    std::map<std::string, int> names{{std::string(laterBouncesName), 3}};
    for (const Layer layer : allLayers) {
        if (isInFiles(layer)) names.emplace(rowOf(layer).name, 4 - std::ranges::count(rowOf(layer).fileChannels, ""));
    }
    return names;
}

std::vector<ModelPart> PathTracer::parts(int object) const {
    if (!state_->picture || object < 0 || object >= std::ssize(state_->picture->scene.objects))
        throw Error("the scene has no object {}", object);
    const Model* model = state_->picture->scene.objects[object].model.get();
    std::vector<ModelPart> all;
    for (uint i = 0; model != nullptr && i < model->parts.size(); ++i)
        all.push_back({model->parts[i].key, static_cast<int>(model->parts[i].end - i)});
    return all;
}

Labels PathTracer::labels() {
    return state_->use(
        [](Picture& picture) { return picture.surveyor.labelPixels(picture.uploaded(), picture.scene); });
}

Labels PathTracer::cast(const std::vector<double>& origins, const std::vector<double>& directions) {
    return state_->use([&](Picture& picture) {
        return picture.surveyor.labelRays(picture.uploaded(), picture.scene, origins, directions);
    });
}

Flow PathTracer::flow(const SceneDescription& later) {
    const Scene& next = later.state_->draft.scene();
    return state_->use(
        [&](Picture& picture) { return picture.surveyor.flow(picture.uploaded(), picture.scene, next); });
}

std::map<int, std::vector<std::uint32_t>> PathTracer::amodalPixels() {
    return state_->use(
        [](Picture& picture) { return picture.surveyor.amodalPixels(picture.uploaded(), picture.scene); });
}

std::array<int, 2> PathTracer::size() const {
    if (!state_->picture) return {};
    return {state_->picture->scene.film.width, state_->picture->scene.film.height};
}

void PathTracer::save(const std::string& file) {
    state_->use([&](Picture& picture) {
        savePicture(pathFromUtf8(file), picture.develop(), picture.scene,
                    picture.pipeline.renderer().progress().samples);
    });
}

unsigned int PathTracer::texture() {
    return state_->use([](Picture& picture) {
        const GLuint id = picture.develop().id();
        glMemoryBarrier(GL_ALL_BARRIER_BITS);  // the caller may use it in any way
        return id;
    });
}

}  // namespace lucida
