#include "scene/light_links.h"

#include "core/error.h"
#include "scene/parts.h"

namespace lucida {
namespace {

// The range of unlitMasksOf's entries that a link names in this object.
std::pair<size_t, size_t> entriesNamed(std::string_view link, const Object& object) {
    const std::string name = linkNameOf(object);
    if (link == name) return {0, 1 + (object.model ? object.model->parts.size() : 0)};
    if (!object.model || !link.starts_with(name + "/")) return {};
    try {
        const uint part = findPart(*object.model, link.substr(name.size() + 1));
        return {1 + part, 1 + object.model->parts[part].end};
    } catch (const Error&) {
        return {};
    }
}

NameList linksOf(const Light& light) {
    NameList links = light.only;
    links.insert(links.end(), light.except.begin(), light.except.end());
    return links;
}

}  // namespace

std::string linkNameOf(const Object& object) {
    return object.name.empty() ? object.file.substr(object.file.rfind('/') + 1) : object.name;
}

std::vector<uint> unlitMasksOf(const Scene& scene, const Object& object) {
    std::vector<uint> masks(1 + (object.model ? object.model->parts.size() : 0));
    uint bit = 1;
    for (const Light& light : scene.lights) {
        if (!isLinked(light)) continue;
        const auto mark = [&](std::pair<size_t, size_t> entries, bool isLit) {
            for (size_t i = entries.first; i < entries.second; ++i) masks[i] = isLit ? masks[i] & ~bit : masks[i] | bit;
        };
        mark({0, masks.size()}, light.only.empty());
        for (const std::string& link : light.only) mark(entriesNamed(link, object), true);
        for (const std::string& link : light.except) mark(entriesNamed(link, object), false);
        bit <<= 1;
    }
    return masks;
}

bool hasLinkedParts(const Scene& scene, const Object& object) {
    return std::ranges::any_of(scene.lights, [&](const Light& light) {
        return std::ranges::any_of(linksOf(light),
                                   [&](const std::string& link) { return entriesNamed(link, object).first > 0; });
    });
}

NameList brokenLinksOf(const Scene& scene, const Light& light) {
    NameList links = linksOf(light);
    std::erase_if(links, [&](const std::string& link) {
        return std::ranges::any_of(scene.objects,
                                   [&](const Object& object) { return entriesNamed(link, object).second > 0; });
    });
    return links;
}

}  // namespace lucida
