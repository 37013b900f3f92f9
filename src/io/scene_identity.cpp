#include "io/scene_identity.h"

#include <fmt/format.h>
#include <zlib.h>

#include <numeric>
#include <set>

#include "core/text.h"
#include "io/json.h"
#include "io/scene_writer.h"

namespace lucida {
namespace {

// Weights that vary with the place, so that a change of order shows too.
template <class Vector>
double weightedSum(const std::vector<Vector>& values) {
    double sum = 0;
    for (size_t i = 0; i < values.size(); ++i) {
        for (int c = 0; c < Vector::length(); ++c) {
            const auto value = static_cast<double>(values[i][c]);
            if (std::isfinite(value))
                sum += std::abs(value + 0.5 * std::abs(value)) * static_cast<double>(1 + (3 * i + c) % 7);
        }
    }
    return sum;
}

Json summaryOf(const Model& model) {
    std::map<const Mesh*, double> meshes;
    std::uint64_t triangles = 0;
    double geometry = 0;
    double placement = 0;
    for (const auto& [mesh, place] : model.parts) {
        const auto [sum, isNew] = meshes.try_emplace(mesh.get(), 0);
        if (isNew) sum->second = weightedSum(mesh->positions) + weightedSum(mesh->colors) + weightedSum(mesh->uvs[0]);
        triangles += mesh->triangles.size();
        geometry += sum->second;
        placement += weightedSum(std::vector{place[0], place[1], place[2], place[3]});
    }
    Scene own{.lights = model.lights};
    std::set<const ByteImage*> images;
    uLong textures = 0;
    for (const auto& [name, material] : model.materials) {
        own.materials[name] = material;
        for (const auto& [slot, texture] : material.textures) {
            const std::vector<glm::u8vec4>& pixels = texture.image->pixels;
            if (images.insert(texture.image.get()).second)
                textures = crc32_z(textures, &pixels[0].r, 4 * pixels.size());
        }
    }
    Json written = Json::parse(sceneText(own, "/", Names::Lossy));
    return {{"triangles", triangles},
            {"geometry", geometry},
            {"placement", placement},
            {"textures", std::to_string(textures)},
            {"materials", written["materials"]},
            {"lights", written["lights"]}};
}

// Machines round sines and powers differently.
bool agree(const Json& a, const Json& b) {
    if (!a.is_number_float() || !b.is_number_float()) return a == b;
    return std::abs(a.get<double>() - b.get<double>()) <= 1e-7 * std::abs(a.get<double>());
}

std::string shown(const Json& value) {
    return value.is_null() ? "not set" : excerpt(value.dump());
}

void compare(const Json& there, const Json& here, const std::string& path, std::vector<std::string>& found) {
    const auto below = [&](const std::string& key) { return path.empty() ? key : path + "." + key; };
    if (there.is_object() && here.is_object()) {
        Json keys = there;
        keys.update(here);
        for (const auto& item : keys.items())
            compare(there.value(item.key(), Json()), here.value(item.key(), Json()), below(item.key()), found);
    } else if (there.is_array() && here.is_array() && there.size() != here.size()) {
        found.push_back(fmt::format("{} has {} items there and {} here", path, there.size(), here.size()));
    } else if (there.is_array() && here.is_array()) {
        for (size_t i = 0; i < there.size(); ++i) compare(there[i], here[i], below(std::to_string(i)), found);
    } else if (!agree(there, here)) {
        found.push_back(fmt::format("{} is {} there and {} here", excerpt(path), shown(there), shown(here)));
    }
}

}  // namespace

std::string identityOf(const Scene& scene) {
    Json identity = Json::parse(sceneText(tracedPart(scene), "/", Names::Lossy));
    identity.erase("version");
    if (const Image* sky = scene.sky.image.get())
        identity["sky"]["file"] = {{"width", sky->width}, {"pixels", weightedSum(sky->pixels)}};
    std::map<const Model*, size_t> firstUses;
    for (size_t i = 0; i < scene.objects.size(); ++i) {
        identity["objects"][i].erase("name");
        const Model* model = scene.objects[i].model.get();
        if (model == nullptr) continue;
        const size_t first = firstUses.try_emplace(model, i).first->second;
        identity["objects"][i]["file"] =
            first == i ? summaryOf(*model) : Json(fmt::format("that of objects.{}", first));
    }
    return identity.dump();
}

std::string differenceBetween(const std::string& there, const std::string& here) {
    constexpr size_t mostShown = 3;
    std::vector<std::string> found;
    compare(Json::parse(there), Json::parse(here), "", found);
    if (found.size() > mostShown) {
        found[mostShown] = fmt::format("and {} more", found.size() - mostShown);
        found.resize(mostShown + 1);
    }
    return fmt::format("{}", fmt::join(found, "; "));
}

}  // namespace lucida
