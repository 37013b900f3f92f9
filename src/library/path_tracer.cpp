#include <cstring>

#include "core/text.h"
#include "io/scene/scene_reader.h"
#include "library/default_state.h"
#include "library/scene_state.h"
#include "output/still.h"
#include "render/session.h"
#include "scene/names.h"
#include "scene/parts.h"

namespace lucida {
namespace {

// The scene that a PathTracer renders, and the ways to read its picture. All of it runs in the session.
struct Picture {
    Pipeline& pipeline;
    Scene scene;
    Request request;
    std::optional<Renderer> splitRenderer;  // for models that keep several parts in one mesh
    std::map<std::shared_ptr<const Model>, std::shared_ptr<const Model>> splitModels;

    const gl::Texture& develop() const {
        Renderer& renderer = pipeline.renderer();
        while (!renderer.catchUp(1)) {
        }
        pipeline.darkroom.begin(renderer.layers(), scene, scene.still.denoiser);
        pipeline.darkroom.advance(infinity);
        return pipeline.darkroom.picture(renderer.layers());
    }

    // These layers are rendered only when they are asked for, so that sampling does not pay for them.
    Raster<vec4> renderLayer(Renderer& renderer, const Scene& seen, Layer layer) const {
        Request more = request;
        more.identifies = rowOf(layer).group == LayerGroup::FirstHit;
        if (!more.identifies) more = withSurfaceLayers(more);
        Warnings alreadyGiven;
        renderer.update(seen, alreadyGiven, more);
        while (!renderer.catchUp(1)) {
        }
        if (!renderer.layers().has(layer)) throw Error("this scene has no layer {}", rowOf(layer).name);
        Raster<vec4> pixels = renderer.layers()[layer].read<vec4>();
        renderer.update(seen, alreadyGiven, request);
        return pixels;
    }

    Raster<vec4> identity() {
        Scene split = scene;
        const auto earlier = std::exchange(splitModels, {});
        for (Object& object : split.objects) {
            if (!object.model || object.model->pieces.empty() || object.model->pieces[0].mesh->parts.empty()) continue;
            auto& model = splitModels[object.model];
            if (!model)
                model = earlier.contains(object.model) ? earlier.at(object.model)
                                                       : std::make_shared<Model>(splitByParts(*object.model));
            object.model = model;
        }
        if (!splitModels.empty() && !splitRenderer) splitRenderer.emplace();
        Raster<vec4> pixels =
            renderLayer(splitModels.empty() ? pipeline.renderer() : *splitRenderer, split, Layer::Identity);
        for (vec4& pixel : pixels.pixels) {
            if (pixel.x == 0) pixel.y = infinity;
        }
        return pixels;
    }

    Raster<vec4> layerNamed(const std::string& name) {
        const auto layer = static_cast<Layer>(rowNamed(name));
        if (layer == Layer::Identity) return identity();
        const bool isOfPaths = name == laterBouncesName || rowOf(layer).group == LayerGroup::PathParts;
        if (!isOfPaths) return renderLayer(pipeline.renderer(), scene, layer);
        if (!request.splitsBounces)
            throw Error("the light was not split by its bounces; ask for that before rendering");
        const Layers& layers = pipeline.renderer().layers();
        return name == laterBouncesName ? layers.laterBounces() : layers[layer].read<vec4>();
    }
};

template <class Channel, class Pixel>
Pixels<Channel> pixelsOf(const Raster<Pixel>& raster) {
    Pixels<Channel> result{raster.width, raster.height, std::vector<Channel>(4 * raster.pixels.size())};
    std::memcpy(result.rgba.data(), raster.pixels.data(), raster.pixels.size() * sizeof(Pixel));
    return result;
}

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

PathTracer::PathTracer(std::optional<int> device) : state_(std::make_unique<State>(device)) {}

PathTracer::PathTracer(GlLoader loader) {
    gl::loadFunctions(loader);
    state_ = std::make_unique<State>(Session::InCallersContext());
}

PathTracer::PathTracer(PathTracer&&) noexcept = default;
PathTracer& PathTracer::operator=(PathTracer&&) noexcept = default;
PathTracer::~PathTracer() = default;

std::vector<std::string> PathTracer::setScene(const SceneDescription& scene) {
    const Scene& next = scene.state_->draft.scene();
    Request request{.splitsBounces = state_->splitsBounces};
    if (Darkroom::available(next.still.denoiser) != Denoiser::None) request = withDenoising(request);
    Warnings warnings = scene.state_->assets.takeWarnings();
    // If this fails, the tracer is left without a scene.
    Session::Owned<Picture> picture = std::move(state_->picture);
    state_->run([&](Pipeline& pipeline) {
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
    if (!state_->picture) return 0;
    return state_->session.run([](Pipeline& pipeline) { return pipeline.renderer().progress().samples; });
}

Statistics PathTracer::statistics() const {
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
