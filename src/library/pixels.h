#pragma once

#include <cstring>

#include "core/image.h"
#include "lucida/lucida.h"

// From the renderer's types to the plain numbers of the installed header.
namespace lucida {

template <class Channel, class Pixel>
Pixels<Channel> pixelsOf(const Raster<Pixel>& raster) {
    Pixels<Channel> result{raster.width, raster.height, std::vector<Channel>(4 * raster.pixels.size())};
    std::memcpy(result.rgba.data(), raster.pixels.data(), raster.pixels.size() * sizeof(Pixel));
    return result;
}

template <class Number, class Vector>
void appendTo(std::vector<Number>& numbers, const Vector& vector) {
    for (int i = 0; i < Vector::length(); ++i) numbers.push_back(static_cast<Number>(vector[i]));
}

}  // namespace lucida
