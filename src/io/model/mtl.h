#pragma once

#include "io/image/image_reader.h"
#include "scene/material.h"

namespace lucida {

// One material of an MTL file as it is written: what follows each keyword, the keywords in lower case.
struct MtlEntry {
    std::map<std::string, std::string> statements;
    bool isFromBlender = false;
    bool mapsReplaceColors = false;  // by the habit of its exporter
};

std::map<std::string, MtlEntry> parseMtl(std::string_view text);

Material materialFromMtl(const MtlEntry& entry, TextureFiles& files);

// The materials that an OBJ file can use. What is missing or unreadable is a warning.
class MaterialLibrary {
public:
    MaterialLibrary(Path objPath, Warnings& warnings) : objPath_(std::move(objPath)), warnings_(warnings) {}

    // `names` is what follows `mtllib`: one name, which may have blanks in it, or several.
    void add(std::string_view names);
    std::optional<Material> material(const std::string& name);

private:
    bool addFile(std::string_view name);

    Path objPath_;
    Warnings& warnings_;
    std::map<std::string, std::pair<MtlEntry, TextureFiles*>> entries_;
    std::map<Path, TextureFiles> files_;  // by the folder of their library
    bool anyMissing_ = false;
};

}  // namespace lucida
