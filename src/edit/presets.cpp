#include "edit/presets.h"

namespace lucida {
namespace {

Material metal(Color reflectance, float roughness, float anisotropy = 0) {
    return {.type = MaterialType::Pbr,
            .color = reflectance,
            .roughness = roughness,
            .metallic = 1,
            .anisotropy = anisotropy};
}

Material plastic(Color color, float roughness, float clearcoat = 0) {
    return {.type = MaterialType::Pbr, .color = color, .roughness = roughness, .clearcoat = clearcoat};
}

Material glass(float ior, float roughness) {
    return {.type = MaterialType::Glass, .color = Color(1), .roughness = roughness, .ior = ior};
}

}  // namespace

const std::vector<std::pair<std::string_view, Material>>& materialPresets() {
    static const std::vector<std::pair<std::string_view, Material>> presets{
        {"gold", metal({1, 0.77F, 0.34F}, 0.2F)},
        {"silver", metal({0.97F, 0.96F, 0.92F}, 0.12F)},
        {"copper", metal({0.95F, 0.64F, 0.54F}, 0.25F)},
        {"aluminium", metal({0.91F, 0.92F, 0.92F}, 0.35F)},
        {"chrome", metal({0.55F, 0.56F, 0.55F}, 0.03F)},
        {"brushed steel", metal({0.56F, 0.57F, 0.58F}, 0.3F, 0.7F)},
        {"clear glass", glass(1.5F, 0)},
        {"frosted glass", glass(1.5F, 0.3F)},
        {"water", glass(1.333F, 0)},
        {"diamond",
         {.type = MaterialType::Pbr,
          .color = Color(1),
          .ior = 2.42F,
          .transmission = 1,
          .thickness = 1,
          .dispersion = 0.36F}},
        {"glossy plastic", plastic({0.6F, 0.04F, 0.03F}, 0.12F)},
        {"matte plastic", plastic(Color(0.75F), 0.55F)},
        {"rubber", plastic(Color(0.025F), 0.75F)},
        {"car paint", plastic({0.01F, 0.08F, 0.35F}, 0.45F, 1)},
        {"lamp", {.color = Color(0), .emission = {1, 0.85F, 0.65F}, .emissionStrength = 10}},
    };
    return presets;
}

Material retyped(const Material& material, MaterialType type) {
    Material result = defaultMaterial(type);
    result.color = glm::min(vec3(material.color), 1.0F);
    if (!material.textures.contains(Slot::Emission)) {
        result.emission = material.emission;
        result.emissionStrength = material.emissionStrength;
    }
    return result;
}

}  // namespace lucida
