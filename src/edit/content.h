#pragma once

#include "scene/product.h"

// Changes to what a scene holds. An `owner` counts through its objects and then its lights, as in Placement.
namespace lucida {

// These put the new thing where the camera looks, at a size that suits the view, and return its owner's number.
size_t addShape(Scene& scene, Shape shape);
size_t addLight(Scene& scene, LightType type);
// A plane under everything.
size_t addGround(Scene& scene, bool catchesShadows);
size_t duplicate(Scene& scene, size_t owner);

void remove(Scene& scene, size_t owner);
void move(Scene& scene, size_t owner, vec3 shift);
bool& hiddenOf(Scene& scene, size_t owner);
std::string labelOf(const Scene& scene, size_t owner);
Extent boundsOf(const Scene& scene, size_t owner);

// Before it is placed. A plane counts as a unit cube.
vec3 sizeInFrame(const Object& object);

inline size_t ownersIn(const Scene& scene) {
    return scene.objects.size() + scene.lights.size();
}

// "stem 1", or the first after it that the map lacks.
template <class Map>
std::string freeName(const Map& map, const std::string& stem) {
    int number = 1;
    while (map.contains(stem + " " + std::to_string(number))) ++number;
    return stem + " " + std::to_string(number);
}

// The scene's saved views and its models' cameras.
std::vector<std::pair<std::string, Camera>> camerasOf(const Scene& scene);

}  // namespace lucida
