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
constexpr std::array<std::string_view, 2> kindNames{"CryptoObject", "CryptoMaterial"};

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

// Joins the pairs of an id and its coverage that have the same id, and puts the largest first. The order of equals does
// not hang on rounding, so that merged parts agree with a whole render.
void rank(std::span<vec2> pairs) {
    for (vec2& pair : pairs) {
        vec2& first = *std::ranges::find(pairs.data(), &pair + 1, pair.x, &vec2::x);
        if (&first != &pair) first.y += std::exchange(pair, vec2(0)).y;
        if (pair.y == 0) pair.x = 0;
    }
    std::ranges::sort(pairs, std::greater(), [](vec2 pair) { return std::pair(std::round(65536 * pair.y), pair.x); });
}

// The even channels hold the ids, and the odd ones their coverage.
std::string channelName(std::string_view kind, size_t channel) {
    return fmt::format("{}{:02}.{}", kind, channel / 4, "RGBA"[channel % 4]);
}

}  // namespace

Cryptomatte::Cryptomatte(const Scene& scene, const Layout& layout)
    : kinds_{{{kindNames[0], Layer::ObjectRanks, ownerNamesOf(scene)},
              {kindNames[1], Layer::MaterialRanks, layout.materialNames}}} {}

// An exponent of all zeros or all ones would make a float that programs do not keep as it is.
std::uint32_t Cryptomatte::idOf(std::string_view name) {
    const std::uint32_t hash = murmurHashOf(name);
    const std::uint32_t exponent = hash >> 23 & 0xFF;
    return exponent == 0 || exponent == 0xFF ? hash ^ 1U << 23 : hash;
}

void Cryptomatte::blend(Channels& mean, const Channels& added, const std::vector<float>& shares) {
    constexpr size_t ranks = 2 * rankLayers;
    for (const std::string_view kind : kindNames) {
        std::vector<std::pair<float*, const float*>> channels;
        for (size_t i = 0; i < 2 * ranks && mean.contains(channelName(kind, i)); ++i)
            channels.emplace_back(mean.at(channelName(kind, i)).pixels.data(),
                                  added.at(channelName(kind, i)).pixels.data());
        for (size_t pixel = 0; channels.size() == 2 * ranks && pixel < shares.size(); ++pixel) {
            std::array<vec2, 2 * ranks> pairs{};
            for (size_t i = 0; i < channels.size(); ++i) {
                const int isCoverage = static_cast<int>(i % 2);
                pairs[i / 2][isCoverage] = channels[i].first[pixel] * (isCoverage != 0 ? 1 - shares[pixel] : 1);
                pairs[ranks + i / 2][isCoverage] = channels[i].second[pixel] * (isCoverage != 0 ? shares[pixel] : 1);
            }
            rank(pairs);
            for (size_t i = 0; i < channels.size(); ++i)
                channels[i].first[pixel] = pairs[i / 2][static_cast<int>(i % 2)];
        }
    }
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
            for (vec2& pair : pairs) pair.x = pair.x > 0 ? ids.at(static_cast<size_t>(pair.x) - 1) : 0;
            rank(pairs);
            for (size_t i = 0; i < rankLayers; ++i) ranks[i].pixels[pixel] = {pairs[2 * i], pairs[2 * i + 1]};
        }
        for (size_t i = 0; i < 4 * rankLayers; ++i)
            take(channelName(kind.name, i), channelOf(ranks[i / 4], static_cast<int>(i % 4)));
    }
}

}  // namespace lucida
