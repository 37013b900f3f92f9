#pragma once

#include <string_view>
#include <variant>

#include "core/input_limits.h"
#include "scene/names.h"

// Every parameter is declared once, in fields.cpp. The scene reader, `--set` and the panel all loop over these lists.
namespace lucida {

struct Range {
    double min = -limits::largestNumber;
    double max = limits::largestNumber;

    bool holds(float value) const { return value >= static_cast<float>(min) && value <= static_cast<float>(max); }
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
                               LabelProjection*, std::optional<MapProjection>*, std::optional<Color>*, NameList*, Mix*,
                               std::optional<std::array<float, 4>>*, std::optional<std::array<float, 5>>*>;

    // What else must happen when its value changes.
    enum class Kind {
        Plain,
        Source,  // It decides what is loaded, so the keys around it are read again.
        Pose,    // The model is posed again.
    };

    std::string_view key;
    Value value;
    std::string_view help;
    Range range = {};  // of a number, or of each component
    Slider slider = {};
    bool required = false;
    Kind kind = Kind::Plain;
    std::string_view caption = {};  // for the panel, if the key's own words will not do
    std::string_view unit = {};     // as it follows a number

    Field shownAs(std::string_view text) const;
    Field in(std::string_view text) const;
    Field ofKind(Kind other) const;
};

using Fields = std::vector<Field>;

// The lists point into their argument. For a material, object or light, they hold the fields of its type.
Fields fieldsOf(Camera& camera);
Fields fieldsOf(Film& film);
Fields fieldsOf(Display& display);
Fields fieldsOf(RenderSettings& render);
Fields fieldsOf(StillSettings& still);
Fields fieldsOf(Sky& sky);
Fields fieldsOf(Sun& sun);
Fields fieldsOf(Material& material);
Fields fieldsOf(Object& object);
Fields fieldsOf(Light& light);
Fields fieldsOf(ImageMap& map);
Fields fieldsOf(Label& label);
Fields fieldsOf(PartChange& part);
Fields fieldsOf(Catcher& catcher);

// Keys that are other ways to give a field. They are read into the field, and never written.
Field focalLengthField(float& millimetres);
Field lumensField(float& lumens);

// Brings each number into its allowed range. One that is not a number becomes 0, or the nearest that is allowed.
void clampToRanges(const Fields& fields);

}  // namespace lucida
