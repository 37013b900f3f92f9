#pragma once

#include "scene/scene.h"

// The renderer keeps the light of each group apart, so that the groups can be mixed again after rendering.
namespace lucida {

constexpr std::string_view skyGroup = "sky";
constexpr std::string_view defaultGroup = "default";  // of all that names none
constexpr size_t mostLightGroups = 16;                // with those two

// The default group, the sky's, and then the others by name. Empty if the scene neither names nor mixes any.
NameList lightGroupsOf(const Scene& scene);
// The place of a group in such a list.
uint placeOfGroup(const NameList& groups, std::string_view name);
// What multiplies each of them.
std::vector<vec3> mixOf(const NameList& groups, const Mix& mix);

}  // namespace lucida
