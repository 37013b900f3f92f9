#pragma once

#include "scene/material.h"

// A map is an image that a scene file attaches to a material's parameter, in the material's `maps`. These functions
// turn maps into the textures that the renderer reads.
namespace lucida {

// Returns the keys that `maps` accepts for this type of material, each with the texture slot that it fills.
std::map<std::string_view, Slot> mapSlots(MaterialType type);

// Prepares a material for a new map. A map multiplies its parameter, so the parameter is set to 1. An opacity map also
// switches an opaque material to alpha blending, as it would otherwise have no effect.
void makeRoomForMap(Material& material, Slot slot);

// Returns the material with a texture for each of its maps. A map that names no projection uses the surface's UVs if
// `hasUvs` is set, and box projection otherwise.
Material withMapsAsTextures(Material material, bool hasUvs);

// Converts an image to the form that the shader expects in this slot: a height map becomes a normal map, and a scalar
// is copied into the channel that is read. Returns nothing if the image can be used as it is.
std::optional<TextureImage> adaptedTo(Slot slot, const TextureImage& image);

}  // namespace lucida
