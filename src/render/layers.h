#pragma once

#include <map>

#include "gl/dispatch.h"
#include "render/group_light.h"
#include "render/layer_table.h"

namespace lucida {

using LayerPixels = std::map<Layer, Raster<vec4>>;

// What is left of the light besides a part of it. The part may be a single pixel, which then stands for all.
Raster<vec4> without(Raster<vec4> light, const Raster<vec4>& part);

// The images of layer_table.h on the device, each RGBA32F with row 0 at the top. A group is allocated only when it is
// needed.
class Layers {
public:
    // Clears only the counts of samples, so that the old picture stays on screen until new samples replace it.
    // A `size` counts subpixels, of which a pixel has `subdivision` along each side.
    void restart(ivec2 size, int subdivision = 1);
    // Keeps this many of a group's layers, from its first on. Those that are new are empty.
    void keep(LayerGroup group, int slices);
    // Allocates the layer's whole group if the layer is not there.
    gl::Texture& need(Layer layer);

    bool has(Layer layer) const { return sliceOf(layer) < slicesKept(rowOf(layer).group); }
    int slicesKept(LayerGroup group) const;
    const gl::Texture& operator[](Layer layer) const {
        return groups_.at(rowOf(layer).group).slices.at(sliceOf(layer));
    }
    // For a group that is not allocated, this is a stand-in that must not be used. Binding nothing instead would make
    // llvmpipe compile the shader again.
    const gl::Texture& array(LayerGroup group) const;
    ivec2 size() const { return size_; }
    int subdivision() const { return subdivision_; }

    // The light that scattered three times or more, which is what the other parts leave.
    Raster<vec4> laterBounces() const;
    // All that develop/layers.glsl reads.
    gl::Bindings forReading() const;

    GroupLight byGroup;

private:
    struct Group {
        gl::Texture array;
        std::vector<gl::Texture> slices;  // views of the array
    };

    void reallocate(LayerGroup group, int slices);

    ivec2 size_{1};
    int subdivision_ = 1;
    std::map<LayerGroup, Group> groups_;
};

}  // namespace lucida
