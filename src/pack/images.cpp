#include "pack/images.h"

#include "core/parallel.h"

namespace lucida {
namespace {

// GPUs decode sRGB only from 8-bit textures, so colour images with more bits are stored as linear half floats.
uint atlasFor(const TextureImage& image, bool isColor) {
    if (std::holds_alternative<ByteImage>(image.raster)) return isColor ? gpu::ATLAS_SRGB : gpu::ATLAS_BYTES;
    return image.isFloat() || isColor ? gpu::ATLAS_HALVES : gpu::ATLAS_SHORTS;
}

std::uint64_t bytesOf(const ImageLibrary::Entry& entry) {
    return entry.image->pixelCount() * (entry.atlas < gpu::ATLAS_SHORTS ? 4 : 8);
}

ivec2 footprintOf(const ImageLibrary::Entry* entry) {
    return entry->image->size() + 1;
}

}  // namespace

bool ImageLibrary::update(const std::vector<Material>& materials) {
    Entries entries;
    for (const Material& material : materials) {
        for (const auto& [slot, texture] : material.textures) {
            const bool isColor = holdsColors(slot);
            entries[{texture.image.get(), isColor}] = {texture.image, texture.image, isColor,
                                                       atlasFor(*texture.image, isColor)};
        }
    }
    if (std::ranges::equal(entries, entries_, [](const auto& a, const auto& b) { return a.first == b.first; }))
        return false;
    entries_ = std::move(entries);
    return true;
}

bool ImageLibrary::arrange(Room room) {
    std::vector<Entry*> all;
    std::vector<std::uint64_t> bytes;
    for (auto& [key, entry] : entries_) bytes.push_back(bytesOf(*all.emplace_back(&entry)));
    const std::vector<int> halvings = planHalvings(bytes, room.bytes);
    parallelFor(all.size(), [&](size_t i) {
        Entry& entry = *all[i];
        for (int done = 0; done < halvings[i] || glm::any(glm::greaterThan(footprintOf(&entry), ivec2(room.side)));
             ++done)
            entry.image = std::make_shared<TextureImage>(halved(*entry.image, entry.isColor));
    });
    for (uint atlas = 0; atlas < gpu::ATLAS_COUNT; ++atlas) sizes_[atlas] = shelve(atlas, room);
    return std::ranges::any_of(all, [](const Entry* entry) { return entry->image != entry->source; });
}

// Places the images of one atlas by shelf packing: in rows, the tallest image first. A page is a little larger than the
// largest image, so that it can also hold four images of half that size with their borders, sixteen of a quarter, and
// so on. Returns the atlas's width, height and number of pages.
glm::ivec3 ImageLibrary::shelve(uint atlas, Room room) {
    constexpr int slack = 64;
    std::vector<Entry*> entries;
    ivec2 page(0);
    double area = 0;
    for (auto& [key, entry] : entries_) {
        if (entry.atlas != atlas) continue;
        const ivec2 footprint = footprintOf(entries.emplace_back(&entry));
        page = glm::max(page, footprint);
        area += static_cast<double>(footprint.x) * footprint.y;
    }
    const int leastSide = static_cast<int>(std::sqrt(8 * area / room.pages));
    page = glm::min(glm::max(page + slack, leastSide), room.side);
    std::ranges::stable_sort(entries, std::greater(), [](const Entry* entry) { return footprintOf(entry).y; });

    glm::ivec3 next(0);
    glm::ivec3 size(0);
    int shelfEnd = 0;
    for (Entry* entry : entries) {
        const ivec2 footprint = footprintOf(entry);
        if (next.x + footprint.x > page.x) next = {0, shelfEnd, next.z};
        if (next.y + footprint.y > page.y) next = {0, shelfEnd = 0, next.z + 1};
        entry->corner = next;
        size = glm::max(size, next + glm::ivec3(footprint, 1));
        shelfEnd = std::max(shelfEnd, next.y + footprint.y);
        next.x += footprint.x;
    }
    return size;
}

std::uint64_t ImageLibrary::bytes() const {
    std::uint64_t total = 0;
    for (const auto& [key, entry] : entries_) total += bytesOf(entry);
    return total;
}

Features ImageLibrary::features() const {
    return Features()
        .add(gpu::FEATURE_SHORT_TEXTURES, sizes_[gpu::ATLAS_SHORTS].z > 0)
        .add(gpu::FEATURE_HALF_TEXTURES, sizes_[gpu::ATLAS_HALVES].z > 0);
}

}  // namespace lucida
