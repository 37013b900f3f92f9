#pragma once

#include <map>
#include <memory>
#include <utility>

#include "core/error.h"
#include "io/model/model_reader.h"
#include "scene/scene.h"

namespace lucida {

constexpr std::string_view builtinPrefix = "builtin:";
constexpr std::string_view defaultSky = "builtin:daylight";
constexpr std::string_view defaultScene = "builtin:showpiece";

// Each with its prefix.
std::vector<std::string> builtinSkies();
std::vector<std::string> builtinScenes();

std::string_view builtinSceneText(std::string_view name);

// The place among the model's animations of the one that the object names. Throws if there is none.
size_t animationOf(const Object& object, const Model& model);

// Loads each model and sky once, however often it is named. Errors and warnings name the file.
class Assets {
public:
    // The model that the object's `file`, `variant`, `smooth`, `smoothAngle`, `animation` and `time` ask for.
    std::shared_ptr<const Model> model(const Object& object);
    std::shared_ptr<const Image> sky(const std::string& file);

    // Returns the name under which a scene finds a model that has no file.
    std::string adopt(Model model);

    Warnings takeWarnings() { return std::exchange(warnings_, {}); }

private:
    template <class Read>
    auto readNamed(const std::string& file, Read read);

    std::shared_ptr<const Model> posed(const Object& object, const Model& atRest);

    using Source = std::tuple<std::string, std::string, std::optional<float>>;  // file, variant, the angle if smooth
    using SmoothMeshes = std::map<std::shared_ptr<const Mesh>, std::shared_ptr<const Mesh>>;
    static Source sourceOf(const Object& object);
    static void smoothen(Model& model, float degrees, SmoothMeshes& known);

    std::map<Source, std::shared_ptr<const Model>> models_;
    std::map<Source, AnimatedModel> animated_;
    std::map<std::tuple<Source, size_t, float>, std::weak_ptr<const Model>> poses_;
    std::map<float, SmoothMeshes> smoothPoses_;  // by the angle
    std::map<std::string, std::shared_ptr<const Image>> skies_;
    Warnings warnings_;
};

}  // namespace lucida
