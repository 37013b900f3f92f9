#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace lucida {

// The XXH3 hash of some bytes. It is the same on every machine and in every release, so it may be stored.
using ContentHash = std::uint64_t;

// Pass the hash of earlier bytes as `before` to hash several pieces together.
ContentHash hashOf(std::string_view bytes, ContentHash before = 0);

template <class Value>
ContentHash hashOf(const std::vector<Value>& values, ContentHash before = 0) {
    return hashOf({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value)}, before);
}

}  // namespace lucida
