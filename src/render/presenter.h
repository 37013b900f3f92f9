#pragma once

#include "render/layers.h"
#include "render/overview.h"
#include "scene/scene.h"

namespace lucida {

enum class View { Picture, Albedo, Normals, Depth, Noise, Cost };

// What the window shows in place of the picture or over it.
struct Inspection {
    View view = View::Picture;
    std::optional<size_t> outlined;         // an owner, as in Placement
    uvec2 outlinedParts{0, Model::noPart};  // the range of that owner's parts, counted from 1
    std::vector<bool> alsoOutlined;         // for each of its parts, if more are selected
    bool composes = false;                  // whether the picture is the bare light, which still needs its matte
    vec2 markedDepths{0};
    float typicalDepth = 1;

    bool operator==(const Inspection&) const = default;
    bool needsIdentity() const {
        return outlined || markedDepths != vec2(0) || view == View::Depth || view == View::Cost;
    }
    bool needsSurfaces() const { return view == View::Albedo || view == View::Normals; }
    // Whether the window shows just what an 8-bit file would hold.
    bool isPlain(const Film& film) const {
        return view == View::Picture && !needsIdentity() && !composes && film.background != Background::Transparent;
    }
};

// Turns a Darkroom's picture into screen colours, in the same way for the window and for 8-bit files.
class Presenter {
public:
    // Draws a quad over the current viewport.
    void draw(const gl::Texture& picture, const Film& film, const Layers& layers, const Inspection& inspection);
    // For a `piece` of the film, the overview must have taken the whole of it first, if the display needs one.
    ByteImage develop(const gl::Texture& picture, const Film& film, std::optional<Region> piece = std::nullopt);
    Overview& overview() { return overview_; }

private:
    void drawWith(std::string_view shader, gl::Bindings bindings, const gl::Texture& picture, const Film& film,
                  std::optional<Region> piece = std::nullopt);

    std::map<std::pair<std::string_view, bool>, gl::Program> programs_;  // by their shader, and whether they finish
    Overview overview_;
    gl::VertexArray noAttributes_;
};

}  // namespace lucida
