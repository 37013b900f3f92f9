#pragma once

#include "core/vectors.h"

// The declarations that the host shares with the shaders.
namespace lucida::gpu {

#include "shared/interface.h"
#include "shared/records.h"

}  // namespace lucida::gpu
