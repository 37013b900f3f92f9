#include "io/model/gltf/document.h"

#include <charconv>

#include "core/text.h"
#include "io/bytes.h"
#include "io/model/gltf/meshopt.h"
#include "io/model/reach.h"
#include "scene/names.h"

namespace lucida::gltf {
namespace {

constexpr auto knownExtensions =
    spelt("EXT_mesh_gpu_instancing", "EXT_meshopt_compression", "EXT_texture_webp", "KHR_draco_mesh_compression",
          "KHR_lights_punctual", "KHR_materials_anisotropy", "KHR_materials_clearcoat",
          "KHR_materials_diffuse_transmission", "KHR_materials_dispersion", "KHR_materials_emissive_strength",
          "KHR_materials_ior", "KHR_materials_iridescence", "KHR_materials_pbrSpecularGlossiness",
          "KHR_materials_sheen", "KHR_materials_specular", "KHR_materials_transmission", "KHR_materials_unlit",
          "KHR_materials_variants", "KHR_materials_volume", "KHR_mesh_quantization", "KHR_meshopt_compression",
          "KHR_node_visibility", "KHR_texture_basisu", "KHR_texture_transform", "KHR_xmp", "KHR_xmp_json_ld");

struct Chunks {
    std::string_view json;
    std::string_view binary;
};

Chunks splitGlb(std::string_view bytes) {
    constexpr size_t headerBytes = 12;
    constexpr size_t chunkHeaderBytes = 8;
    if (bytes.size() < headerBytes) throw Error("the file is cut short, within its header");
    if (const auto version = loadNumber<std::uint32_t>(&bytes[4]); version != 2)
        throw Error("it is glTF {}; export it as glTF 2.0", version);
    const size_t length = loadNumber<std::uint32_t>(&bytes[8]);
    if (length > bytes.size()) throw Error("the file is cut short: it has {} of its {} bytes", bytes.size(), length);

    Chunks chunks;
    for (size_t at = headerBytes; at + chunkHeaderBytes <= length;) {
        const size_t size = loadNumber<std::uint32_t>(&bytes[at]);
        if (size > bytes.size() - at - chunkHeaderBytes)
            throw Error("the chunk at byte {} runs past the end of the file", at);
        const std::string_view type = bytes.substr(at + 4, 4);
        if (type == "JSON") chunks.json = bytes.substr(at + chunkHeaderBytes, size);
        if (type.starts_with("BIN")) chunks.binary = bytes.substr(at + chunkHeaderBytes, size);
        at += chunkHeaderBytes + size;
    }
    return chunks;
}

std::string decodeBase64(std::string_view text) {
    std::array<int, 256> values{};
    values.fill(-1);
    constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (int i = 0; i < 64; ++i) values[static_cast<unsigned char>(alphabet[i])] = i;
    std::string bytes;
    unsigned bits = 0;
    int count = 0;
    for (const unsigned char c : text) {
        if (c == '=' || c <= ' ') continue;
        if (values[c] < 0) throw Error("its data is not base64");
        bits = bits << 6 | values[c];
        if ((count += 6) >= 8) bytes += static_cast<char>(bits >> (count -= 8));
    }
    return bytes;
}

std::string decodePercents(std::string_view uri) {
    std::string text;
    for (size_t i = 0; i < uri.size(); ++i) {
        unsigned code = 0;
        const bool isEscape = uri[i] == '%' && i + 2 < uri.size() &&
                              std::from_chars(&uri[i + 1], &uri[i + 1] + 2, code, 16).ptr == &uri[i + 1] + 2;
        text += isEscape ? static_cast<char>(code) : uri[i];
        i += isEscape ? 2 : 0;
    }
    return text;
}

void checkSupport(const Document& document, Warnings& warnings) {
    const JsonNode asset = document["asset"];
    if (!asset) throw Error("this is no glTF file: it has no \"asset\"");
    const std::string version =
        asset["version"].json().is_string() ? asset["version"].string() : asset["version"].json().dump();
    if (!version.starts_with('2')) throw Error("it is glTF {}; export it as glTF 2.0", excerpt(version));
    if (const std::string least = asset["minVersion"].stringOr("2.0"); least != "2.0")
        throw Error("it needs glTF {}, and Lucida reads 2.0", excerpt(least));

    const auto isKnown = [](const JsonNode& name) { return std::ranges::count(knownExtensions, name.string()) > 0; };
    for (const JsonNode& name : document["extensionsRequired"].items()) {
        if (!isKnown(name))
            throw Error("it requires the extension {}, which Lucida does not read", excerpt(name.string()));
    }
    for (const JsonNode& name : document["extensionsUsed"].items()) {
        if (!isKnown(name)) warnings.push_back(fmt::format("the extension {} is ignored", excerpt(name.string())));
    }
}

}  // namespace

Document::Document(std::string_view bytes, const Path& path, Warnings& warnings)
    : folder_(path.parent_path()), loadedBytes_(bytes.size()) {
    const Chunks chunks = bytes.starts_with("glTF") ? splitGlb(bytes) : Chunks{bytes};
    json_ = parseJson(chunks.json, RepeatedKeys::KeepLast);
    binaryChunk_ = chunks.binary;
    checkSupport(*this, warnings);
    for (const char* list : {"buffers", "images"}) {
        for (const JsonNode& item : (*this)[list].items()) {
            if (const std::optional<Path> file = locate(item["uri"].stringOr("data:")))
                checkReach(path, *file, warnings);
        }
    }
}

std::optional<Path> Document::locate(const std::string& uri) const {
    if (uri.starts_with("data:")) return std::nullopt;
    // Some exporters do not escape a name that has a percent sign in it.
    const std::optional<Path> path = findCompanion(folder_, decodePercents(uri));
    return path ? path : findCompanion(folder_, uri);
}

std::string Document::fetch(const std::string& uri) const {
    if (uri.starts_with("data:")) return decodeBase64(std::string_view(uri).substr(uri.find(',') + 1));
    const std::optional<Path> path = locate(uri);
    if (!path) throw Error("the file was not found");
    return readFile(*path);
}

std::string_view Document::keep(const JsonNode& owner, std::string bytes) {
    loadedBytes_ += bytes.size();
    if (loadedBytes_ > 2 * limits::fileBytes)
        owner.fail(fmt::format("the buffers come to more than the limit of {} GiB", 2 * limits::fileBytes >> 30));
    return loaded_[&owner.json()] = std::move(bytes);
}

std::string_view Document::slice(const JsonNode& range) {
    const JsonNode buffer = range["buffer"].lookUpIn((*this)["buffers"]);
    std::string_view bytes = binaryChunk_;
    if (const auto known = loaded_.find(&buffer.json()); known != loaded_.end()) {
        bytes = known->second;
    } else if (buffer["uri"]) {
        const std::string& uri = buffer["uri"].string();
        const std::string place = uri.starts_with("data:") ? buffer.path() : buffer.path() + ": " + decodePercents(uri);
        bytes = keep(buffer, within(place, [&] { return fetch(uri); }));
    }
    const size_t offset = range["byteOffset"].integerOr(0);
    const size_t length = range["byteLength"].integer();
    if (offset + length > bytes.size()) {
        const std::string uri = buffer["uri"].stringOr("data:");
        range.fail(fmt::format("it ends at byte {}, but {} has only {}; is it cut short?", offset + length,
                               uri.starts_with("data:") ? buffer.path() : uri, bytes.size()));
    }
    return bytes.substr(offset, length);
}

std::string_view Document::view(const JsonNode& index) {
    const JsonNode view = index.lookUpIn((*this)["bufferViews"]);
    const JsonNode newer = view["extensions"]["KHR_meshopt_compression"];
    const JsonNode meshopt = newer ? newer : view["extensions"]["EXT_meshopt_compression"];
    if (!meshopt) return slice(view);
    const auto known = loaded_.find(&view.json());
    return known != loaded_.end() ? known->second : keep(view, decodeMeshopt(meshopt, slice(meshopt)));
}

}  // namespace lucida::gltf
