// Lucida as a library: load or build a scene, render it, and read the pixels.
//
// Failures throw std::runtime_error with a message for the user. Text and paths are UTF-8. An object may pass from
// thread to thread, but serves one at a time.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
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

// Red, green, blue and alpha of each pixel, in rows from the top.
template <class Channel>
struct Pixels {
    int width = 0;
    int height = 0;
    std::vector<Channel> rgba;
};

// Three indices for each triangle, counter-clockwise from the front. All else is for each vertex, and all but the
// positions may be empty.
struct MeshArrays {
    std::vector<float> positions;
    std::vector<std::uint32_t> indices;
    std::vector<float> normals;
    std::vector<float> uvs;     // two numbers, with v up
    std::vector<float> colors;  // three, linear
};

// Row by row. It acts on column vectors, so its last column is the translation.
using Matrix = std::array<double, 16>;

// A camera's own axes. X is right in both. OpenCV's looks along +Z with Y down, and OpenGL's along -Z with Y up.
enum class Convention { OpenCv, OpenGl };

// A scene, in the terms of the scene file. Its keys are checked, and its models read, when it is rendered or asked for
// a value.
class LUCIDA_API SceneDescription {
public:
    // Empty, under the daylight sky, with a camera that frames whatever is added.
    SceneDescription();
    // A scene file, a model, a picture that carries its scene, or builtin:NAME.
    static SceneDescription load(const std::string& file);
    // The text of a scene file whose paths are relative to `folder`.
    static SceneDescription parse(const std::string& json, const std::string& folder = ".");

    // A copy shares the meshes and images, and changes by itself.
    SceneDescription(const SceneDescription& other);
    SceneDescription& operator=(const SceneDescription& other);
    SceneDescription(SceneDescription&&) noexcept;
    SceneDescription& operator=(SceneDescription&&) noexcept;
    ~SceneDescription();

    // As `--set KEY=VALUE`: set("camera.aperture", "0.1"), set("materials.gold", R"({"type": "mirror"})").
    void set(const std::string& key, const std::string& value);
    // The same, but a mistake in this key is thrown at once, and changes nothing.
    void setChecked(const std::string& key, const std::string& value);
    // As JSON, also where it has its default: get("camera.fov") is "40.0".
    std::string get(const std::string& key) const;
    // These return the place in `objects` or `lights`, for `set`.
    int addObject(const std::string& json);
    int addLight(const std::string& json);
    // Three numbers for each vertex, and three indices for each triangle. The normals may be left out.
    int addMesh(const std::vector<float>& positions, const std::vector<std::uint32_t>& indices,
                const std::vector<float>& normals = {});
    // To the list "objects" or "lights". A mistake is thrown at once, and adds nothing.
    int addChecked(const std::string& list, const std::string& json);
    // Returns a name to give as the `file` of any number of objects.
    std::string addModel(const MeshArrays& arrays);
    // These return a name to give as the `file` of a map or a label. Bytes are as in a PNG, and floats are linear.
    std::string addImage(const Pixels<std::uint8_t>& image);
    std::string addImage(const Pixels<float>& image);
    // A name from addModel or addImage stays good for as long as the scene. After this call, the mesh or image is freed
    // as soon as the scene no longer names it and the returned handle is gone. For any other name the handle is null.
    std::shared_ptr<const void> release(const std::string& name);
    // What such a name stands for, in any scene. An image is empty unless it has that type.
    static MeshArrays meshNamed(const std::string& name);
    static Pixels<std::uint8_t> bytesNamed(const std::string& name);
    static Pixels<float> floatsNamed(const std::string& name);

    // From the list "objects" or "lights". The other objects keep their ids, and a camera that frames them stays.
    void remove(const std::string& list, int index);
    std::vector<int> objectIds() const;
    // The lowest and the highest corner, in the world, of one object or of all. Nothing if that is empty or endless.
    std::optional<std::array<double, 6>> bounds(std::optional<int> object = std::nullopt) const;

    // From the coordinates of an object's file or arrays into the world; with `part`, as that part has them.
    Matrix matrixOf(int object, const std::string& part = "") const;
    void setMatrix(int object, const std::string& part, const Matrix& worldFromObject);
    // From the camera's own axes into the world.
    Matrix cameraMatrix(Convention convention) const;
    void setCameraMatrix(const Matrix& worldFromCamera, Convention convention);
    // OpenCV's fx, fy, cx and cy of a perspective camera, by whichever keys it is given.
    std::array<double, 4> intrinsics() const;

    // A scene file with absolute paths, and with the names of what came from arrays.
    std::string text() const;
    // What came from arrays goes into the folder `lucida-assets` beside the file, as it does for a saved picture.
    void save(const std::string& file) const;

private:
    friend class PathTracer;
    struct State;
    std::unique_ptr<State> state_;
};

// What a picture is made of, besides its radiance.
enum class PictureLayer {
    Albedo,    // of the first surface that is not a mirror or clear glass
    Normal,    // of the same, in the world's axes
    Identity,  // at the pixel's centre: the place in `objects` from 1, the depth along the view axis, and the place
               // among that object's `parts` from 1. Without a hit they are 0, infinity and 0.
    // The light that scattered 0, 1, 2 and more times. These need `splitBounces`.
    Emission,
    Direct,
    SecondBounce,
    LaterBounces,
};

// A node of a model. The `size` - 1 that follow it in the list lie below it.
struct ModelPart {
    std::string name;
    int size = 1;
};

// What some rays hit first, with one entry for each ray, or two or three. A surface counts if its alpha is 0.5 or more.
struct Labels {
    std::vector<float> depth;     // infinite without a hit
    std::vector<float> position;  // three, in the world; NaN without a hit
    std::vector<float> normal;    // three, of length 1, in the world, smooth but unmapped, on the ray's side
    std::vector<float> uv;        // two, with v up
    std::vector<int> instance;    // the object's id; 0 without a hit, and -1 for a lamp
    std::vector<int> part;        // the place among the object's `parts`, or -1
    std::vector<int> material;    // the place in `materials`, or -1
    std::vector<std::string> materials;
};

// Where the surface at each pixel's centre goes, in rows from the top.
struct Flow {
    int width = 0;
    int height = 0;
    std::vector<float> vectors;          // right and down, in pixels; NaN if it is gone or behind the camera
    std::vector<std::uint8_t> occluded;  // 1 if it is then hidden or outside the picture
};

struct Statistics {
    double seconds = 0;  // of sampling, since the picture was last restarted
    std::uint64_t rays = 0;
    int meshUploads = 0;  // since the first scene, as the next
    int kernels = 0;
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
    // Calls `goesOn` about ten times a second, on this thread, with the samples added so far. It may return false or
    // throw.
    void render(int samples, const std::function<bool(int)>& goesOn);
    int samples() const;
    Statistics statistics() const;
    // For the next scene that is set. A change restarts the picture.
    void splitBounces(bool splits);

    Pixels<float> radiance();                 // linear Rec. 709, premultiplied
    Pixels<std::uint8_t> screen();            // tone mapped sRGB, with straight alpha
    Pixels<float> layer(PictureLayer layer);  // its alpha means nothing
    // The same by a name of `layerNames`, which also gives the number of channels that each layer has in an EXR.
    Pixels<float> layerNamed(const std::string& name);
    static std::map<std::string, int> layerNames();
    std::vector<ModelPart> parts(int object) const;
    // These need no samples. Those of pixels take a pinhole ray through each centre, in rows from the top.
    Labels labels();  // depth is along the view axis
    Labels cast(const std::vector<double>& origins, const std::vector<double>& directions);  // and here along the ray
    Flow flow(const SceneDescription& later);
    // For each object's id, the pixels that would show it if nothing stood before it, counted row by row.
    std::map<int, std::vector<std::uint32_t>> amodalPixels();
    std::array<int, 2> size() const;  // width and height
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
