#include "viewer/material_library.h"

#include "core/embedded.h"
#include "core/user_folders.h"
#include "io/image/image_reader.h"
#include "io/scene/picture_notes.h"
#include "io/scene/scene_reader.h"

#include <algorithm>
#include <set>

namespace lucida {
namespace {

Path libraryFolder() {
    return pathOf(UserFolder::Settings) / "materials";
}

std::shared_ptr<const TextureImage> thumbnailOf(std::string_view bytes) {
    return std::make_shared<TextureImage>(decodeTexture(bytes));
}

}  // namespace

void MaterialLibrary::readOwn(const Path& file) {
    const std::optional<std::string> text = sceneInPicture(file);
    if (!text) throw Error("it carries no material");
    const Json scene = parseJson(*text, RepeatedKeys::Refuse);
    entries_.push_back({"Yours", utf8(file.stem()),
                        readMaterial(JsonNode(scene)["materials"]["swatch"], {}, folderOf(file)),
                        thumbnailOf(readFile(file)), file});
}

const std::vector<MaterialLibrary::Entry>& MaterialLibrary::entries(Warnings& warnings) {
    if (!entries_.empty()) return entries_;
    const auto attempt = [&](const auto& work) {
        try {
            work();
        } catch (const std::runtime_error& error) {
            warnings.emplace_back(error.what());
        }
    };
    std::set<Path> files;
    attempt([&] {
        if (exists(libraryFolder())) files.insert(std::filesystem::directory_iterator(libraryFolder()), {});
    });
    for (const Path& file : files) {
        if (extensionOf(file) == ".png") attempt([&] { within(utf8(file), [&] { readOwn(file); }); });
    }
    for (const auto& [group, name, material] : presets()) {
        std::string file = "thumbnails/" + name + ".jpg";
        std::ranges::replace(file, ' ', '-');
        entries_.push_back({group, name, material, thumbnailOf(embeddedAssets().at(file))});
    }
    return entries_;
}

Shot MaterialLibrary::swatchOf(const std::string& name, const Material& material, Assets& assets) {
    Scene scene = parseScene(embeddedAssets().at("swatch.json"), ".", assets);
    scene.materials.at("swatch") = material;
    scene.materials.at("swatch").textures.clear();
    std::filesystem::create_directories(libraryFolder());
    Path file = libraryFolder() / pathFromUtf8(withShotName("{material}.png", "material", name, false));
    for (int number = 2; exists(file); ++number)
        file.replace_filename(
            pathFromUtf8(withShotName("{material}.png", "material", fmt::format("{} {}", name, number), false)));
    return shotOf(scene, {.outputs = {file}}, assets);
}

}  // namespace lucida
