#pragma once

#include "scene/model.h"

// The scene as a plain value. scene/fields.cpp gives each member's key, range and meaning.
namespace lucida {

enum class Filter { Box, BlackmanHarris };
enum class Tonemap { Agx, Aces, Neutral, Reinhard, None };
enum class Sampling { Mis, Bsdf, Uniform };
enum class Shape { Sphere, Plane, Quad, Box, Triangle, Model };
enum class UpAxis { Y, Z };
enum class Background { Sky, Color, Transparent, Solid };
enum class LabelProjection { Planar, Cylindrical };
enum class Denoiser { None, Builtin, Oidn, Best };

using Triple = std::array<vec3, 3>;
using PointTriple = std::array<Point, 3>;
using ColorTriple = std::array<Color, 3>;

using Mix = std::map<std::string, Color>;  // by light groups

// How radiance is shown.
struct Display {
    float exposure = 0;
    Tonemap tonemap = Tonemap::Agx;
    bool autoExposure = false;
    std::optional<float> whiteBalance;
    float contrast = 1;
    float bloom = 0;
    float vignette = 0;
    std::optional<Color> gradient;

    // Whether a pixel's colour depends on the whole picture.
    bool needsOverview() const { return autoExposure || bloom > 0; }

    bool operator==(const Display&) const = default;
};

struct Film {
    int width = 1280;
    int height = 720;
    Filter filter = Filter::BlackmanHarris;
    Display display;
    Background background = Background::Sky;
    Color backgroundColor{1};
    bool seesThroughGlass = false;
    Mix mix;

    // Whether a picture keeps how much of each pixel the objects cover.
    bool hasCoverage() const { return background == Background::Transparent || background == Background::Solid; }
    vec3 solid() const { return background == Background::Solid ? glm::min(vec3(backgroundColor), 1.0F) : vec3(0); }
    ivec2 size() const { return {width, height}; }
    float aspect() const { return static_cast<float>(width) / static_cast<float>(height); }
    bool operator==(const Film&) const = default;
};

struct RenderSettings {
    int maxBounces = 12;
    std::optional<int> onlyBounce;
    Sampling sampling = Sampling::Mis;
    int lightSamples = 1;
    float clamp = 0;
    uint seed = 0;
    float noise = 0;
    bool guiding = true;
    std::optional<Sampling> compare;
    bool caustics = true;

    bool operator==(const RenderSettings&) const = default;
};

// How a saved picture is finished.
struct StillSettings {
    int samples = 256;
    Denoiser denoiser = Denoiser::None;

    bool operator==(const StillSettings&) const = default;
};

// Where the sun of a clear sky stands.
struct Sun {
    float elevation = 40;
    float azimuth = 180;
    std::string time;  // if set, it and the place decide those two
    float latitude = 0;
    float longitude = 0;
    float turbidity = 3;

    bool operator==(const Sun&) const = default;
};

struct Sky {
    Color color{1};  // counts only without an image
    std::string file;
    std::shared_ptr<const Image> image;  // equirectangular
    float emission = 1;
    float rotation = 0;
    std::optional<Sun> sun;  // in place of the colour and the image

    bool operator==(const Sky&) const = default;
};

// Scaled, then turned about the fixed X, Y and Z axes, then moved.
glm::dmat4 placed(vec3 scale, vec3 degrees, glm::dvec3 translation);

// Of a part of a model, and of all below it.
struct PartChange {
    bool hidden = false;
    std::string material;
    Scale scale{1};
    vec3 rotate{0};
    Point translate;

    bool operator==(const PartChange&) const = default;
};

// An image that is projected once onto an object, in its frame.
struct Label {
    std::string file;
    std::shared_ptr<const TextureImage> image;
    Point position;
    float width = 1;
    vec3 direction{0, 0, -1};
    vec3 up{0, 1, 0};
    std::optional<float> depth;
    LabelProjection projection = LabelProjection::Planar;
    std::string material;
    std::string part;

    vec2 size() const {
        return {width, width * static_cast<float>(image->size().y) / static_cast<float>(image->size().x)};
    }
    // Columns: the image's right and up, and the way that it faces.
    mat3 axes() const;
    bool operator==(const Label&) const = default;
};

struct Catcher {
    float strength = 1;
    float reflection = 0;
    float roughness = 0;
    std::optional<float> fade;

    bool operator==(const Catcher&) const = default;
};

struct Object {
    Shape shape = Shape::Sphere;
    std::string name;
    std::optional<int> id;
    std::string material;  // empty: the model's own, or the fallback
    Scale scale{1};
    vec3 rotate{0};
    Point translate;
    bool hidden = false;
    bool shadowCatcher = false;
    std::optional<Catcher> catcher;
    std::vector<Label> labels;

    Point point;  // a sphere's centre, a point of a plane, a quad's corner
    float radius = 1;
    vec3 normal{0, 1, 0};
    vec3 u{1, 0, 0};
    vec3 v{0, 1, 0};
    Extent box;
    PointTriple vertices{};
    std::optional<ColorTriple> colors;

    std::string file;
    std::string variant;
    bool smooth = false;
    float smoothAngle = 180;
    std::optional<int> subdivide;
    UpAxis upAxis = UpAxis::Y;
    std::string animation;
    std::optional<float> time;
    std::shared_ptr<const Model> model;
    std::map<std::string, Material> overrides;  // whole materials, in place of the model's of the same name

    std::map<std::string, PartChange> parts;  // by Model::Part::key

    // Its frame has +Y up, whatever the file has.
    glm::dmat4 frameFromObject() const;
    glm::dmat4 worldFromFrame() const { return placed(scale, rotate, translate); }
    glm::dmat4 worldFromObject() const { return worldFromFrame() * frameFromObject(); }
    bool operator==(const Object&) const = default;
};

// Keys as `--set` takes them, each with its value as JSON. Paths are absolute.
using Look = std::map<std::string, std::string>;

struct Scene {
    Camera camera;
    Film film;
    RenderSettings render;
    Sky sky;
    std::map<std::string, Material> materials;
    std::vector<Object> objects;
    std::vector<Light> lights;
    StillSettings still;
    std::map<std::string, Camera> views;
    std::map<std::string, Look> looks;

    bool operator==(const Scene& other) const;  // It is long, so it is compiled only once.
};

// The scene without what has no bearing on its samples: the display, the mix, the still's settings, views and looks.
Scene tracedPart(Scene scene);

}  // namespace lucida
