#include "output/layer_channels.h"
#include "scene/names.h"

namespace lucida {

void forEachChannel(const gl::Texture& picture, const Layers& layers, ChannelChoice choice, const Film& film,
                    const std::function<void(const std::string& name, const Raster<float>& values)>& take) {
    const auto takeAll = [&](const Raster<vec4>& pixels, const auto& names) {
        for (int c = 0; c < std::ssize(names); ++c) {
            if (!names[c].empty()) take(std::string(names[c]), channelOf(pixels, c));
        }
    };
    takeAll(picture.read<vec4>(), pictureChannels(film));
    if (choice.alpha && film.background != Background::Transparent) take("A", {picture.size().x, picture.size().y, 1});
    if (choice.counts) take(countChannel, channelOf(layers[Layer::Light].read<vec4>(), 3));
    if (!choice.layers) return;
    for (const Layer layer : allLayers) {
        if (isInFiles(layer) && layers.has(layer)) takeAll(layers[layer].read<vec4>(), rowOf(layer).fileChannels);
    }
    for (const auto& [group, pixels] : layers.byGroup.read()) {
        const std::string prefix = "light_" + group;
        takeAll(pixels, std::array{prefix + ".R", prefix + ".G", prefix + ".B"});
    }
    takeAll(layers.laterBounces(), spelt("bounce3plus.R", "bounce3plus.G", "bounce3plus.B"));
}

bool isUnfiltered(std::string_view channel) {
    return std::ranges::any_of(layerTable, [&](const LayerRow& row) {
        return row.group == LayerGroup::FirstHit && std::ranges::count(row.fileChannels, channel) > 0;
    });
}

}  // namespace lucida
