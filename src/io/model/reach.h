#pragma once

#include "core/error.h"
#include "core/files.h"

// A model may name any file on the machine as its buffer, texture or layer, and so put a stranger's choice of bytes
// into the picture. Users are told of a file outside the tree of the model's folder, and a server can refuse it.
namespace lucida {

// Returns whether `file` exists outside, with its links followed. Throws instead if LUCIDA_OUTSIDE_FILES is "refuse".
bool checkReach(const Path& model, const Path& file);
// The same, with a warning for a file outside.
void checkReach(const Path& model, const Path& file, Warnings& warnings);

}  // namespace lucida
