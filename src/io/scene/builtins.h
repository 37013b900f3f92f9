#pragma once

#include "io/image/sky_reader.h"

// The scenes, skies, models and patterns that are built into the program. A scene names one as builtin:NAME.
namespace lucida {

constexpr std::string_view builtinPrefix = "builtin:";
constexpr std::string_view defaultSky = "builtin:daylight";
constexpr std::string_view defaultScene = "builtin:showpiece";

// Each name has its prefix.
std::vector<std::string> builtinSkies();
std::vector<std::string> builtinScenes();

// These throw for a name that is not built in.
std::string_view builtinSceneText(std::string_view name);
std::string_view builtinModelText(std::string_view name);
std::vector<NamedBytes> builtinSkyFiles(std::string_view name);
ByteImage builtinPattern(std::string_view file);

}  // namespace lucida
