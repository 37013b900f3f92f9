#pragma once

namespace lucida {

// Sets the font and the colours of the current ImGui context. Where the window's units are larger than its pixels, as
// on Wayland, they already make up that much of the desktop's scale.
void applyStyle(float desktopScale, float pixelsPerUnit);

}  // namespace lucida
