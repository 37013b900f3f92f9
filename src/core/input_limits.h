#pragma once

#include <cstdint>

// What Lucida refuses to go past. docs/formats.md lists the same figures.
namespace lucida::limits {

constexpr std::uint64_t fileBytes = 4ULL << 30;
constexpr std::uint64_t sceneFileBytes = 256ULL << 20;
constexpr std::uint64_t cacheBytes = 2ULL << 30;  // of one kind of entry
constexpr int jsonDepth = 64;
constexpr std::uint64_t imageSide = 65536;
constexpr std::uint64_t imagePixels = 1ULL << 29;
constexpr std::uint64_t textureBytes = 2000ULL << 20;            // decoded; beyond it the largest are halved
constexpr std::uint64_t halvedTextureBytes = 16 * textureBytes;  // before that
constexpr std::uint64_t modelTriangles = 100'000'000;
constexpr std::uint64_t modelVertices = 3 * modelTriangles;
constexpr std::uint64_t concaveCorners = 20'000;  // of one polygon
constexpr std::uint64_t instances = 10'000'000;
constexpr int filmSide = 65536;
constexpr int samples = 1 << 24;        // a float counts exactly this far
constexpr double largestNumber = 1e12;  // in a scene; a product of three still fits in a float
constexpr float coordinate = static_cast<float>(largestNumber);

}  // namespace lucida::limits
