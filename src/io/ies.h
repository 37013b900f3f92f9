#pragma once

#include <string_view>

#include "core/error.h"
#include "scene/light.h"

namespace lucida {

// A lamp's measured intensity, in units of profileUnit, from a file of IES LM-63. The rows run from the nadir to the
// zenith, and the columns through the planes from 0 to 360 degrees; each texel is taken at its middle.
TextureImage parseIes(std::string_view text, Warnings& warnings);
// How many lumens a light gives in all directions together, if its intensity is 1. An area light's map does not count.
float lumensPerCandela(const Light& light);

}  // namespace lucida
