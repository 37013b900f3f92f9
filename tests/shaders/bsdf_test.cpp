#include "support/gpu.h"

namespace lucida::test {
namespace {

// inputs[0] is wo, and in w whether it meets the front.
const std::string bsdfCode = R"(
#include "bsdf/bsdf.glsl"
#include "geometry/tables.glsl"
Bsdf bsdfFor(vec3 wo) { return makeBsdf(materialAt(0u), wo, inputs[0].w > 0.0, vec3(0.0, 0.0, 1.0)); }
vec3 drawn(vec3 u) { return sampleBsdf(bsdfFor(inputs[0].xyz), u); }
float density(vec3 w) { return evalBsdf(bsdfFor(inputs[0].xyz), w).pdf; }
)";

const std::string albedoCode = bsdfCode + R"(
vec4 test(uint i) {
    Bsdf b = bsdfFor(inputs[0].xyz);
    vec3 wi = sampleBsdf(b, vec3(sobol2(i, 1u), sobol2(i, 2u).x));
    Scatter s = b.isDelta ? Scatter(deltaWeight(b, wi), 1.0) : evalBsdf(b, wi);
    vec3 clear = isPbr(b) ? b.pbr.clear : vec3(0.0);
    return vec4(clear + (wi == NO_DIRECTION || s.pdf == 0.0 ? vec3(0.0) : s.value / s.pdf), 0.0);
})";

const KernelOptions everything{.features = Features::all()};

struct Case {
    std::string name;
    std::string keys;
    float loss;  // the most that it may lose of white light
};

std::ostream& operator<<(std::ostream& out, const Case& material) {
    return out << material.name;
}

Scene sceneWith(const std::string& keys) {
    return sceneOf(
        R"("sky": {"color": 1}, "objects": [{"shape": "sphere", "center": [0, 0, 0], "radius": 1, "material": "m"}], "materials": {"m": {)" +
        keys + "}}");
}

vec4 view(float cosine, bool front = true) {
    return {std::sqrt(1 - cosine * cosine) * vec2(0.8F, 0.6F), cosine, front ? 1 : 0};
}

vec3 albedo(const Snippet& snippet, vec4 wo) {
    Image weights(16384, 1);
    std::ranges::copy(snippet.run(weights.width, {wo}), weights.pixels.begin());
    return meanOf(weights);
}

class Bsdf : public GpuTest, public testing::WithParamInterface<Case> {};

TEST_P(Bsdf, SamplesFollowTheDensity) {
    const BoundScene scene(sceneWith(GetParam().keys));
    const ChiSquare chiSquare(bsdfCode, everything);
    for (const vec4 wo : {view(0.85F), view(0.3F), view(0.7F, false)}) EXPECT_TRUE(chiSquare.agrees({wo})) << wo.z;
}

TEST_P(Bsdf, KeepsEnergyAndGainsNone) {
    const Snippet snippet(albedoCode, everything);
    Scene scene = sceneWith(GetParam().keys);
    for (const float roughness : {0.0F, 0.15F, 0.45F, 0.8F, 1.0F}) {
        scene.materials["m"].roughness = roughness;
        const BoundScene bound(scene);
        for (const vec4 wo : {view(1), view(0.6F), view(0.25F), view(0.08F), view(0.8F, false), view(0.4F, false)}) {
            const vec3 kept = albedo(snippet, wo);
            EXPECT_LT(maxComponent(kept), 1.015F)
                << "roughness " << roughness << ", cosine " << wo.z << ", front " << wo.w;
            EXPECT_GT(maxComponent(kept), 1 - GetParam().loss)
                << "roughness " << roughness << ", cosine " << wo.z << ", front " << wo.w;
        }
    }
}

std::string white(const std::string& keys) {
    return R"("type": "pbr", "base_color": 1, "roughness": 0.6, )" + keys;
}

INSTANTIATE_TEST_SUITE_P(
    , Bsdf,
    testing::Values(
        Case{"diffuse", R"("color": 1)", 0.001F},
        Case{"phong", R"("type": "phong", "diffuse": 0.9, "specular": 0.9, "exponent": 20)", 0.5F},
        Case{"glass", R"("type": "glass", "roughness": 0.7)", 0.02F},
        Case{"schlickGlass", R"("type": "glass", "roughness": 0.7, "ior": 1.8, "fresnel": "schlick")", 0.06F},
        Case{"metal", white(R"("metallic": 1)"), 0.01F}, Case{"plastic", white(R"("metallic": 0)"), 0.01F},
        Case{"tintedSpecular", white(R"("specular": 0.7, "specular_color": [9, 2, 1], "ior": 1.7, "metallic": 0.3)"),
             0.01F},
        Case{"specularGlossiness", white(R"("specular_glossiness": true, "specular_color": 0.5)"), 0.01F},
        Case{"anisotropic", white(R"("metallic": 1, "anisotropy": 0.85)"), 0.02F},
        Case{"clearcoat", white(R"("clearcoat": 1, "clearcoat_roughness": 0.5)"), 0.01F},
        Case{"sheen", white(R"("sheen_color": 1, "sheen_roughness": 0.4)"), 0.02F},
        Case{"iridescence", white(R"("iridescence": 1, "iridescence_thickness": 350)"), 0.01F},
        Case{"thinTransmission", white(R"("transmission": 0.8)"), 0.01F},
        Case{"solidTransmission", white(R"("transmission": 0.8, "thickness": 1)"), 0.02F},
        Case{"diffuseTransmission", white(R"("diffuse_transmission": 0.6)"), 0.01F},
        Case{
            "allLayers",
            white(
                R"("metallic": 0.2, "transmission": 0.4, "diffuse_transmission": 0.5, "sheen_color": 0.6, "sheen_roughness": 0.7, "clearcoat": 0.8, "clearcoat_roughness": 0.4, "anisotropy": 0.4)"),
            0.02F}),
    [](const auto& param) { return param.param.name; });

using Lobes = GpuTest;

TEST_F(Lobes, PhongIsReciprocal) {
    const BoundScene scene(sceneWith(R"("type": "phong", "exponent": 7)"));
    const Snippet both(bsdfCode + R"(vec4 test(uint i) {
        vec3 a = sampleCosine(random3(i).xy), b = sampleCosine(random3(i).yz);
        return vec4(evalBsdf(bsdfFor(a), b).value.r / b.z, evalBsdf(bsdfFor(b), a).value.r / a.z, 0, 0); })",
                       everything);
    for (const vec4 pair : both.run(1000)) ASSERT_NEAR(pair.x, pair.y, 1e-3 * pair.x);
}

TEST_F(Lobes, FresnelTermsMatchKnownValues) {
    const auto values = Snippet(R"(#include "bsdf/fresnel.glsl"
        vec4 test(uint i) {
            if (i == 0u) return vec4(fresnelExact(1.0, 1.5), fresnelExact(0.5, 1.5), fresnelSchlick(0.5, 1.5), 0);
            if (i == 1u) return vec4(fresnelExact(0.7, 1.0 / 1.5), fresnelSchlick(0.7, 1.0 / 1.5), fresnelExact(0.3, 1.0), 0);
            return vec4(fresnelThinFilm(1.0, sqrt(1.5), i == 2u ? 550.0 / 4.0 / sqrt(1.5) : 1e-6, vec3(0.04)), 0); })")
                            .run(4);
    EXPECT_TRUE(near(values[0], {0.04F, 0.08919F, 0.07F}, 1e-4F));
    EXPECT_TRUE(near(values[1], {1, 1, 0}, 1e-4F));
    EXPECT_LT(values[2].g, 0.003F);  // a quarter-wave coating cancels green
    EXPECT_TRUE(near(values[3], vec3(0.04F), 1e-3F));
}

// The value, with its cosine, of a black material with these keys, between two directions in the plane of x and z.
vec3 valueBetween(const std::string& keys, float woDegrees, float wiDegrees) {
    const BoundScene scene(sceneWith(R"("type": "pbr", "base_color": 0, )" + keys));
    const auto at = [](float degrees) {
        return vec4(std::sin(glm::radians(degrees)), 0, std::cos(glm::radians(degrees)), 1);
    };
    return Snippet(
               bsdfCode + "vec4 test(uint i) { return evalBsdf(bsdfFor(inputs[0].xyz), inputs[1].xyz).value.rgbr; }",
               everything)
        .run(1, {at(woDegrees), at(wiDegrees)})[0];
}

TEST_F(Lobes, EachHasItsValueInClosedForm) {
    // Head on, GGX gives F / (4 pi alphaX alphaY). At these roughnesses multiple scattering adds next to nothing.
    const auto peak = [](float alphaX, float alphaY) { return 0.04F / (4 * pi * alphaX * alphaY); };
    EXPECT_NEAR(valueBetween(R"("roughness": 0.3)", 0, 0).r / peak(0.09F, 0.09F), 1, 0.005);
    EXPECT_NEAR(
        valueBetween(R"("specular": 0, "clearcoat": 0.5, "clearcoat_roughness": 0.2)", 0, 0).r / peak(0.04F, 0.04F),
        0.5, 0.003);
    const std::string brushed = R"("roughness": 0.3, "anisotropy": 0.5)";
    constexpr float wide = 0.09F + 0.91F * 0.25F;
    EXPECT_NEAR(valueBetween(brushed, 0, 0).r / peak(wide, 0.09F), 1, 0.01);
    // With the half vector 10 degrees along x, the wider of the two counts.
    const float falloff = std::pow(
        std::pow(std::sin(glm::radians(10.0F)) / wide, 2.0F) + std::pow(std::cos(glm::radians(10.0F)), 2.0F), -2.0F);
    EXPECT_NEAR(valueBetween(brushed, 0, 20).r / peak(wide, 0.09F), falloff, 0.01);
    // Charlie of roughness 1 is 3 sin / (2 pi); looking back along the light at 60 degrees, the visibility is 1 / 3.
    EXPECT_NEAR(valueBetween(R"("specular": 0, "sheen_color": [1, 0.5, 0], "sheen_roughness": 1)", 60, 60).g,
                0.5 * 3 * std::sin(pi / 3) / (2 * pi) / 3 * 0.5, 1e-4);
    EXPECT_NEAR(valueBetween(R"("specular": 0, "diffuse_transmission": 0.6)", 0, 120).r, 0.6 * 0.5 / pi, 1e-4);
    // A film of a quarter wave cancels the reflection of green; one of half a wave leaves it as it is.
    const std::string film =
        R"("roughness": 0.3, "iridescence": 1, "iridescence_ior": 1.2247, "iridescence_thickness": )";
    EXPECT_LT(valueBetween(film + "112", 0, 0).g / peak(0.09F, 0.09F), 0.08);
    EXPECT_NEAR(valueBetween(film + "222", 0, 0).g / peak(0.09F, 0.09F), 1, 0.1);
}

TEST_F(Lobes, GlassBendsBySnellsLawAndEachWavelengthByItsAbbeNumber) {
    const BoundScene scene(sceneWith(R"("type": "glass")"));
    const auto values = Snippet(R"(#include "transport/stages.glsl"
        vec4 test(uint i) {
            Material m = materialAt(0u);
            if (i < 2u) return sampleBsdf(makeBsdf(m, vec3(0.6, 0, 0.8), i == 0u, vec3(0, 0, 1)), vec3(0.999)).xyzz;
            m.dispersion = 20.0 / 40.0;
            return vec4(iorAt(m, vec3(486.13, 587.56, 656.27)[i - 2u])); })",
                                everything)
                            .run(5);
    EXPECT_TRUE(near(values[0], {-0.4F, 0, -std::sqrt(0.84F)}));
    EXPECT_TRUE(near(values[1], {-0.9F, 0, -std::sqrt(0.19F)}));
    EXPECT_NEAR(values[3].x, 1.5, 1e-4);
    EXPECT_NEAR((values[3].x - 1) / (values[2].x - values[4].x), 40, 0.05);
}

}  // namespace
}  // namespace lucida::test
