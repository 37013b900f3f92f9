#pragma once

#include "io/importer.h"

namespace lucida {

// Returns what the importer makes of a model. That is kept in the user's cache by the model's content, and is used
// again while the other files that it was made from are as they were.
std::string converted(const Importer& importer, const Path& model, const std::string& variant, Warnings& warnings);

}  // namespace lucida
