#pragma once

#include "viewer/file_flow.h"
#include "viewer/workbench.h"

// The pages of the panel. They only edit the scene value and the view's settings.
namespace lucida {

void drawCameraTab(Workbench& bench);
void drawSkyTab(Workbench& bench, FileFlow& files);
void drawObjectsTab(Workbench& bench, FileFlow& files);
void drawMaterialsTab(Workbench& bench);
void drawRenderTab(Workbench& bench);
void drawInspectTab(Workbench& bench);

}  // namespace lucida
