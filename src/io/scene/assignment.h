#pragma once

#include "io/json.h"

namespace lucida {

// Applies one KEY=VALUE of `--set` to a scene document. A value that is not JSON is text.
void assign(Json& scene, std::string_view assignment);

}  // namespace lucida
