#include "io/assets.h"

#include <set>

#include "core/embedded.h"
#include "core/text.h"
#include "io/model_reader.h"
#include "io/sky_reader.h"

namespace lucida {
namespace {

// The embedded files of each built-in below `folder`: one file, or a folder's worth.
std::map<std::string, std::vector<NamedBytes>> builtinsIn(std::string_view folder) {
    std::map<std::string, std::vector<NamedBytes>> builtins;
    for (const auto& [path, bytes] : embeddedAssets()) {
        if (!path.starts_with(folder)) continue;
        const std::string_view name = path.substr(folder.size());
        builtins[fmt::format("{}{}", builtinPrefix, name.substr(0, name.find_first_of("./")))].push_back(
            {std::string(path), bytes});
    }
    return builtins;
}

std::vector<NamedBytes> builtin(std::string_view folder, std::string_view name) {
    const auto builtins = builtinsIn(folder);
    const auto found = builtins.find(std::string(name));
    if (found == builtins.end()) throw Error("there is no such built-in; {}", alternatives(name, keysOf(builtins)));
    return found->second;
}

std::vector<std::string> namesIn(std::string_view folder) {
    std::vector<std::string> names;
    for (const auto& [name, files] : builtinsIn(folder)) names.push_back(name);
    return names;
}

}  // namespace

std::vector<std::string> builtinSkies() {
    return namesIn("skybox/");
}
std::vector<std::string> builtinScenes() {
    return namesIn("scenes/");
}
std::string_view builtinSceneText(std::string_view name) {
    return builtin("scenes/", name).front().bytes;
}

template <class Read>
auto Assets::readNamed(const std::string& file, Read read) {
    Warnings warnings;
    auto asset = within(file, [&] { return read(warnings); });
    std::set<std::string_view> said;
    for (const std::string& warning : warnings) {
        if (said.insert(warning).second) warnings_.push_back(fmt::format("{}: {}", file, warning));
    }
    return asset;
}

std::shared_ptr<const Model> Assets::model(const Object& object) {
    auto& cached = models_[{object.file, object.variant, object.smooth}];
    if (cached) return cached;
    Model model = readNamed(object.file, [&](Warnings& warnings) {
        return readModel(pathFromUtf8(object.file), object.variant, warnings);
    });
    std::map<std::shared_ptr<const Mesh>, std::shared_ptr<const Mesh>> smoothMeshes;
    for (Model::Part& part : model.parts) {
        if (!object.smooth) break;
        auto& smooth = smoothMeshes[part.mesh];
        if (!smooth) smooth = std::make_shared<Mesh>(smoothed(*part.mesh));
        part.mesh = smooth;
    }
    return cached = std::make_shared<Model>(std::move(model));
}

std::shared_ptr<const Image> Assets::sky(const std::string& file) {
    auto& cached = skies_[file];
    if (cached) return cached;
    return cached = std::make_shared<Image>(readNamed(file, [&](Warnings& warnings) {
               return file.starts_with(builtinPrefix) ? decodeSky(builtin("skybox/", file), warnings)
                                                      : readSky(pathFromUtf8(file), warnings);
           }));
}

}  // namespace lucida
