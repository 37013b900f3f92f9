#include "io/scene/scene_identity.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <zlib.h>

#include <numeric>
#include <set>

#include "core/text.h"
#include "io/json.h"
#include "io/scene/scene_writer.h"
#include "scene/light_links.h"

namespace lucida {
namespace {

constexpr std::string_view grainFile = "builtin:grain";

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

template <class Value>
uLong checksum(uLong before, const std::vector<Value>& values) {
    const auto* bytes = reinterpret_cast<const Bytef*>(values.data());
    return values.empty() ? before : crc32_z(before, bytes, sizeof(Value) * values.size());
}

Json geometryOf(const Model& model) {
    std::set<const Mesh*> seen;
    std::uint64_t triangles = 0;
    uLong faces = 0;
    std::array<double, 4> sums{};
    for (const auto& [mesh, place, part] : model.pieces) {
        triangles += mesh->triangles.size();
        sums[0] += weightedSum(std::vector{place[0], place[1], place[2], place[3]});
        if (!seen.insert(mesh.get()).second) continue;
        faces = checksum(checksum(faces, mesh->triangles), mesh->materials);
        sums[1] += weightedSum(mesh->positions);
        sums[2] += weightedSum(mesh->normals) + weightedSum(mesh->tangents);
        sums[3] += weightedSum(mesh->colors) + weightedSum(mesh->uvs[0]) + weightedSum(mesh->uvs[1]);
    }
    return {{"triangles", triangles}, {"faces", faces},     {"placement", sums[0]},
            {"positions", sums[1]},   {"normals", sums[2]}, {"colors_and_uvs", sums[3]}};
}

using ImageSums = std::map<const TextureImage*, uLong>;

uLong checksumOf(const TextureImage* image, ImageSums& known) {
    const auto [entry, isNew] = known.try_emplace(image);
    if (isNew) entry->second = std::visit([](const auto& raster) { return checksum(0, raster.pixels); }, image->raster);
    return entry->second;
}

// Calls `visit` with each map and each label.
template <class Visit>
void forEachImage(Scene& scene, const Visit& visit) {
    for (auto& [name, material] : scene.materials)
        std::ranges::for_each(material.maps, visit, &std::pair<const Slot, ImageMap>::second);
    for (Object& object : scene.objects) {
        for (auto& [name, material] : object.overrides)
            std::ranges::for_each(material.maps, visit, &std::pair<const Slot, ImageMap>::second);
        std::ranges::for_each(object.labels, visit);
    }
}

std::string& fileOf(Light& light) {
    return light.type == LightType::Area ? light.map : light.profile;
}

Scene withImagesNamedByContent(Scene scene) {
    ImageSums sums;
    forEachImage(scene, [&](auto& holder) {
        if (holder.image && holder.file != grainFile)
            holder.file = fmt::format("builtin:{:08x}", checksumOf(holder.image.get(), sums));
    });
    for (Light& light : scene.lights) {
        if (light.image) fileOf(light) = fmt::format("builtin:{:08x}", checksumOf(light.image.get(), sums));
    }
    return scene;
}

Json summaryOf(const Model& model) {
    Json summary = geometryOf(model);
    Scene own{.lights = model.lights};
    ImageSums images;
    uLong names = 0;  // in the order that the faces count them
    for (const auto& [name, material] : model.materials) {
        own.materials[name] = material;
        names = checksum(names, std::vector(name.begin(), name.end()));
        Json& textures = summary["textures"].emplace_back(Json::array());
        for (const auto& [slot, t] : material.textures) {
            const double transform = weightedSum(std::vector{t.transform[0], t.transform[1], t.transform[2]});
            textures.push_back(
                {slot, checksumOf(t.image.get(), images), t.uvSet, transform, t.wrapU, t.wrapV, t.nearest});
        }
    }
    Json written = Json::parse(sceneText(own, "/", Names::Lossy));
    if (model.isImported) summary["importers"] = 2;
    summary["material_names"] = names;
    summary["materials"] = written["materials"];
    summary["lights"] = written["lights"];
    return summary;
}

// Machines round sines and powers differently.
bool agree(const Json& a, const Json& b, double slack) {
    if (!a.is_number_float() || !b.is_number_float()) return a == b;
    return std::abs(a.get<double>() - b.get<double>()) <= 1e-7 * std::abs(a.get<double>()) + slack;
}

std::string shown(const Json& value) {
    return value.is_null() ? "not set" : excerpt(value.dump());
}

void compare(const Json& there, const Json& here, const std::string& path, double slack,
             std::vector<std::string>& found) {
    const auto below = [&](const std::string& key) { return path.empty() ? key : path + "." + key; };
    if (there.is_object() && here.is_object()) {
        Json keys = there;
        keys.update(here);
        for (const auto& item : keys.items())
            compare(there.value(item.key(), Json()), here.value(item.key(), Json()), below(item.key()), slack, found);
    } else if (there.is_array() && here.is_array() && there.size() != here.size()) {
        found.push_back(fmt::format("{} has {} items there and {} here", path, there.size(), here.size()));
    } else if (there.is_array() && here.is_array()) {
        for (size_t i = 0; i < there.size(); ++i) compare(there[i], here[i], below(std::to_string(i)), slack, found);
    } else if (!agree(there, here, slack)) {
        found.push_back(fmt::format("{} is {} there and {} here", excerpt(path), shown(there), shown(here)));
    }
}

// The first revision placed things in single precision, cut images to 8 bits, and derived other normals and tangents.
// Returns by how much numbers may differ for that.
double keepWhatRevisionsShare(std::array<Json, 2>& identities) {
    for (Json& identity : identities) {
        if (!identity["objects"].is_array()) identity["objects"] = Json::array();
        identity.erase("revision");
        for (Json& object : identity["objects"]) {
            if (!object.contains("file") || !object["file"].is_object()) continue;
            for (const char* key : {"faces", "placement", "positions", "normals", "colors_and_uvs", "textures"})
                object["file"].erase(key);
        }
    }
    return 1e-6 * glm::length(JsonNode(identities[1])["camera"]["position"].vectorOr(glm::dvec3(0)));
}

// The first importers cut other triangles from the same file, and named and read its materials in other ways. Only the
// places of a model's pieces can tell whether it is the same one.
void keepWhatImportersShare(std::array<Json, 2>& identities) {
    const auto modelOf = [&](size_t side, size_t i) { return JsonNode(identities[side])["objects"].item(i)["file"]; };
    for (size_t i = 0; i < JsonNode(identities[0])["objects"].size(); ++i) {
        const auto isSummary = [&](size_t side) { return modelOf(side, i) && modelOf(side, i).json().is_object(); };
        if (!isSummary(0) || !isSummary(1) || !modelOf(0, i)["importers"] == !modelOf(1, i)["importers"]) continue;
        for (Json& identity : identities) {
            Json& model = identity["objects"][i]["file"];
            model = {{"placement", model["placement"]}};
        }
    }
}

// The library's brushed steel used to have a map of roughness alone, and a colour without a grain.
void dropGrain(Json& newer, Json& older) {
    if (!newer.is_structured() || newer.type() != older.type()) return;
    const Json::json_pointer file("/maps/base_color/file");
    if (newer.contains(file) && newer[file] == grainFile && !older.contains(file) &&
        older.contains(Json::json_pointer("/maps/roughness"))) {
        newer["maps"].erase("base_color");
        newer["base_color"] = older["base_color"];
        return;
    }
    for (size_t i = 0; newer.is_array() && i < std::min(newer.size(), older.size()); ++i) dropGrain(newer[i], older[i]);
    for (const auto& item : newer.items()) {
        if (older.contains(item.key())) dropGrain(item.value(), older[item.key()]);
    }
}

}  // namespace

std::string identityOf(const Scene& scene, double shutter) {
    Scene traced = withImagesNamedByContent(tracedPart(scene));
    traced.film.mix = scene.film.mix;  // which is in the stored light
    Json identity = Json::parse(sceneText(traced, "/", Names::Lossy));
    identity.erase("version");
    identity["revision"] = 2;  // a film's frames are found by a hash of this text, so it must not change lightly
    if (shutter > 0) identity["shutter"] = shutter;
    if (const Image* sky = scene.sky.image.get())
        identity["sky"]["file"] = {{"width", sky->width}, {"pixels", weightedSum(sky->pixels)}};
    std::map<const Model*, size_t> firstUses;
    for (size_t i = 0; i < scene.objects.size(); ++i) {
        if (std::ranges::none_of(scene.lights, isLinked)) identity["objects"][i].erase("name");
        const Model* model = scene.objects[i].model.get();
        if (model == nullptr) continue;
        const size_t first = firstUses.try_emplace(model, i).first->second;
        identity["objects"][i]["file"] =
            first == i ? summaryOf(*model) : Json(fmt::format("that of objects.{}", first));
    }
    return identity.dump();
}

ContentHash fingerprintOf(Scene scene, const Assets& assets) {
    const auto rename = [&](std::string& file, const void* asset) {
        if (const ContentHash hash = assets.sourceHashOf(asset)) file = fmt::format("builtin:{:016x}", hash);
    };
    scene.views.clear();
    scene.looks.clear();
    rename(scene.sky.file, scene.sky.image.get());
    for (Object& object : scene.objects) rename(object.file, object.model.get());
    for (Light& light : scene.lights) rename(fileOf(light), light.image.get());
    forEachImage(scene, [&](auto& holder) { rename(holder.file, holder.image.get()); });
    return hashOf(sceneText(scene, {}, Names::Lossy));
}

std::string differenceBetween(const std::string& there, const std::string& here) {
    constexpr size_t mostShown = 3;
    std::vector<std::string> found;
    std::array both{Json::parse(there), Json::parse(here)};
    const bool oneIsFirst = both[0].contains("revision") != both[1].contains("revision");
    const double slack = oneIsFirst ? keepWhatRevisionsShare(both) : 0;
    keepWhatImportersShare(both);
    dropGrain(both[0], both[1]);
    dropGrain(both[1], both[0]);
    compare(both[0], both[1], "", slack, found);
    if (found.size() > mostShown) {
        found[mostShown] = fmt::format("and {} more", found.size() - mostShown);
        found.resize(mostShown + 1);
    }
    return fmt::format("{}", fmt::join(found, "; "));
}

}  // namespace lucida
