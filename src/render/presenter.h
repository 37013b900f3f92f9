#pragma once

#include "render/layers.h"
#include "scene/scene.h"

namespace lucida {

enum class View { Picture, Albedo, Normals, Depth, Noise, Cost };

// What the window shows in place of the picture or over it.
struct Inspection {
    View view = View::Picture;
    std::optional<size_t> outlined;         // an owner, as in Placement
    uvec2 outlinedParts{0, Model::noPart};  // the range of that owner's parts, counted from 1
    bool composes = false;                  // whether the picture is the bare light, which still needs its matte
    vec2 markedDepths{0};
    float typicalDepth = 1;

    bool operator==(const Inspection&) const = default;
    bool needsIdentity() const {
        return outlined || markedDepths != vec2(0) || view == View::Depth || view == View::Cost;
    }
    bool needsSurfaces() const { return view == View::Albedo || view == View::Normals; }
};

// Turns a Darkroom's picture into screen colours, in the same way for the window and for 8-bit files.
class Presenter {
public:
    // Draws a quad over the current viewport.
    void draw(const gl::Texture& picture, const Film& film, const Layers& layers, const Inspection& inspection);
    ByteImage develop(const gl::Texture& picture, const Film& film);

private:
    void drawWith(std::string_view shader, gl::Bindings bindings, const gl::Texture& picture, const Film& film);

    std::map<std::string_view, gl::Program> programs_;
    gl::VertexArray noAttributes_;
};

}  // namespace lucida
