#pragma once

#include "scene/scene.h"

// A light with `only` or `except` lights just some of the objects and their parts.
namespace lucida {

constexpr size_t mostLinkedLights = 32;

inline bool isLinked(const Light& light) {
    return !light.only.empty() || !light.except.empty();
}

// What links call an object: its name, or else that of its file.
std::string linkNameOf(const Object& object);
// Bit i is set if the scene's linked light number i leaves it dark. The first entry is for the object itself, and the
// others follow its model's parts.
std::vector<uint> unlitMasksOf(const Scene& scene, const Object& object);
// Whether some light names a part of it.
bool hasLinkedParts(const Scene& scene, const Object& object);
// The entries of `only` and `except` that name nothing in the scene.
NameList brokenLinksOf(const Scene& scene, const Light& light);

}  // namespace lucida
