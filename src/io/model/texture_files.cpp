#include "io/model/texture_files.h"

#include "io/model/reach.h"

namespace lucida {

void TextureFiles::announce(const Path& folder, std::string_view reference) {
    const std::optional<Path> path = findCompanion(folder, reference);
    if (!path || entries_.contains(path->lexically_normal())) return;
    checkReach(model_, *path, warnings_);
    std::string bytes;
    try {
        bytes = readFile(*path);
    } catch (const Error&) {  // `load` will say so
        bytes.clear();
    }
    entries_[path->lexically_normal()].number = budget_.add(bytes);
}

TextureFiles::Shared TextureFiles::load(const Path& folder, std::string_view reference, bool isColor) {
    const std::optional<Path> path = findCompanion(folder, reference);
    try {
        if (!path || !entries_.contains(path->lexically_normal())) throw Error("it was not found");
        Entry& entry = entries_.at(path->lexically_normal());
        if (!entry.image)
            entry.image = std::make_shared<TextureImage>(budget_.decode(entry.number, readFile(*path), isColor));
        return entry.image;
    } catch (const Error& error) {
        warnings_.push_back(fmt::format("the texture {} is left out: {}", reference, error.what()));
        return nullptr;
    }
}

TextureFiles::Shared TextureFiles::derived(const Shared& source, Filter filter) {
    Shared& result = derived_[filter][source];
    if (!result) result = std::make_shared<TextureImage>(filter(*source));
    return result;
}

}  // namespace lucida
