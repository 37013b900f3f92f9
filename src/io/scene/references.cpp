#include "io/scene/references.h"

#include "io/scene/builtins.h"
#include "io/scene/edit.h"

namespace lucida {

void changePaths(Json& value, KeyPath key, const std::function<std::string(const std::string&)>& change) {
    if (value.is_structured()) {
        const bool isLook = key.size() == 2 && key[0] == "looks";
        key.names.emplace_back();
        for (const auto& item : value.items()) {
            key.names.back() = item.key();
            changePaths(item.value(), isLook ? KeyPath::parse(item.key()) : key, change);
        }
    } else if (value.is_string() && namesFile(key)) {
        const std::string file = value;
        if (!file.empty() && !file.starts_with(builtinPrefix)) value = change(file);
    }
}

std::optional<std::string> findReference(const std::string& name, const Path& folder) {
    const std::optional<Path> found = findFile(folder, name);
    if (!found) return std::nullopt;
    // The file itself may be a link: what lies beside the link is what a model refers to.
    return utf8((std::filesystem::weakly_canonical(found->parent_path()) / found->filename()).lexically_normal());
}

std::string resolveFile(const JsonNode& reference, const Path& folder) {
    const std::string& name = reference.string();
    if (name.starts_with(builtinPrefix)) return name;
    if (name.empty()) reference.expected("the path of a file");
    if (const std::optional<std::string> found = findReference(name, folder)) return *found;
    reference.fail(fmt::format("{} does not exist", utf8((folder / pathFromUtf8(name)).lexically_normal())));
}

std::string referenceTo(const std::string& file, const Path& folder) {
    return file.starts_with(builtinPrefix) ? file : utf8(pathFromUtf8(file).lexically_proximate(folder));
}

}  // namespace lucida
