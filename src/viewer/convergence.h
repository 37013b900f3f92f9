#pragma once

#include "render/layers.h"

namespace lucida {

// The picture's root-mean-square relative error, estimated from how far it has moved since Layer::Older.
float estimateError(const Layers& layers);

// Draws (samples, error) on logarithmic axes, beside the slope of plain Monte Carlo.
void plotConvergence(const std::vector<vec2>& points);

}  // namespace lucida
