#pragma once

#include "io/assets.h"
#include "viewer/viewport.h"
#include "viewer/widgets.h"

namespace lucida {

// The column of controls at the right of the picture. It only edits the scene value.
class Panel {
public:
    static float width();

    void draw(Scene& scene, Assets& assets, const Viewport& viewport, std::string_view message);
    const Widgets& widgets() const { return widgets_; }

private:
    void drawCamera(Scene& scene);
    void drawSky(Sky& sky, Assets& assets);
    void drawMaterials(Scene& scene);
    void drawMaterial(Material& material);

    Widgets widgets_;
    size_t tab_ = 0;
    size_t material_ = 0;
};

}  // namespace lucida
