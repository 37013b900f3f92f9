#pragma once

#include <string>
#include <vector>

#include "scene/fields.h"

// The scene format as the parameter lists define it.
namespace lucida {

// A JSON Schema (draft 7) of a scene file.
std::string sceneSchema();

struct KeyGroup {
    std::string title;
    std::vector<std::pair<std::string, std::string>> keys;  // each with its meaning and its default
};

std::vector<KeyGroup> sceneKeys();

}  // namespace lucida
