#pragma once

#include <map>

#include "core/files.h"
#include "io/json.h"

namespace lucida::gltf {

// A .gltf or .glb file: its JSON, and the bytes behind its buffer views, loaded when first asked for.
class Document {
public:
    // `bytes` must outlive it. Throws if the file needs a version or an extension that is not supported.
    Document(std::string_view bytes, const Path& path, Warnings& warnings);
    Document(const Document&) = delete;
    Document& operator=(const Document&) = delete;
    ~Document() = default;

    JsonNode operator[](std::string_view key) const { return JsonNode(json_)[key]; }

    // The bytes of the buffer view that `index` names, decompressed.
    std::string_view view(const JsonNode& index);
    // The contents of a data URI, or of the file that a URI names.
    std::string fetch(const std::string& uri) const;

    // All that has been loaded: a measure of how much the file can honestly describe.
    size_t loadedBytes() const { return loadedBytes_; }

private:
    std::optional<Path> locate(const std::string& uri) const;
    std::string_view slice(const JsonNode& range);
    std::string_view keep(const JsonNode& owner, std::string bytes);

    Path folder_;
    Json json_;
    std::string_view binaryChunk_;
    std::map<const Json*, std::string> loaded_;  // by their buffer or view
    size_t loadedBytes_ = 0;
};

}  // namespace lucida::gltf
