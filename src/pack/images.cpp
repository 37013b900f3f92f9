#include "pack/images.h"

namespace lucida {
namespace {

ByteImage halved(const ByteImage& image) {
    ByteImage half((image.width + 1) / 2, (image.height + 1) / 2);
    for (int y = 0; y < half.height; ++y) {
        for (int x = 0; x < half.width; ++x) {
            uvec4 sum(2);
            for (int i = 0; i < 4; ++i)
                sum += image.at(std::min(2 * x + i % 2, image.width - 1), std::min(2 * y + i / 2, image.height - 1));
            half.at(x, y) = sum / 4U;
        }
    }
    return half;
}

}  // namespace

bool ImageLibrary::update(const std::vector<Material>& materials, size_t mostPixels, Warnings& warnings) {
    std::map<const ByteImage*, Entry> entries;
    size_t total = 0;
    for (const Material& material : materials) {
        for (const auto& [slot, texture] : material.textures) {
            if (entries.try_emplace(texture.image.get(), Entry{texture.image, texture.image}).second)
                total += texture.image->pixels.size();
        }
    }
    if (std::ranges::equal(entries, entries_, [](const auto& a, const auto& b) { return a.first == b.first; }))
        return false;

    if (total > mostPixels) {
        warnings.push_back(fmt::format("the textures have {} pixels and this device holds {}; the largest were reduced",
                                       total, mostPixels));
    }
    while (total > std::max(mostPixels, entries.size())) {
        Entry& largest = std::ranges::max_element(entries, {}, [](const auto& entry) {
                             return entry.second.image->pixels.size();
                         })->second;
        total -= largest.image->pixels.size();
        largest.image = std::make_shared<ByteImage>(halved(*largest.image));
        total += largest.image->pixels.size();
    }
    pixels_ = 0;
    for (auto& [source, entry] : entries) {
        entry.firstPixel = pixels_;
        pixels_ += entry.image->pixels.size();
    }
    entries_ = std::move(entries);
    return true;
}

}  // namespace lucida
