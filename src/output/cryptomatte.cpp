#include "output/cryptomatte.h"

#include <bit>
#include <cstring>
#include <set>

#include "io/json.h"
#include "scene/light_links.h"
#include "scene/names.h"

namespace lucida {
namespace {

constexpr size_t rankLayers = 3;

// The 32-bit MurmurHash3 with a seed of 0 (Appleby 2011).
std::uint32_t murmurHashOf(std::string_view text) {
    std::uint32_t hash = 0;
    for (size_t i = 0; i < text.size(); i += 4) {
        std::uint32_t block = 0;
        std::memcpy(&block, &text[i], std::min<size_t>(4, text.size() - i));
        hash ^= std::rotl(block * 0xCC9E2D51, 15) * 0x1B873593;
        if (i + 4 <= text.size()) hash = std::rotl(hash, 13) * 5 + 0xE6546B64;
    }
    hash ^= static_cast<std::uint32_t>(text.size());
    hash = (hash ^ hash >> 16) * 0x85EBCA6B;
    hash = (hash ^ hash >> 13) * 0xC2B2AE35;
    return hash ^ hash >> 16;
}

// Each owner gets a name of its own.
NameList ownerNamesOf(const Scene& scene) {
    NameList names;
    std::set<std::string> taken;
    const auto add = [&](std::string name) {
        while (!taken.insert(name).second) name += fmt::format(" {}", names.size() + 1);
        names.push_back(name);
    };
    for (const Object& object : scene.objects)
        add(object.name.empty() && !object.model ? std::string(nameOf(object.shape)) : linkNameOf(object));
    for (const Light& light : scene.lights) add(light.name.empty() ? "light" : light.name);
    return names;
}

// Pairs of an id and its coverage, the largest first. Numbers with the same id are joined.
std::array<vec2, 2 * rankLayers> ranked(std::array<vec2, 2 * rankLayers> pairs, const std::vector<float>& ids) {
    for (vec2& pair : pairs) {
        pair.x = pair.x > 0 ? ids.at(static_cast<size_t>(pair.x) - 1) : 0;
        vec2& first = *std::ranges::find(pairs.data(), &pair + 1, pair.x, &vec2::x);
        if (&first != &pair) first.y += std::exchange(pair, vec2(0)).y;
    }
    std::ranges::sort(pairs, std::greater(), &vec2::y);
    return pairs;
}

}  // namespace

Cryptomatte::Cryptomatte(const Scene& scene, const Layout& layout)
    : kinds_{{{"CryptoObject", Layer::ObjectRanks, ownerNamesOf(scene)},
              {"CryptoMaterial", Layer::MaterialRanks, layout.materialNames}}} {}

// An exponent of all zeros or all ones would make a float that programs do not keep as it is.
std::uint32_t Cryptomatte::idOf(std::string_view name) {
    const std::uint32_t hash = murmurHashOf(name);
    const std::uint32_t exponent = hash >> 23 & 0xFF;
    return exponent == 0 || exponent == 0xFF ? hash ^ 1U << 23 : hash;
}

Metadata Cryptomatte::metadata() const {
    Metadata metadata;
    for (const Kind& kind : kinds_) {
        Json manifest = Json::object();
        for (const std::string& name : kind.names) manifest[name] = fmt::format("{:08x}", idOf(name));
        const std::string prefix = fmt::format("cryptomatte/{:07x}/", idOf(kind.name) >> 4);
        metadata[prefix + "name"] = kind.name;
        metadata[prefix + "hash"] = "MurmurHash3_32";
        metadata[prefix + "conversion"] = "uint32_to_float32";
        metadata[prefix + "manifest"] = manifest.dump(-1, ' ', false, Json::error_handler_t::replace);
    }
    return metadata;
}

void Cryptomatte::forEachChannel(
    const Layers& layers, const std::function<void(const std::string& name, const Raster<float>& values)>& take) const {
    for (const Kind& kind : kinds_) {
        std::vector<float> ids(kind.names.size());
        std::ranges::transform(kind.names, ids.begin(),
                               [](const std::string& name) { return std::bit_cast<float>(idOf(name)); });
        std::array<Raster<vec4>, rankLayers> ranks;
        for (size_t i = 0; i < rankLayers; ++i)
            ranks[i] = layers[static_cast<Layer>(static_cast<size_t>(kind.firstLayer) + i)].read<vec4>();
        for (size_t pixel = 0; pixel < ranks[0].pixels.size(); ++pixel) {
            std::array<vec2, 2 * rankLayers> pairs{};
            for (size_t i = 0; i < pairs.size(); ++i) {
                const vec4 both = ranks[i / 2].pixels[pixel];
                pairs[i] = i % 2 == 0 ? vec2(both) : vec2(both.z, both.w);
            }
            pairs = ranked(pairs, ids);
            for (size_t i = 0; i < rankLayers; ++i) ranks[i].pixels[pixel] = {pairs[2 * i], pairs[2 * i + 1]};
        }
        for (size_t i = 0; i < 4 * rankLayers; ++i)
            take(fmt::format("{}{:02}.{}", kind.name, i / 4, "RGBA"[i % 4]),
                 channelOf(ranks[i / 4], static_cast<int>(i % 4)));
    }
}

}  // namespace lucida
