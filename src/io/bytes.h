#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

namespace lucida {

// The number stored at `at`, which need not be aligned.
template <class T>
T loadNumber(const char* at, std::endian order = std::endian::little) {
    std::array<char, sizeof(T)> bytes{};
    std::memcpy(bytes.data(), at, sizeof(T));
    if (order != std::endian::native) std::ranges::reverse(bytes);
    return std::bit_cast<T>(bytes);
}

enum class NumberType { Int8, Uint8, Int16, Uint16, Int32, Uint32, Float, Double };

constexpr size_t sizeOf(NumberType type) {
    return std::array<size_t, 8>{1, 1, 2, 2, 4, 4, 4, 8}[static_cast<size_t>(type)];
}

// The value that stands for 1 where the type holds a fraction.
constexpr double unitOf(NumberType type) {
    return std::array<double, 8>{127, 255, 32767, 65535, 2147483647, 4294967295, 1, 1}[static_cast<size_t>(type)];
}

inline double loadNumber(const char* at, NumberType type, std::endian order = std::endian::little) {
    switch (type) {
        case NumberType::Int8: return loadNumber<std::int8_t>(at, order);
        case NumberType::Uint8: return loadNumber<std::uint8_t>(at, order);
        case NumberType::Int16: return loadNumber<std::int16_t>(at, order);
        case NumberType::Uint16: return loadNumber<std::uint16_t>(at, order);
        case NumberType::Int32: return loadNumber<std::int32_t>(at, order);
        case NumberType::Uint32: return loadNumber<std::uint32_t>(at, order);
        case NumberType::Float: return loadNumber<float>(at, order);
        case NumberType::Double: break;
    }
    return loadNumber<double>(at, order);
}

}  // namespace lucida
