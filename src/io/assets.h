#pragma once

#include <map>
#include <memory>
#include <utility>

#include "core/error.h"
#include "io/files.h"
#include "scene/scene.h"

namespace lucida {

constexpr std::string_view builtinPrefix = "builtin:";
constexpr std::string_view defaultSky = "builtin:daylight";
constexpr std::string_view defaultScene = "builtin:showpiece";

// Each with its prefix.
std::vector<std::string> builtinSkies();
std::vector<std::string> builtinScenes();

std::string_view builtinSceneText(std::string_view name);

// Loads each model and sky once, however often it is named. Errors and warnings name the file.
class Assets {
public:
    // The model that the object's `file`, `variant` and `smooth` ask for.
    std::shared_ptr<const Model> model(const Object& object);
    std::shared_ptr<const Image> sky(const std::string& file);

    Warnings takeWarnings() { return std::exchange(warnings_, {}); }

private:
    template <class Read>
    auto readNamed(const std::string& file, Read read);

    std::map<std::tuple<std::string, std::string, bool>, std::shared_ptr<const Model>> models_;
    std::map<std::string, std::shared_ptr<const Image>> skies_;
    Warnings warnings_;
};

}  // namespace lucida
