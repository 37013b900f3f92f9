#pragma once

#include <map>

#include "gl/texture.h"

namespace lucida {

// The images that a renderer accumulates, each RGBA32F with row 0 at the top. The pass that writes one says what
// its channels are.
enum class Layer {
    Light,  // the mean radiance, and the pixel's number of samples
    Older,  // kernels/remember.comp
    Newer,
    Albedo,  // kernels/surfaces.comp
    Normal,
    Backdrop,  // kernels/matte.comp
    Matte,
    Identity,  // kernels/identity.comp
    Emission,  // the parts of the light that scattered never, once and twice
    Direct,
    SecondBounce,
    Facing,  // the second of kernels/identity.comp, which no shader reads
};

using LayerPixels = std::map<Layer, Raster<vec4>>;

// What is left of the light besides a part of it. The part may be a single pixel, which then stands for all.
Raster<vec4> without(Raster<vec4> light, const Raster<vec4>& part);

class Layers {
public:
    // Only the counts of samples are cleared: the old pictures stay on screen until new samples replace them.
    void restart(ivec2 size);
    // Makes an empty one if there is none.
    gl::Texture& need(Layer layer);
    void drop(Layer layer) { textures_.erase(layer); }

    bool has(Layer layer) const { return textures_.contains(layer); }
    const gl::Texture& operator[](Layer layer) const { return textures_.at(layer); }
    ivec2 size() const { return size_; }
    // For develop/layers.glsl.
    void bind() const;

private:
    ivec2 size_{1};
    std::map<Layer, gl::Texture> textures_;
};

}  // namespace lucida
