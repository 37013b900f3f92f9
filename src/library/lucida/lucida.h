// Lucida as a library: load or build a scene, render it, and read the pixels.
//
// Failures throw std::runtime_error with a message for the user. Text and paths are UTF-8. An object may pass from
// thread to thread, but serves one at a time.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#if defined(__GNUC__)
#define LUCIDA_API __attribute__((visibility("default")))
#else
#define LUCIDA_API
#endif

namespace lucida {

LUCIDA_API const char* version();

// A scene, in the terms of the scene file. Its keys are checked, and its models read, when it is rendered.
class LUCIDA_API SceneDescription {
public:
    // Empty, under the daylight sky, with a camera that frames whatever is added.
    SceneDescription();
    // A scene file, a model, a picture that carries its scene, or builtin:NAME.
    static SceneDescription load(const std::string& file);
    // The text of a scene file whose paths are relative to `folder`.
    static SceneDescription parse(const std::string& json, const std::string& folder = ".");

    SceneDescription(SceneDescription&&) noexcept;
    SceneDescription& operator=(SceneDescription&&) noexcept;
    ~SceneDescription();

    // As `--set KEY=VALUE`: set("camera.aperture", "0.1"), set("materials.gold", R"({"type": "mirror"})").
    void set(const std::string& key, const std::string& value);
    // These return the place in `objects` or `lights`, for `set`.
    int addObject(const std::string& json);
    int addLight(const std::string& json);
    // Three numbers for each vertex, and three indices for each triangle. The normals may be left out.
    int addMesh(const std::vector<float>& positions, const std::vector<std::uint32_t>& indices,
                const std::vector<float>& normals = {});

private:
    friend class PathTracer;
    struct State;
    std::unique_ptr<State> state_;
};

// Red, green, blue and alpha of each pixel, in rows from the top.
template <class Channel>
struct Pixels {
    int width = 0;
    int height = 0;
    std::vector<Channel> rgba;
};

// Accumulates samples of a scene. The picture has the size of `film`, and is denoised as `still.denoiser` says.
class LUCIDA_API PathTracer {
public:
    using GlFunction = void (*)();
    using GlLoader = GlFunction (*)(const char* name);

    // In a context of its own, which needs no display and leaves the caller's alone. `device` counts as in
    // `lucida info`.
    explicit PathTracer(std::optional<int> device = std::nullopt);
    // In the caller's OpenGL 4.3 context, which must be current at every call and at destruction. Pass, for example,
    // glfwGetProcAddress. Calls change the bound program, buffers, textures, samplers, images and vertex array.
    explicit PathTracer(GlLoader loader);

    PathTracer(PathTracer&&) noexcept;
    PathTracer& operator=(PathTracer&&) noexcept;
    ~PathTracer();

    // Rebuilds only what differs from the last scene, and keeps the samples if they still hold. Returns the warnings.
    std::vector<std::string> setScene(const SceneDescription& scene);
    // Adds samples to each pixel; fewer once `render.noise` is reached.
    void render(int samples = 1);
    int samples() const;

    Pixels<float> radiance();       // linear Rec. 709, premultiplied
    Pixels<std::uint8_t> screen();  // tone mapped sRGB, with straight alpha
    // A .png, .jpg, .exr, .hdr or .pfm.
    void save(const std::string& file);
    // The radiance as a GL_RGBA32F texture in the caller's context, row 0 at the top, good until the next call. Its
    // alpha means something only with a transparent background.
    unsigned int texture();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace lucida
