#pragma once

#include <optional>
#include <string>

#include "core/files.h"

// What is kept between runs only to save time, in the user's cache folder. A failure to read or write it
// is no error.
namespace lucida::cache {

// `kind` is a folder's name, and `key` any text that says all that the entry depends on.
std::optional<std::string> read(std::string_view kind, std::string_view key);
// Returns whether it is stored. Those of a kind that have gone unused the longest make room.
bool write(std::string_view kind, std::string_view key, std::string_view bytes);

}  // namespace lucida::cache
