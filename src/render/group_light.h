#pragma once

#include "gl/dispatch.h"
#include "scene/scene.h"

namespace lucida {

class Layers;

using GroupPixels = std::map<std::string, Raster<vec4>>;  // by the groups' names

// The light of each of a scene's groups, before the mix. See transport/light_groups.glsl.
class GroupLight {
public:
    void restart(const NameList& groups, ivec2 size);
    void addTo(gl::Bindings& bindings) const;
    // Replaces the light of the layers with another mix of the groups.
    void remix(const Mix& mix, Layers& layers);

    GroupPixels read() const;
    void write(const GroupPixels& saved);

private:
    NameList groups_;
    std::optional<gl::Texture> array_;
    std::unique_ptr<gl::Program> remixing_;
};

}  // namespace lucida
