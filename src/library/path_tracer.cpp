#include <cstring>

#include "io/scene/scene_reader.h"
#include "library/gl_session.h"
#include "library/scene_state.h"
#include "output/still.h"

namespace lucida {
namespace {

struct Workshop {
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
    std::optional<Workshop> workshop;

    template <class Context>
    explicit State(Context context) : session(context) {}
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State() {
        session.run([&] { workshop.reset(); });
    }

    void use(const std::function<void(Workshop&)>& work) {
        if (!workshop) throw Error("the path tracer has no scene");
        session.run([&] { work(*workshop); });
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
    std::optional<Workshop>& workshop = state_->workshop;
    state_->session.run([&] {
        try {
            if (!workshop) workshop.emplace();
            workshop->renderer.update(next, warnings, denoises ? withDenoising({}) : Request());
            workshop->scene = next;
        } catch (const Error&) {
            workshop.reset();
            throw;
        }
    });
    return warnings;
}

void PathTracer::render(int samples) {
    state_->use([&](Workshop& workshop) {
        for (int done = 0; done < samples && !workshop.renderer.isFinished();)
            done += workshop.renderer.sample(1) ? 1 : 0;
    });
}

int PathTracer::samples() const {
    return state_->workshop ? state_->workshop->renderer.progress().samples : 0;
}

Pixels<float> PathTracer::radiance() {
    Raster<vec4> picture;
    state_->use([&](Workshop& workshop) {
        picture = workshop.develop().read<vec4>();
        if (!workshop.isTransparent()) setChannel(picture, 3, {picture.width, picture.height, 1});
    });
    return pixelsOf<float>(picture);
}

Pixels<std::uint8_t> PathTracer::screen() {
    ByteImage picture;
    state_->use(
        [&](Workshop& workshop) { picture = workshop.presenter.develop(workshop.develop(), workshop.scene.film); });
    return pixelsOf<std::uint8_t>(picture);
}

void PathTracer::save(const std::string& file) {
    state_->use([&](Workshop& workshop) {
        savePicture(pathFromUtf8(file), workshop.develop(), workshop.scene, workshop.renderer.progress().samples);
    });
}

unsigned int PathTracer::texture() {
    GLuint id = 0;
    state_->use([&](Workshop& workshop) { id = workshop.develop().id(); });
    return id;
}

}  // namespace lucida
