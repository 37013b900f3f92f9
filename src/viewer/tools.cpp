#include "viewer/tools.h"

#include "edit/orbit.h"
#include "edit/studio.h"

namespace lucida {

void takeUpLabel(Workbench& bench, const ImageMap& image) {
    bench.tool = {"Click where the label goes", [&bench, image](const Spot& spot) {
                      if (objectOf(bench.scene(), spot.of.owner) == nullptr) return;
                      bench.select(Selection{.owner = spot.of.owner,
                                             .label = addLabel(bench.scene(), {image.file, image.image}, spot)});
                      bench.tab = Tab::Objects;
                  }};
}

void takeUpTexture(Workbench& bench, const ImageMap& image) {
    bench.tool = {"Click the surface that gets the texture", [&bench, image](const Spot& spot) {
                      Scene& scene = bench.scene();
                      bench.select(spot.of);
                      if (bench.selectedObject() == nullptr) return;
                      if (bench.material.name.empty())
                          bench.material = give(scene, spot.of, freeName(scene.materials, "material"), {});
                      Material material = valueOf(scene, bench.material);
                      if (material.type == MaterialType::Medium)
                          return bench.document.warn({"a medium has no surface for a texture"});
                      setMap(material, Slot::Color, image, bench.selectedObject());
                      setValue(scene, bench.material, material);
                      bench.tab = Tab::Materials;
                      bench.materialPage = MaterialPage::Maps;
                      bench.slot = Slot::Color;
                  }};
}

void takeUpHighlight(Workbench& bench) {
    bench.tool = {"Click where the highlight should be", [&bench](const Spot& spot) {
                      if (bench.selectedLight() == nullptr) bench.select(addLight(bench.scene(), LightType::Area));
                      placeHighlight(*bench.selectedLight(), spot, bench.sight);
                  }};
}

void takeUpLamp(Workbench& bench) {
    bench.tool = {"Click where the lamp goes, or press Esc to leave it", [&bench](const Spot& spot) {
                      if (Light* light = bench.selectedLight()) placeLamp(*light, spot, bench.scene().camera);
                  }};
}

void takeUpLink(Workbench& bench, NameList Light::*list) {
    bench.tool = {"Click the part or the object", [&bench, list](const Spot& spot) {
                      if (bench.selectedLight() == nullptr || objectOf(bench.scene(), spot.of.owner) == nullptr) return;
                      (bench.selectedLight()->*list).push_back(linkTo(bench.scene(), spot.of));
                  }};
}

void takeUpCard(Workbench& bench, float albedo) {
    bench.tool = {"Click where its reflection should be", [&bench, albedo](const Spot& spot) {
                      bench.select(addCard(bench.scene(), albedo, spot, bench.sight));
                  }};
}

void takeUpStanding(Workbench& bench) {
    bench.tool = {"Click the floor where you want to stand", [&bench](const Spot& spot) {
                      bench.scene().camera = standingOn(bench.scene().camera, spot.point);
                      bench.walks = true;
                  }};
}

}  // namespace lucida
