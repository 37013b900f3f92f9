#include "io/scene/builtins.h"

#include "core/embedded.h"
#include "core/text.h"
#include "generate/patterns.h"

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
    const auto found =
        builtins.find(std::string(builtinPrefix) += lowercase(trimmed(name.substr(builtinPrefix.size()))));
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
std::string_view builtinModelText(std::string_view name) {
    return builtin("models/", name).front().bytes;
}
std::vector<NamedBytes> builtinSkyFiles(std::string_view name) {
    return builtin("skybox/", name);
}

ByteImage builtinPattern(std::string_view file) {
    const std::string name = lowercase(trimmed(file.substr(builtinPrefix.size())));
    const std::vector<std::string_view> known = patternNames();
    if (std::ranges::count(known, name) == 0) throw Error("there is no such built-in; {}", alternatives(name, known));
    return makePattern(name);
}

}  // namespace lucida
