#include "io/image/texture_budget.h"

#include <numeric>

namespace lucida {

size_t TextureBudget::add(std::string_view bytes) {
    bytes_.push_back(decodedBytes(bytes));
    return bytes_.size() - 1;
}

void TextureBudget::plan(Warnings& warnings) {
    const std::uint64_t total = std::reduce(bytes_.begin(), bytes_.end());
    if (total > limits::halvedTextureBytes) {
        throw Error("its {} images would decode to {} MiB, and the limit is {} MiB", bytes_.size(), total >> 20,
                    limits::halvedTextureBytes >> 20);
    }
    if (total > mostBytes_) {
        warnings.push_back(
            fmt::format("its images would decode to {} MiB; the largest were halved to the limit of {} MiB",
                        total >> 20, mostBytes_ >> 20));
    }
    halvings_ = planHalvings(bytes_, mostBytes_);
}

TextureImage TextureBudget::decode(size_t number, std::string_view bytes, bool isColor) const {
    TextureImage image = decodeTexture(bytes);
    for (int i = 0; i < halvings_.at(number); ++i) image = halved(image, isColor);
    return image;
}

}  // namespace lucida
