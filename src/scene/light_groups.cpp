#include "scene/light_groups.h"

#include <set>

namespace lucida {

NameList lightGroupsOf(const Scene& scene) {
    std::set<std::string_view> named;
    for (const Light& light : scene.lights) named.insert(light.group);
    for (const auto& [name, material] : scene.materials) named.insert(material.group);
    for (const Object& object : scene.objects) {
        for (const auto& [name, material] : object.overrides) named.insert(material.group);
    }
    named.erase("");
    if (named.empty() && !scene.film.mix.contains(std::string(skyGroup)) &&
        !scene.film.mix.contains(std::string(defaultGroup)))
        return {};
    NameList groups{std::string(defaultGroup), std::string(skyGroup)};
    for (const std::string_view name : named) {
        if (name != defaultGroup && name != skyGroup) groups.emplace_back(name);
    }
    return groups;
}

uint placeOfGroup(const NameList& groups, std::string_view name) {
    const auto found = std::ranges::find(groups, name);
    return found == groups.end() ? 0 : static_cast<uint>(found - groups.begin());
}

std::vector<vec3> mixOf(const NameList& groups, const Mix& mix) {
    std::vector<vec3> factors;
    for (const std::string& group : groups) factors.push_back(mix.contains(group) ? vec3(mix.at(group)) : vec3(1));
    return factors;
}

}  // namespace lucida
