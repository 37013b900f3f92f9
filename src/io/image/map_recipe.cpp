#include "io/image/map_recipe.h"

namespace lucida {
namespace {

// An image of the same depth as `model`, whose linear texels `texelAt` gives.
template <class TexelAt>
TextureImage imageLike(const TextureImage& model, ivec2 size, bool isColor, const TexelAt& texelAt) {
    TextureImage image = std::visit(
        [&]<class Pixel>(const Raster<Pixel>& /*depth*/) { return TextureImage{Raster<Pixel>(size.x, size.y)}; },
        model.raster);
    for (int y = 0; y < size.y; ++y) {
        for (int x = 0; x < size.x; ++x) image.setLinear(x, y, texelAt(ivec2(x, y)), isColor);
    }
    return image;
}

}  // namespace

TextureImage prepared(const TextureImage& image, const MapRecipe& recipe, bool isColor) {
    const ivec2 rim(recipe.border);
    const ivec2 size = image.size();
    return imageLike(image, size + 2 * rim, isColor, [&](ivec2 place) {
        place -= rim;
        const bool isInside = place == glm::clamp(place, ivec2(0), size - 1);
        vec4 texel = isInside ? image.linearAt(place.x, place.y, recipe.isSrgb.value_or(isColor)) : vec4(0);
        if (recipe.channel) texel = {vec3(texel[*recipe.channel]), isColor ? 1 : texel[*recipe.channel]};
        texel = texel * recipe.scale + recipe.bias;
        return recipe.under ? vec4(glm::mix(*recipe.under, vec3(texel), texel.a), 1) : texel;
    });
}

Mosaic mosaicOf(const std::map<int, const TextureImage*>& tiles, bool isColor) {
    constexpr int longestSide = 16384;  // what OpenGL 4.3 promises
    const auto cellOf = [](int number) { return ivec2((number - 1001) % 10, (number - 1001) / 10); };
    ivec2 low = cellOf(tiles.begin()->first);
    ivec2 high = low;
    const TextureImage* largest = tiles.begin()->second;
    for (const auto& [number, tile] : tiles) {
        low = glm::min(low, cellOf(number));
        high = glm::max(high, cellOf(number));
        if (tile->pixelCount() > largest->pixelCount()) largest = tile;
    }
    const ivec2 cells = high - low + 1;
    const ivec2 cell = glm::min(largest->size(), longestSide / cells);
    std::map<int, TextureImage> reduced;
    std::vector<const TextureImage*> grid(static_cast<size_t>(cells.x) * cells.y);
    for (auto [number, tile] : tiles) {
        while (glm::all(glm::greaterThanEqual(tile->size(), 2 * cell)))
            tile = &(reduced[number] = halved(*tile, isColor));
        grid[(high.y - cellOf(number).y) * cells.x + cellOf(number).x - low.x] = tile;
    }
    TextureImage image = imageLike(*largest, cells * cell, isColor, [&](ivec2 place) {
        const TextureImage* tile = grid[place.y / cell.y * cells.x + place.x / cell.x];
        if (tile == nullptr) return vec4(0);
        const ivec2 texel((vec2(place % cell) + 0.5F) / vec2(cell) * vec2(tile->size()));
        return tile->linearAt(texel.x, texel.y, isColor);
    });
    const vec2 scale = 1.0F / vec2(cells);
    return {std::move(image), {vec3(scale.x, 0, 0), vec3(0, scale.y, 0), vec3(scale * vec2(-low.x, high.y), 1)}};
}

}  // namespace lucida
