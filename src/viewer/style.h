#pragma once

namespace lucida {

// Sets Dear ImGui's font, colours and sizes, for a screen with `scale` times the usual pixel density.
void applyStyle(float scale);

}  // namespace lucida
