#pragma once

#include "viewer/file_flow.h"
#include "viewer/viewport.h"

namespace lucida {

// The column of controls at the right of the picture. It only edits the scene value.
class Panel {
public:
    Panel(Document& document, FileFlow& files, Widgets& widgets)
        : document_(document), files_(files), widgets_(widgets) {}

    static float width();
    void draw(const Viewport& viewport);

    // Shows the material that was clicked, or ends the selection.
    void select(const std::optional<Pick>& pick);
    std::optional<size_t> selectedObject() const;

private:
    enum Tab : size_t { CameraTab, SkyTab, ObjectsTab, MaterialsTab, RenderTab };

    // A material of the scene, or one of an object's model.
    struct MaterialName {
        std::optional<size_t> object;
        std::string name;

        bool operator==(const MaterialName&) const = default;
    };

    void drawMenus();
    void drawCamera(Scene& scene);
    void drawSky(Sky& sky);
    void drawObjects(Scene& scene);
    void drawObject(Object& object, const Scene& scene);
    void drawMaterials(Scene& scene);
    void drawMaterial(Material& material);

    Document& document_;
    FileFlow& files_;
    Widgets& widgets_;
    size_t tab_ = CameraTab;
    std::optional<size_t> object_;
    MaterialName material_;
};

}  // namespace lucida
