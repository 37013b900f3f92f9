#include <cstring>

#include "io/scene/scene_reader.h"
#include "library/gl_session.h"
#include "library/scene_state.h"
#include "output/still.h"

namespace lucida {
namespace {

struct Pipeline {
    Scene scene;
    Renderer renderer;
    Darkroom darkroom;
    Presenter presenter;

    const gl::Texture& develop() {
        while (!renderer.catchUp(1)) {
        }
        darkroom.begin(renderer.layers(), scene, scene.still.denoiser);
        darkroom.advance(infinity);
        return darkroom.picture(renderer.layers());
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
    SceneDescription::State& source = *scene.state_;
    const Scene next = parseScene(source.document.dump(), source.folder, source.assets);
    const bool denoises = Darkroom::available(next.still.denoiser) != Denoiser::None;
    Warnings warnings = source.assets.takeWarnings();
    std::optional<Pipeline>& pipeline = state_->pipeline;
    state_->session.run([&] {
        try {
            if (!pipeline) pipeline.emplace();
            pipeline->renderer.update(next, warnings, denoises ? withDenoising({}) : Request());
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
    state_->use([&](Pipeline& pipeline) {
        Renderer& renderer = pipeline.renderer;
        const int goal = renderer.progress().samples + std::min(samples, limits::samples);
        while (renderer.progress().samples < goal && !renderer.isFinished())
            renderer.sample(1, goal - renderer.progress().samples);
        renderer.settle();
    });
}

int PathTracer::samples() const {
    return state_->pipeline ? state_->pipeline->renderer.progress().samples : 0;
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

void PathTracer::save(const std::string& file) {
    state_->use([&](Pipeline& pipeline) {
        savePicture(pathFromUtf8(file), pipeline.develop(), pipeline.scene, pipeline.renderer.progress().samples);
    });
}

unsigned int PathTracer::texture() {
    GLuint id = 0;
    state_->use([&](Pipeline& pipeline) { id = pipeline.develop().id(); });
    return id;
}

}  // namespace lucida
