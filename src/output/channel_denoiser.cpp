#include "output/channel_denoiser.h"

#include "output/layer_channels.h"

namespace lucida {
namespace {

using LayerNames = std::array<std::string, 4>;

// Channels that the picture lacks are taken from `fallback`.
Raster<vec4> gathered(const Channels& rows, const LayerNames& names, Region region, vec4 fallback) {
    Raster<vec4> pixels(region.size.x, region.size.y, fallback);
    Raster<float> part(region.size.x, region.size.y);
    for (int c = 0; c < 4; ++c) {
        if (!rows.contains(names[c])) continue;
        copyRegion(rows.at(names[c]), region, part, {0, 0},
                   [](float value) { return value < 1e29F ? value : 0; });  // the sky has no depth
        setChannel(pixels, c, part);
    }
    return pixels;
}

}  // namespace

void ChannelDenoiser::denoise(Channels& rows, const Channels& fewer) {
    constexpr int widest = 4096;
    const LayerNames light{"R", "G", "B", countChannel};
    const ivec2 size = rows.at("R").size();
    Channels result;
    for (const Region piece : piecesOf(size, {widest, size.y})) {
        const int left = std::max(piece.origin.x - margin, 0);
        const Region region{{left, 0}, {std::min(piece.origin.x + widest + margin, size.x) - left, size.y}};
        layers_.restart(region.size);
        layers_.keep(LayerGroup::PathParts, 1);
        layers_.need(Layer::Light).write(gathered(rows, light, region, vec4(0)));
        layers_.need(Layer::Older).write(gathered(fewer, light, region, vec4(0)));
        layers_.need(Layer::Albedo)
            .write(gathered(rows, {"albedo.R", "albedo.G", "albedo.B", rows.contains("albedo.R") ? countChannel : ""},
                            region, {1, 1, 1, 0}));
        layers_.need(Layer::Normal)
            .write(gathered(rows, {"normal.X", "normal.Y", "normal.Z", "Z"}, region, {0, 0, 1, 1}));
        layers_.need(Layer::Emission)
            .write(gathered(rows, {"emission.R", "emission.G", "emission.B"}, region, vec4(0)));
        darkroom_.begin(layers_, scene_, scene_.still.denoiser, region.size != scene_.film.size());
        darkroom_.advance(infinity);
        const Raster<vec4> picture = darkroom_.picture(layers_).read<vec4>();
        for (int c = 0; c < 3; ++c) {
            copyRegion(picture, {piece.origin - region.origin, piece.size},
                       result.try_emplace(light[c], size.x, size.y).first->second, piece.origin,
                       [c](vec4 pixel) { return pixel[c]; });
        }
    }
    for (auto& [name, values] : result) rows[name] = std::move(values);
}

}  // namespace lucida
