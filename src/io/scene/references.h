#pragma once

#include "core/files.h"
#include "io/json.h"

namespace lucida {

// Changes each path of a file in a scene document, or in the value of one of its keys. Built-ins stay.
void changePaths(Json& value, KeyPath key, const std::function<std::string(const std::string&)>& change);

// The absolute path of a file that is named relative to `folder`, if it exists.
std::optional<std::string> findReference(const std::string& name, const Path& folder);

// The file that a scene in `folder` names: a built-in as it is, and any other absolute. Throws if it does not exist.
std::string resolveFile(const JsonNode& reference, const Path& folder);

// The reverse.
std::string referenceTo(const std::string& file, const Path& folder);

}  // namespace lucida
