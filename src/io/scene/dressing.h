#pragma once

#include "io/scene/scene_draft.h"

namespace lucida {

// The product stays in the frame from all sides if it turns, and in all poses if it animates.
struct StudioMotion {
    bool turns = false;
    bool animates = false;
};

// Gives a bare model what makes a good picture with no settings: a studio for a product, and daylight for a room or a
// landscape. The `assignments` (KEY=VALUE) are applied afterwards, so they win. A draft that is no bare model is left
// as it is.
void dressBareModel(SceneDraft& draft, const std::vector<std::string>& assignments, StudioMotion motion = {});

}  // namespace lucida
