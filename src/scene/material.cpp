#include "scene/material.h"

namespace lucida {

bool holdsColors(Slot slot) {
    return slot == Slot::Color || slot == Slot::Emission || slot == Slot::SpecularColor ||
           slot == Slot::SpecularGlossiness || slot == Slot::DiffuseTransmissionColor || slot == Slot::SheenColor;
}

Material defaultMaterial(MaterialType type) {
    switch (type) {
        case MaterialType::Phong: return {.type = type, .color = Color(0.5F), .specularColor = Color(0.5F)};
        case MaterialType::Mirror:
        case MaterialType::Medium:
        case MaterialType::Glass: return {.type = type, .color = Color(1)};
        case MaterialType::Pbr: return {.type = type, .roughness = 0.5F};
        case MaterialType::Diffuse: break;
    }
    return {};
}

Material fallbackMaterial(bool hasVertexColors) {
    return hasVertexColors ? Material{.color = Color(1)} : Material{};
}

}  // namespace lucida
