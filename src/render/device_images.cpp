#include "render/device_images.h"

#include "core/input_limits.h"

namespace lucida {
namespace {

constexpr std::array<GLenum, gpu::ATLAS_COUNT> atlasFormats{GL_SRGB8_ALPHA8, GL_RGBA8, GL_RGBA16, GL_RGBA16F};

// The image's first column and row are written once more after its last, so that bilinear filtering can wrap around.
template <class Pixel>
void place(const Raster<Pixel>& image, gl::Texture& atlas, glm::ivec3 corner) {
    atlas.write(image, corner);
    for (const ivec2 copy : {ivec2(1, 0), ivec2(0, 1), ivec2(1, 1)}) {
        const ivec2 size = glm::mix(image.size(), ivec2(1), glm::bvec2(copy));
        Raster<Pixel> border(size.x, size.y);
        copyRegion(image, {{0, 0}, size}, border, {0, 0});
        atlas.write(border, corner + glm::ivec3(copy * image.size(), 0));
    }
}

Raster<vec4> withinHalves(const TextureImage& image, bool isColor) {
    constexpr float largestHalf = 65504;
    Raster<vec4> linear(image.size().x, image.size().y);
    for (int y = 0; y < linear.height; ++y) {
        for (int x = 0; x < linear.width; ++x) linear.at(x, y) = glm::min(image.linearAt(x, y, isColor), largestHalf);
    }
    return linear;
}

}  // namespace

// No query tells how large a texture a driver will allocate, so a refusal is answered with a smaller one.
bool DeviceImages::update(const std::vector<Material>& materials, const gl::Device& device, Warnings& warnings) {
    constexpr std::uint64_t leastBytes = 1 << 20;
    if (!library_.update(materials)) return false;
    const std::uint64_t wanted = library_.bytes();
    for (std::uint64_t bytes = limits::textureBytes;; bytes = library_.bytes() / 2) {
        const bool isReduced = library_.arrange({bytes, device.textureSide, device.textureLayers});
        try {
            upload();
        } catch (const gl::OutOfDeviceMemory&) {
            if (library_.bytes() < leastBytes) throw;
            continue;
        }
        if (isReduced) {
            warnings.push_back(
                fmt::format("the largest textures were reduced to fit the device, from {} to {} MiB in all",
                            wanted >> 20, library_.bytes() >> 20));
        }
        return true;
    }
}

void DeviceImages::upload() {
    atlases_ = {};
    for (uint atlas = 0; atlas < gpu::ATLAS_COUNT; ++atlas) {
        const glm::ivec3 size = library_.sizeOf(atlas);
        if (size.z > 0) atlases_[atlas].emplace(GL_TEXTURE_2D_ARRAY, atlasFormats[atlas], size);
    }
    for (const auto& [key, each] : library_.entries()) {
        const ImageLibrary::Entry& entry = each;
        const auto put = [&](const auto& raster) { place(raster, *atlases_[entry.atlas], entry.corner); };
        if (entry.atlas == gpu::ATLAS_HALVES) {
            put(withinHalves(*entry.image, entry.isColor));
        } else {
            std::visit(put, entry.image->raster);
        }
    }
    gl::checkErrors("uploading the textures");
}

void DeviceImages::addTo(gl::Bindings& bindings) const {
    constexpr std::array<std::string_view, gpu::ATLAS_COUNT> names{"atlases[0]", "atlases[1]", "atlases[2]",
                                                                   "atlases[3]"};
    for (uint atlas = 0; atlas < gpu::ATLAS_COUNT; ++atlas) {
        if (atlases_[atlas]) bindings.reads(names[atlas], *atlases_[atlas]);
    }
}

}  // namespace lucida
