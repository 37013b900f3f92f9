#include "render/layers.h"

namespace lucida {

Raster<vec4> without(Raster<vec4> light, const Raster<vec4>& part) {
    for (size_t i = 0; i < light.pixels.size(); ++i)
        light.pixels[i] = glm::max(light.pixels[i] - part.pixels[i % part.pixels.size()], 0.0F);
    return light;
}

std::string layerDefinitions() {
    std::string text;
    for (const Layer layer : allLayers) {
        std::string name(rowOf(layer).name);
        std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::toupper(c); });
        text += fmt::format("const int LAYER_{} = {};\n", name, sliceOf(layer));
    }
    return text;
}

// What the old layers held is stretched to the new size.
void Layers::reallocate(LayerGroup group, int slices) {
    Group made{{GL_TEXTURE_2D_ARRAY, GL_RGBA32F, {size_, slices}}};
    for (int i = 0; i < slices; ++i) {
        gl::Texture& slice = made.slices.emplace_back(made.array.viewOfSlice(i));
        i < slicesKept(group) ? slice.stretchFrom(groups_.at(group).slices[i]) : slice.fill(vec4(0));
    }
    groups_.insert_or_assign(group, std::move(made));
}

void Layers::restart(ivec2 size, int subdivision) {
    subdivision_ = subdivision;
    if (std::exchange(size_, size) != size) {
        for (const auto& entry : groups_) reallocate(entry.first, slicesKept(entry.first));
    }
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_TRUE);
    for (const Layer layer : allLayers) {
        if (rowOf(layer).countsSamples && has(layer)) need(layer).fill(vec4(0));
    }
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
}

void Layers::keep(LayerGroup group, int slices) {
    if (slices == 0) groups_.erase(group);
    if (slices != slicesKept(group)) reallocate(group, slices);
}

gl::Texture& Layers::need(Layer layer) {
    const LayerGroup group = rowOf(layer).group;
    if (!has(layer)) reallocate(group, slicesIn(group));
    return groups_.at(group).slices[sliceOf(layer)];
}

int Layers::slicesKept(LayerGroup group) const {
    return groups_.contains(group) ? static_cast<int>(groups_.at(group).slices.size()) : 0;
}

const gl::Texture& Layers::array(LayerGroup group) const {
    return groups_.at(groups_.contains(group) ? group : LayerGroup::Light).array;
}

Raster<vec4> Layers::laterBounces() const {
    Raster<vec4> rest = (*this)[Layer::Light].read<vec4>();
    for (const Layer part : {Layer::Emission, Layer::Direct, Layer::SecondBounce})
        rest = without(std::move(rest), (*this)[part].read<vec4>());
    return rest;
}

gl::Bindings Layers::forReading() const {
    return gl::Bindings()
        .reads("lightLayer", (*this)[Layer::Light])
        .reads("snapshotLayers", array(LayerGroup::Snapshot))
        .reads("surfaceLayers", array(LayerGroup::Surface))
        .reads("matteLayers", array(LayerGroup::Matte))
        .reads("firstHitLayers", array(LayerGroup::FirstHit));
}

}  // namespace lucida
