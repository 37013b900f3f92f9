#pragma once

#include "output/movie.h"
#include "output/sequence.h"
#include "viewer/viewport.h"

namespace lucida {

// The pictures that one press of Start makes, and the film that they may become.
struct Shoot {
    Viewport::Shots shots;
    std::vector<Path> files;  // that it will write or replace
    std::optional<Movie> movie;
    int frames = 0;  // of the film, with those that an earlier shoot has left
};

Shoot stillShoot(const Scene& scene, const StillOptions& options);
// Each look in each view. These two throw what can be found before any rendering.
Shoot shootOfAll(const Scene& scene, const StillOptions& options, Assets& assets);
Shoot filmShoot(const Scene& scene, const StillOptions& options, const SequenceOptions& motion, Assets& assets);

}  // namespace lucida
