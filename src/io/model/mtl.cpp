#include "io/model/mtl.h"

#include "core/progress.h"
#include "core/text.h"
#include "io/model/reach.h"
#include "io/words.h"

namespace lucida {

std::map<std::string, MtlEntry> parseMtl(std::string_view text) {
    std::map<std::string, MtlEntry> entries;
    MtlEntry beforeAny;
    MtlEntry* entry = &beforeAny;
    for (Lines lines(text); const auto line = lines.next();) {
        Words words(*line);
        const std::string keyword = lowercase(words.next());
        if (keyword == "newmtl") {
            entry = &(entries[std::string(words.rest())] = {{}, beforeAny.isFromBlender, beforeAny.mapsReplaceColors});
        } else if (keyword == "#" && entry == &beforeAny) {
            beforeAny.isFromBlender |= words.rest().starts_with("Blender");
            for (const char* exporter : {"Blender", "SketchUp", "3ds Max"})
                beforeAny.mapsReplaceColors |= words.rest().find(exporter) != std::string_view::npos;
        } else {
            entry->statements[keyword] = words.rest();
        }
    }
    return entries;
}

bool MtlLibrary::addFile(std::string_view name) {
    const std::optional<Path> path = findCompanion(objPath_.parent_path(), name);
    if (!path) return false;
    checkReach(objPath_, *path, warnings_);
    anyFound_ = true;
    try {
        for (auto& [material, entry] : parseMtl(readFile(*path, limits::sceneFileBytes))) {
            entry.folder = path->parent_path();
            entries_.try_emplace(material, std::move(entry));
        }
    } catch (const Error& error) {
        warnings_.push_back(fmt::format("the material library {}: {}", name, error.what()));
        anyMissing_ = true;
    }
    return true;
}

void MtlLibrary::add(std::string_view names) {
    if (addFile(unquoted(names))) return;
    bool foundAny = false;
    std::vector<std::string_view> missing;
    for (Words words(names); !words.peek().empty() && !words.peek().starts_with('#'); words.next()) {
        if (addFile(unquoted(words.peek()))) {
            foundAny = true;
        } else {
            missing.push_back(words.peek());
        }
    }
    if (!foundAny) missing = {names};
    for (const std::string_view name : missing)
        warnings_.push_back(fmt::format("the material library {} was not found", name));
    anyMissing_ |= !missing.empty();
}

std::vector<std::optional<Material>> MtlLibrary::materials(const std::vector<std::string_view>& names) {
    // A library that was renamed together with its model.
    if (!anyFound_ && !std::ranges::all_of(names, &std::string_view::empty))
        addFile(utf8(objPath_.filename().replace_extension(".mtl")));
    for (const std::string_view name : names) {
        if (const auto found = entries_.find(name); found != entries_.end()) announceTextures(found->second, files_);
    }
    files_.plan();
    std::vector<std::optional<Material>> all(names.size());
    for (size_t i = 0; i < names.size(); ++i) {
        const ProgressStep step(i, names.size());
        all[i] = material(std::string(names[i]));
    }
    return all;
}

std::optional<Material> MtlLibrary::material(const std::string& name) {
    const auto found = entries_.find(name);
    try {
        if (found != entries_.end()) return materialFromMtl(found->second, files_);
        if (!name.empty() && !anyMissing_) throw Error("no library has it");
    } catch (const Error& error) {
        warnings_.push_back(fmt::format("the material \"{}\" is left plain: {}", excerpt(name), error.what()));
    }
    return std::nullopt;
}

}  // namespace lucida
