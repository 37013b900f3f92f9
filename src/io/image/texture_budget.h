#pragma once

#include "io/image/image_reader.h"

namespace lucida {

// What the decoded images of one model may take together. It is planned from their headers, before any is decoded.
class TextureBudget {
public:
    explicit TextureBudget(std::uint64_t mostBytes = limits::textureBytes) : mostBytes_(mostBytes) {}

    // Returns the number by which `decode` knows it.
    size_t add(std::string_view bytes);
    // Warns if some are to be halved. Throws if there are so many that even that would take too long.
    void plan(Warnings& warnings);
    TextureImage decode(size_t number, std::string_view bytes, bool isColor) const;

private:
    std::uint64_t mostBytes_;
    std::vector<std::uint64_t> bytes_;
    std::vector<int> halvings_;
};

}  // namespace lucida
