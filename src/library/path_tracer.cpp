#include <cstring>

#include "io/scene/scene_reader.h"
#include "library/gl_session.h"
#include "library/scene_state.h"
#include "output/still.h"
#include "scene/parts.h"

namespace lucida {
namespace {

struct Pipeline {
    Scene scene;
    Renderer renderer;
    Darkroom darkroom;
    Presenter presenter;
    Request request;
    std::optional<Renderer> splitRenderer;  // for models that keep several parts in one mesh
    std::map<std::shared_ptr<const Model>, std::shared_ptr<const Model>> splitModels;

    const gl::Texture& develop() {
        while (!renderer.catchUp(1)) {
        }
        darkroom.begin(renderer.layers(), scene, scene.still.denoiser);
        darkroom.advance(infinity);
        return darkroom.picture(renderer.layers());
    }
    // These catch up only when they are asked for, so that sampling does not pay for them.
    Raster<vec4> sideLayer(Renderer& source, const Scene& seen, Layer layer) const {
        Request more = request;
        more.identifies = layer == Layer::Identity;
        if (!more.identifies) more = withSurfaceLayers(more);
        Warnings given;
        source.update(seen, given, more);
        while (!source.catchUp(1)) {
        }
        Raster<vec4> pixels = source.layers()[layer].read<vec4>();
        source.update(seen, given, request);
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
        Raster<vec4> pixels = sideLayer(splitModels.empty() ? renderer : *splitRenderer, split, Layer::Identity);
        for (vec4& pixel : pixels.pixels) {
            if (pixel.x == 0) pixel.y = infinity;
        }
        return pixels;
    }

    Raster<vec4> bounces(PictureLayer which) const {
        constexpr std::array kept{Layer::Emission, Layer::Direct, Layer::SecondBounce};
        if (!request.splitsBounces)
            throw Error("the light was not split by its bounces; ask for that before rendering");
        if (which != PictureLayer::LaterBounces)
            return renderer.layers()[kept[static_cast<int>(which) - static_cast<int>(PictureLayer::Emission)]]
                .read<vec4>();
        return renderer.layers().laterBounces();
    }

    bool isTransparent() const { return scene.film.background == Background::Transparent; }
};

template <class Channel, class Pixel>
Pixels<Channel> pixelsOf(const Raster<Pixel>& raster) {
    Pixels<Channel> result{raster.width, raster.height, std::vector<Channel>(4 * raster.pixels.size())};
    std::memcpy(result.rgba.data(), raster.pixels.data(), raster.pixels.size() * sizeof(Pixel));
    return result;
}

}  // namespace

struct PathTracer::State {
    GlSession session;
    std::optional<Pipeline> pipeline;
    bool splitsBounces = false;

    template <class Context>
    explicit State(Context context) : session(context) {}
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State() {
        session.run([&] { pipeline.reset(); });
    }

    void use(const std::function<void(Pipeline&)>& work) {
        if (!pipeline) throw Error("the path tracer has no scene");
        session.run([&] { work(*pipeline); });
    }
};

PathTracer::PathTracer(std::optional<int> device) : state_(std::make_unique<State>(device)) {}
PathTracer::PathTracer(GlLoader loader) : state_(std::make_unique<State>(loader)) {}
PathTracer::PathTracer(PathTracer&&) noexcept = default;
PathTracer& PathTracer::operator=(PathTracer&&) noexcept = default;
PathTracer::~PathTracer() = default;

std::vector<std::string> PathTracer::setScene(const SceneDescription& scene) {
    const Scene& next = scene.state_->draft.scene();
    const bool denoises = Darkroom::available(next.still.denoiser) != Denoiser::None;
    Warnings warnings = scene.state_->assets.takeWarnings();
    std::optional<Pipeline>& pipeline = state_->pipeline;
    state_->session.run([&] {
        try {
            if (!pipeline) pipeline.emplace();
            pipeline->request = {.splitsBounces = state_->splitsBounces};
            if (denoises) pipeline->request = withDenoising(pipeline->request);
            pipeline->renderer.update(next, warnings, pipeline->request);
            pipeline->renderer.prepare();
            pipeline->scene = next;
        } catch (const Error&) {
            pipeline.reset();
            throw;
        }
    });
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
        state_->use([&](Pipeline& pipeline) {
            Renderer& renderer = pipeline.renderer;
            const auto hasEnough = [&] { return renderer.progress().samples >= goal || renderer.isFinished(); };
            for (const Stopwatch slice; !hasEnough() && slice.seconds() < sliceSeconds;)
                renderer.sample(sliceSeconds, goal - renderer.progress().samples);
            renderer.settle();
            isDone = hasEnough();
        });
    } while (goesOn(this->samples() - start) && !isDone);
}

int PathTracer::samples() const {
    return state_->pipeline ? state_->pipeline->renderer.progress().samples : 0;
}

Statistics PathTracer::statistics() const {
    if (!state_->pipeline) return {};
    const Renderer& renderer = state_->pipeline->renderer;
    return {renderer.progress().seconds, renderer.progress().rays,
            static_cast<int>(renderer.deviceScene().rebuilds().meshes), renderer.kernelsBuilt()};
}

void PathTracer::splitBounces(bool splits) {
    state_->splitsBounces = splits;
}

Pixels<float> PathTracer::radiance() {
    Raster<vec4> picture;
    state_->use([&](Pipeline& pipeline) {
        picture = pipeline.develop().read<vec4>();
        if (!pipeline.isTransparent()) setChannel(picture, 3, {picture.width, picture.height, 1});
    });
    return pixelsOf<float>(picture);
}

Pixels<std::uint8_t> PathTracer::screen() {
    ByteImage picture;
    state_->use(
        [&](Pipeline& pipeline) { picture = pipeline.presenter.develop(pipeline.develop(), pipeline.scene.film); });
    return pixelsOf<std::uint8_t>(picture);
}

Pixels<float> PathTracer::layer(PictureLayer layer) {
    Raster<vec4> pixels;
    state_->use([&](Pipeline& pipeline) {
        const Layer surface = layer == PictureLayer::Albedo ? Layer::Albedo : Layer::Normal;
        pixels = layer == PictureLayer::Identity  ? pipeline.identity()
                 : layer > PictureLayer::Identity ? pipeline.bounces(layer)
                                                  : pipeline.sideLayer(pipeline.renderer, pipeline.scene, surface);
    });
    return pixelsOf<float>(pixels);
}

std::vector<ModelPart> PathTracer::parts(int object) const {
    if (!state_->pipeline || object < 0 || object >= std::ssize(state_->pipeline->scene.objects))
        throw Error("the scene has no object {}", object);
    const Model* model = state_->pipeline->scene.objects[object].model.get();
    std::vector<ModelPart> all;
    for (uint i = 0; model != nullptr && i < model->parts.size(); ++i)
        all.push_back({model->parts[i].key, static_cast<int>(model->parts[i].end - i)});
    return all;
}

void PathTracer::save(const std::string& file) {
    state_->use([&](Pipeline& pipeline) {
        savePicture(pathFromUtf8(file), pipeline.develop(), pipeline.scene, pipeline.renderer.progress().samples);
    });
}

unsigned int PathTracer::texture() {
    GLuint id = 0;
    state_->use([&](Pipeline& pipeline) {
        id = pipeline.develop().id();
        glMemoryBarrier(GL_ALL_BARRIER_BITS);  // the caller may use it in any way
    });
    return id;
}

}  // namespace lucida
