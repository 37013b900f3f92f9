#pragma once

#include "io/scene/scene_draft.h"

namespace lucida {

// Gives a bare model what makes a good picture with no settings: a studio for a product, and daylight for a room or a
// landscape. The `assignments` (KEY=VALUE) that the draft has had are applied again, so they win. If the product
// `turns`, it stays in the frame from all sides. A draft that is no bare model is left as it is.
void dressBareModel(SceneDraft& draft, const std::vector<std::string>& assignments, bool turns = false);

}  // namespace lucida
