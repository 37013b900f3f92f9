#include "io/model/conversion_cache.h"

#include "core/cache.h"
#include "core/embedded.h"
#include "core/files_read.h"
#include "io/json.h"
#include "io/model/reach.h"

namespace lucida {
namespace {

constexpr std::string_view cacheKind = "models";

// A folder is known by the names in it, and what is missing by 0.
ContentHash stateOf(const Path& path) {
    std::error_code error;
    if (std::filesystem::is_regular_file(path, error)) return hashOf(readFile(path));
    ContentHash names = 0;
    for (const auto& entry : std::filesystem::directory_iterator(path, error))
        names += hashOf(utf8(entry.path().filename()));
    return names;
}

std::string keyOf(const Path& model, const std::string& variant) {
    ContentHash importers = 0;
    for (const auto& [name, text] : embeddedImporters()) importers = hashOf(text, importers);
    return fmt::format("{:x} {:x} {} {}", importers, hashOf(readFile(model)), extensionOf(model), variant);
}

// An entry is the GLB followed by a line of JSON, so that the GLB need not be moved.
std::optional<Conversion> recall(const std::string& key, const Path& model) {
    std::optional<std::string> entry = cache::read(cacheKind, key);
    const size_t end = entry ? entry->rfind('\n') : std::string::npos;
    if (end == std::string::npos) return std::nullopt;
    const Json notes = Json::parse(entry->substr(end), nullptr, false);
    entry->resize(end);
    if (!notes.is_object() || notes.value("hash", ContentHash()) != hashOf(*entry)) return std::nullopt;
    Conversion conversion{std::move(*entry), notes.value("warnings", Warnings())};
    const Path folder = absolute(model).parent_path();
    // What names files by their whole paths holds only for a model in the same place.
    if (!notes["files"].empty() && notes["folder"] != utf8(folder)) return std::nullopt;
    for (const auto& file : notes["files"].items()) {
        const Path path = pathFromUtf8(file.key());
        checkReach(model, path);
        if (file.value() != stateOf(path)) return std::nullopt;
        conversion.otherFiles.insert(path);
    }
    return conversion;
}

void remember(const std::string& key, const Path& model, Conversion& conversion) {
    Json notes{{"hash", hashOf(conversion.bytes)},
               {"warnings", conversion.warnings},
               {"folder", utf8(absolute(model).parent_path())},
               {"files", Json::object()}};
    for (const Path& path : conversion.otherFiles) notes["files"][utf8(path)] = stateOf(path);
    const size_t size = conversion.bytes.size();
    conversion.bytes += "\n" + notes.dump(-1, ' ', false, Json::error_handler_t::replace);
    cache::write(cacheKind, key, conversion.bytes);
    conversion.bytes.resize(size);
}

}  // namespace

std::string converted(const Importer& importer, const Path& model, const std::string& variant, Warnings& warnings) {
    const std::string key = keyOf(model, variant);
    std::optional<Conversion> conversion = recall(key, model);
    if (!conversion) {
        conversion = runImporter(importer, model, variant);
        std::erase_if(conversion->otherFiles, [&](const Path& path) { return path == absolute(model); });
        remember(key, model, *conversion);
    }
    warnings.insert(warnings.end(), conversion->warnings.begin(), conversion->warnings.end());
    for (const Path& path : conversion->otherFiles) checkReach(model, path, warnings);
    FilesRead::noteConverted(conversion->bytes);
    return std::move(conversion->bytes);
}

}  // namespace lucida
