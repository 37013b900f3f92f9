#pragma once

#include "io/json.h"
#include "io/scene/assets.h"
#include "lucida/lucida.h"

namespace lucida {

struct SceneDescription::State {
    Json document = Json::object();
    Path folder;
    Assets assets;

    int append(const char* list, const std::string& json);
};

}  // namespace lucida
