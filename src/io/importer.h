#pragma once

#include "core/error.h"
#include "core/process.h"

namespace lucida {

// Formats with large libraries are read by helper programs (src/importers), which start only for such a file, and
// whose crash is only an error. Each is run as PROGRAM FORMAT INPUT OUTPUT VARIANT MOST_BYTES MOST_INSTANCES, and
// prints lines of "lucida progress PERCENT", "lucida warning TEXT" and "lucida error TEXT". It exits with status 3 if
// its library is not installed, with 4 if it ran out of memory, and with 5 if the disk is full.
//
// A model comes back as GLB. What glTF cannot say is in this extension:
// - of a primitive, `polygons`: an accessor of the number of corners that each has;
// - of a material, `keys` of the scene format's `pbr`, and `maps` by its slots. A map is a texture's info with a
// `matrix`
//   for its UVs; one of a single number also has the `channel` to read, and the `range` that this stands for;
// - of a light, `type` and `keys` of the scene format.
constexpr std::string_view importerExtension = "LUCIDA_importer";

struct Importer {
    std::string_view format;
    std::string_view program;  // empty for convert.py
    std::string_view library;  // for the message that it is missing
};

// By its name. Null if Lucida reads it itself, or not at all.
const Importer* importerOf(const Path& model);
constexpr Importer ktxImporter{"ktx", "lucida-ktx", "Basis Universal"};

// Returns what the helper has written.
std::string runImporter(const Importer& importer, const Path& input, const std::string& variant, Warnings& warnings);

// Says why a helper has failed. `reported` is its own error, and `lastLine` the last of whatever else it printed.
Error importerFailure(const Importer& importer, ProgramEnd end, std::string_view reported, std::string_view lastLine);

// Where scripts/add_importers has put them, or is to.
Path importersFolder();
Error missingImporter(std::string_view library);

}  // namespace lucida
