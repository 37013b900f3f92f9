#pragma once

#include <set>

#include "core/error.h"
#include "core/process.h"

namespace lucida {

// Formats with large libraries are read by helper programs (src/importers), which start only for such a file, and
// whose crash is only an error. Each is run as PROGRAM FORMAT INPUT OUTPUT VARIANT MOST_BYTES MOST_INSTANCES, and
// prints lines of "lucida progress PERCENT", "lucida warning TEXT" and "lucida error TEXT", and "lucida file PATH" for
// each other file or folder that it looks for. It exits with status 3 if
// its library is not installed, with 4 if it ran out of memory, and with 5 if the disk is full.
//
// A model comes back as GLB. What glTF cannot say is in this extension:
// - of a primitive, `corners`: the number that each polygon has, or else `polygons`: an accessor of those numbers;
// - of a mesh that is to be subdivided, a `cage`: accessors of each vertex's point (`points`), and of the corner counts
//   (`polygons`), `indices` and `primitives` of all polygons, where holes have no primitive. Then USD's `scheme`,
//   `boundary` and `linearUvs`, and lists of `creases` [point, point, sharpness] and `corners` [point, sharpness];
// - of a material, `keys` of the scene format's `pbr`, its `formerNames`, and `maps` by its slots. A map is a texture's
//   info with a `matrix` for its UVs, UDIM `tiles`, and the members of a MapRecipe;
// - of a light, `type` and `keys` of the scene format;
// - of the file, a `sky` with the members of a Model::Dome.
constexpr std::string_view importerExtension = "LUCIDA_importer";

struct Importer {
    std::string_view format;
    std::string_view program;  // empty for convert.py
    std::string_view library;  // for the message that it is missing
};

// By its name. Null if Lucida reads it itself, or not at all.
const Importer* importerOf(const Path& model);
constexpr Importer ktxImporter{"ktx", "lucida-ktx", "Basis Universal"};

struct Conversion {
    std::string bytes;  // what the helper has written
    Warnings warnings;
    std::set<Path> otherFiles;
};

// Throws as soon as the helper names a file that checkReach refuses.
Conversion runImporter(const Importer& importer, const Path& input, const std::string& variant);

// Says why a helper has failed. `reported` is its own error, and `lastLine` the last of whatever else it printed.
Error importerFailure(const Importer& importer, ProgramEnd end, std::string_view reported, std::string_view lastLine);

// Where scripts/add_importers has put them, or is to.
Path importersFolder();
// scripts/run leaves a program `setup` in that folder, which fetches a format's library when a file first needs it.
// Returns whether there is one, and throws if it fails.
bool setUpImporter(std::string_view format);
Error missingImporter(std::string_view library);

}  // namespace lucida
