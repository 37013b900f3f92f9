#include "io/scene/array_assets.h"

#include <mutex>
#include <sstream>

#include "core/content_hash.h"
#include "core/error.h"
#include "io/image/image_writer.h"
#include "io/scene/builtins.h"

namespace lucida {
namespace {

constexpr std::string_view meshPrefix = "builtin:mesh-";
constexpr std::string_view imagePrefix = "builtin:image-";
constexpr size_t hashDigits = 16;

struct ArrayStore {
    std::mutex mutex;
    std::map<std::string, std::weak_ptr<const void>> assets;
    size_t nextSweep = 0;
};

ArrayStore& arrayStore() {
    static ArrayStore store;
    return store;
}

template <class Asset>
std::pair<std::string, AssetHold> adoptAs(std::string_view prefix, ContentHash hash, Asset asset) {
    const std::string name = fmt::format("{}{:0{}x}", prefix, hash, hashDigits);
    ArrayStore& store = arrayStore();
    const std::scoped_lock lock(store.mutex);
    AssetHold hold = store.assets[name].lock();
    if (!hold) store.assets[name] = hold = std::make_shared<const Asset>(std::move(asset));
    // Only when the table has doubled, so that adding many takes linear time.
    if (store.assets.size() >= store.nextSweep) {
        std::erase_if(store.assets, [](const auto& entry) { return entry.second.expired(); });
        store.nextSweep = 2 * store.assets.size();
    }
    return {name, hold};
}

std::string plyOf(const Model::Piece& piece) {
    const Mesh& mesh = *piece.mesh;
    std::string bytes = fmt::format("ply\nformat binary_little_endian 1.0\nelement vertex {}\n", mesh.positions.size());
    const auto declare = [&](bool isThere, std::initializer_list<std::string_view> names) {
        for (const std::string_view name : names) bytes += isThere ? fmt::format("property float {}\n", name) : "";
    };
    declare(true, {"x", "y", "z"});
    declare(!mesh.normals.empty(), {"nx", "ny", "nz"});
    declare(!mesh.uvs[0].empty(), {"u", "v"});
    declare(!mesh.colors.empty(), {"red", "green", "blue"});
    bytes +=
        fmt::format("element face {}\nproperty list uchar uint vertex_indices\nend_header\n", mesh.triangles.size());
    const auto append = [&](const auto& value) { bytes.append(reinterpret_cast<const char*>(&value), sizeof value); };
    for (size_t i = 0; i < mesh.positions.size(); ++i) {
        append(mesh.positions[i] + vec3(piece.modelFromMesh[3]));
        if (!mesh.normals.empty()) append(mesh.normals[i]);
        if (!mesh.uvs[0].empty()) append(vec2(mesh.uvs[0][i].x, 1 - mesh.uvs[0][i].y));
        if (!mesh.colors.empty()) append(vec3(mesh.colors[i]));
    }
    for (const uvec3 triangle : mesh.triangles) {
        append(std::uint8_t{3});
        append(triangle);
    }
    return bytes;
}

std::string imageFileOf(const TextureImage& image) {
    Band band;
    if (image.isFloat()) {
        for (int c = 0; c < 4; ++c) {
            Raster<float>& channel = band.channels[{"RGBA"[c]}] = Raster<float>(image.size().x, image.size().y);
            std::ranges::transform(std::get<Raster<vec4>>(image.raster).pixels, channel.pixels.begin(),
                                   [&](vec4 pixel) { return pixel[c]; });
        }
    } else {
        band.screen = std::get<ByteImage>(image.raster);
    }
    std::ostringstream bytes;
    imageWriter(image.isFloat() ? ImageFormat::Exr : ImageFormat::Png, bytes, {image.size(), true})->write(band);
    return bytes.str();
}

// A file that is there already has the same content, as its name says.
std::string writeArrays(const std::string& name, const Path& folder) {
    const bool isMesh = name.starts_with(meshPrefix);
    const char* extension = isMesh ? "ply" : arrayImage(name)->isFloat() ? "exr" : "png";
    std::string file = fmt::format("lucida-assets/{}.{}", name.substr(builtinPrefix.size()), extension);
    if (exists(folder / file)) return file;
    std::error_code saidByWriteFile;
    create_directories((folder / file).parent_path(), saidByWriteFile);
    writeFile(folder / file, isMesh ? plyOf(arrayModel(name)->pieces[0]) : imageFileOf(*arrayImage(name)));
    return file;
}

}  // namespace

std::pair<std::string, AssetHold> adoptArrays(Model model) {
    ContentHash hash = hashOf(model.givenTriangles);
    for (const auto& [mesh, modelFromMesh, part] : model.pieces) {
        hash = hashOf(mesh->positions, hashOf(mesh->triangles, hashOf(std::vector{modelFromMesh}, hash)));
        hash = hashOf(mesh->normals, hashOf(mesh->colors, hashOf(mesh->uvs[0], hash)));
    }
    return adoptAs(meshPrefix, hash, std::move(model));
}

std::pair<std::string, AssetHold> adoptArrays(TextureImage image) {
    const ContentHash shape = hashOf(std::vector{image.size().x, image.size().y});
    const ContentHash hash = std::visit([&](const auto& raster) { return hashOf(raster.pixels, shape); }, image.raster);
    return adoptAs(imagePrefix, hash, std::move(image));
}

bool namesArrays(std::string_view name) {
    return name.starts_with(meshPrefix) || name.starts_with(imagePrefix);
}

AssetHold findArrays(const std::string& name) {
    if (!namesArrays(name)) return nullptr;
    ArrayStore& store = arrayStore();
    const std::scoped_lock lock(store.mutex);
    const auto found = store.assets.find(name);
    return found != store.assets.end() ? found->second.lock() : nullptr;
}

std::shared_ptr<const Model> arrayModel(const std::string& name) {
    const AssetHold hold = name.starts_with(meshPrefix) ? findArrays(name) : nullptr;
    if (!hold) throw Error("{}: there is no such mesh from arrays, or it has been freed", name);
    return std::static_pointer_cast<const Model>(hold);
}

std::shared_ptr<const TextureImage> arrayImage(const std::string& name) {
    const AssetHold hold = name.starts_with(imagePrefix) ? findArrays(name) : nullptr;
    if (!hold) throw Error("{}: there is no such image from arrays, or it has been freed", name);
    return std::static_pointer_cast<const TextureImage>(hold);
}

std::string withArraysAsFiles(const std::string& sceneText, const Path& folder) {
    std::string text;
    size_t done = 0;
    for (size_t at = 0; (at = sceneText.find(builtinPrefix, at)) != std::string::npos; ++at) {
        const std::string name = sceneText.substr(at, sceneText.find('"', at) - at);
        if (!findArrays(name)) continue;
        text += sceneText.substr(done, at - done) + writeArrays(name, folder);
        done = at + name.size();
    }
    return text + sceneText.substr(done);
}

}  // namespace lucida
