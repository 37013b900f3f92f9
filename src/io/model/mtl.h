#pragma once

#include "io/model/texture_files.h"
#include "scene/material.h"

namespace lucida {

// One material of an MTL file as it is written: what follows each keyword, the keywords in lower case.
struct MtlEntry {
    std::map<std::string, std::string> statements;
    bool isFromBlender = false;
    bool mapsReplaceColors = false;  // by the habit of its exporter
    Path folder;                     // of its library
};

std::map<std::string, MtlEntry> parseMtl(std::string_view text);

void announceTextures(const MtlEntry& entry, TextureFiles& files);
Material materialFromMtl(const MtlEntry& entry, TextureFiles& files);

// The materials that an OBJ file can use. What is missing or unreadable is a warning.
class MtlLibrary {
public:
    MtlLibrary(Path objPath, Warnings& warnings)
        : objPath_(std::move(objPath)), warnings_(warnings), files_(objPath_, warnings) {}

    // `names` is what follows `mtllib`: one name, which may have blanks in it, or several.
    void add(std::string_view names);
    // Those of all the names at once, so that their images share one budget.
    std::vector<std::optional<Material>> materials(const std::vector<std::string_view>& names);

private:
    std::optional<Material> material(const std::string& name);
    bool addFile(std::string_view name);

    Path objPath_;
    Warnings& warnings_;
    std::map<std::string, MtlEntry, std::less<>> entries_;
    TextureFiles files_;
    bool anyFound_ = false;
    bool anyMissing_ = false;
};

}  // namespace lucida
