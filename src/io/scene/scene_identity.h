#pragma once

#include "io/scene/assets.h"

namespace lucida {

// JSON that two scenes share if their samples are of one picture. It sums up what models and skies hold in place of
// naming their files, which lie elsewhere on another machine.
std::string identityOf(const Scene& scene, double shutter = 0);

// A hash of the scene's keys and of the bytes of all its files, which is quick to take for each frame of a sequence. It
// is exact, where the identity above allows for machines that round differently.
ContentHash fingerprintOf(Scene scene, const Assets& assets);

// The first few keys that differ, as in "camera.fov is 35 there and 40 here"; empty if none does.
std::string differenceBetween(const std::string& there, const std::string& here);

}  // namespace lucida
