#pragma once

#include "io/scene/picture_notes.h"
#include "render/renderer.h"

// A renderer's layers and progress in an EXR, whose R, G and B show the picture so far.
namespace lucida {

// Where a picture in tiles keeps each one's.
Path checkpointOfTile(const Path& path, size_t tile);
void removeCheckpoints(const Path& path);  // of all tiles

// `identity` is the scene's, and the request must have a region.
void saveCheckpoint(const Path& path, const Renderer& renderer, const std::string& identity, const Request& request);

std::optional<Region> regionOfCheckpoint(const Path& path);
// The checkpoint of a frame in subpixels is twice as wide and high as its region. See Request::subdivision.
int subdivisionOfCheckpoint(const Path& path);

// Throws, saying what differs, if it belongs to another render.
void resumeCheckpoint(const Path& path, Renderer& renderer, const std::string& identity, const Request& request);

}  // namespace lucida
