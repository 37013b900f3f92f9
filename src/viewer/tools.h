#pragma once

#include "viewer/workbench.h"

namespace lucida {

// Each sets the bench's tool.
void takeUpLabel(Workbench& bench, const ImageMap& image);
void takeUpTexture(Workbench& bench, const ImageMap& image);
// For the selected light, or else a new one.
void takeUpHighlight(Workbench& bench);
// Moves the selected light.
void takeUpLamp(Workbench& bench);
// Adds to that list of the selected light.
void takeUpLink(Workbench& bench, NameList Light::*list);
void takeUpCard(Workbench& bench, float albedo);
void takeUpStanding(Workbench& bench);

}  // namespace lucida
