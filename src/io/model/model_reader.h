#pragma once

#include "core/error.h"
#include "core/files.h"
#include "scene/model.h"

namespace lucida {

bool isModelFile(const Path& path);  // by its name
// Throws unless the file exists and its name says that it is a model that Lucida reads.
void checkModelFile(const Path& path);

// `variant` is the name of one of the model's variants, or empty.
Model readModel(const Path& path, const std::string& variant, Warnings& warnings);

// The reader of each format. `path` is where to look for the files that the model refers to.
Model parsePly(std::string_view bytes, const Path& path, Warnings& warnings);
Model parseStl(std::string_view bytes, Warnings& warnings);
Model parseObj(std::string_view text, const Path& path, Warnings& warnings);
Model parseGltf(std::string bytes, const Path& path, const std::string& variant, Warnings& warnings);

// A finished model of one mesh, whose origin is at `place`. Without `materials` it gets the fallback.
Model modelOf(Mesh mesh, std::vector<Model::NamedMaterial> materials = {}, glm::dvec3 place = glm::dvec3(0));

// Throws past the limits on a model's size.
void checkModelSize(std::uint64_t triangles, std::uint64_t vertices);

}  // namespace lucida
