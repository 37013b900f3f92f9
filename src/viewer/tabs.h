#pragma once

#include "viewer/file_flow.h"
#include "viewer/still_dialog.h"
#include "viewer/workbench.h"

// The pages of the panel. They only edit the scene value and the view's settings.
namespace lucida {

void drawCameraTab(Workbench& bench);
void drawSkyTab(Workbench& bench, FileFlow& files);
void drawObjectsTab(Workbench& bench, FileFlow& files);
void drawMaterialsTab(Workbench& bench, FileFlow& files);
void drawStudioTab(Workbench& bench, FileFlow& files, StillDialog& still);
void drawRenderTab(Workbench& bench);
void drawInspectTab(Workbench& bench);

// Sections of those.
void drawPartsTree(Workbench& bench, size_t owner);
void drawLibrary(Workbench& bench);
void drawLightFields(Workbench& bench, FileFlow& files, Light& light);
void drawCatcherFields(Workbench& bench, Object& object);
void drawBackgroundFields(Workbench& bench);

}  // namespace lucida
