#pragma once

#include "io/scene/scene_schema.h"

namespace lucida {

struct CommandHelp {
    std::string usage;
    std::string purpose;
    std::vector<std::pair<std::string, std::string>> options;
};

// The manual page, in roff: the commands, and every key of a scene.
std::string manualPage(const std::vector<CommandHelp>& commands);

}  // namespace lucida
