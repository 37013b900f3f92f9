#pragma once

#include <string_view>
#include <variant>

#include "core/input_limits.h"
#include "scene/names.h"

// Every parameter is declared once, in fields.cpp. The scene reader, `--set` and the panel all loop over these lists.
namespace lucida {

struct Range {
    double min = -limits::coordinate;
    double max = limits::coordinate;
};

// What a slider covers, where that is less than what is allowed.
struct Slider {
    float min = 0;
    float max = 0;
    bool logarithmic = false;
};

struct Field {
    using Value = std::variant<bool*, int*, uint*, float*, vec3*, Point*, Color*, Scale*, PointTriple*, std::string*,
                               std::optional<int>*, std::optional<float>*, std::optional<ColorTriple>*, Projection*,
                               Filter*, Tonemap*, Sampling*, Fresnel*, AlphaMode*, UpAxis*, Background*, Denoiser*,
                               std::optional<Sampling>*, Pair*, std::optional<Point>*, AreaLightShape*,
                               LabelProjection*, std::optional<MapProjection>*>;

    std::string_view key;
    Value value;
    std::string_view help;
    Range range = {};  // of a number, or of each component
    Slider slider = {};
    bool required = false;
};

using Fields = std::vector<Field>;

// The lists point into their argument. For a material, object or light, they hold the fields of its type.
Fields fieldsOf(Camera& camera);
Fields fieldsOf(Film& film);
Fields fieldsOf(Display& display);
Fields fieldsOf(RenderSettings& render);
Fields fieldsOf(StillSettings& still);
Fields fieldsOf(Sky& sky);
Fields fieldsOf(Material& material);
Fields fieldsOf(Object& object);
Fields fieldsOf(Light& light);
Fields fieldsOf(ImageMap& map);
Fields fieldsOf(Label& label);
Fields fieldsOf(PartChange& part);
Fields fieldsOf(Catcher& catcher);

// Brings the numbers that a model file gave into their allowed ranges.
void clampToRanges(const Fields& fields);

}  // namespace lucida
