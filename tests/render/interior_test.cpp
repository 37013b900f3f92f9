#include <fmt/format.h>
#include <fmt/ranges.h>

#include "support/gpu.h"

namespace lucida::test {
namespace {

using Interiors = GpuTest;

std::string slab(float back, float front, std::string_view material, int half = 30) {
    return fmt::format(R"({{"shape": "box", "min": [-{0}, -{0}, {1}], "max": [{0}, {0}, {2}], "material": "{3}"}})",
                       half, back, front, material);
}

Scene stack(const std::string& materials, const std::vector<std::string>& objects,
            std::string_view rest = R"("sky": {"color": 1})") {
    return sceneOf(headOn(fmt::format(
        R"("render": {{"max_bounces": 64, "guiding": false}}, "materials": {{"black": {{"color": 0}}, {}}}, "objects": [{}], {})",
        materials, fmt::join(objects, ", "), rest)));
}

float headOnReflectance(float a, float b) {
    return (a - b) * (a - b) / ((a + b) * (a + b));
}

// Of clear interfaces one behind the other (Stokes 1862).
float pileReflectance(std::initializer_list<float> indices) {
    float sum = 0;
    for (const float* index = indices.begin() + 1; index != indices.end(); ++index)
        sum += 1 / (1 - headOnReflectance(index[-1], *index)) - 1;
    return sum / (1 + sum);
}

TEST_F(Interiors, SolidsThatOverlapTouchOrNestMeetInOneInterface) {
    const auto reflected = [](const std::string& first, const std::string& second, int priority, vec3 turn = vec3(0)) {
        Scene scene = stack(
            fmt::format(
                R"("glass": {{"type": "glass", "ior": 2.4, "priority": {}}}, "water": {{"type": "glass", "ior": 1.6}})",
                priority),
            {first, second, slab(-3, -2, "black", 40)});
        for (Object& object : scene.objects) object.rotate = turn;
        scene.camera = scene.camera.transformed(scene.objects[0].worldFromObject());
        return meanOf(render(scene, 256)).r;
    };
    const float joined = pileReflectance({1, 2.4F, 1.6F, 1});
    EXPECT_NEAR(reflected(slab(-0.5F, 0, "glass"), slab(-1, -0.45F, "water", 29), 0), joined, 3e-3);
    for (const int priority : {0, 1})
        EXPECT_NEAR(reflected(slab(-0.5F, 0, "glass", 4), slab(-1, -0.5F, "water", 3), priority, {20, 30, 40}), joined,
                    3e-3)
            << priority;
    EXPECT_NEAR(reflected(slab(-1, 0, "water"), slab(-0.7F, -0.3F, "glass", 29), 0),
                pileReflectance({1, 1.6F, 2.4F, 1.6F, 1}), 3e-3);
    EXPECT_NEAR(reflected(slab(-1, 0, "glass"), slab(-0.7F, -0.3F, "water", 29), 1), pileReflectance({1, 2.4F, 1}),
                3e-3);
}

TEST_F(Interiors, TheDensestMediaKeepTheirColor) {
    const std::string materials = R"("fog": {"type": "medium", "density": 1e7, "color": 1},
        "wax": {"type": "pbr", "base_color": 0.7, "specular": 0, "subsurface": 1, "subsurface_radius": 1e-8})";
    const Image image =
        render(stack(materials, {R"({"shape": "box", "min": [-9, -9, -3], "max": [0, 9, -1], "material": "fog"})",
                                 R"({"shape": "box", "min": [0.01, -9, -3], "max": [9, 9, -1], "material": "wax"})"}),
               32);
    EXPECT_NEAR(quarterOf(image, 0, 0).r, 0.97F, 0.04F);
    EXPECT_NEAR(quarterOf(image, 1, 0).r, 0.7F, 0.05F);
}

TEST_F(Interiors, MediaAddUpAndMayHoldTheCamera) {
    const std::string media =
        R"("a": {"type": "medium", "density": [0.1, 0.05, 0], "color": 0}, "b": {"type": "medium", "color": 0})";
    EXPECT_TRUE(near(meanOf(render(stack(media, {slab(-2, 20, "a"), slab(0, 1, "b")}), 2)),
                     glm::exp(-vec3(2.2F, 1.6F, 1)), 1e-3F));
}

TEST_F(Interiors, HalfSpacesReflectWhatTheoryGives) {
    for (const Schedule schedule : schedules) {
        const auto reflected = [&](const std::string& keys) {
            return meanOf(render(stack(R"("m": {)" + keys + "}", {slab(-30, 0, "m")}), 128, {.schedule = schedule}));
        };
        // 1 - H(1) sqrt(1 - albedo), with each channel's own density (Chandrasekhar 1960)
        EXPECT_TRUE(near(reflected(R"("type": "medium", "density": [30, 3, 10], "color": [0.5, 0.8, 0.95])"),
                         {0.1152F, 0.2853F, 0.5355F}, 0.012F));
        EXPECT_TRUE(near(reflected(R"("type": "pbr", "base_color": [0.8, 0.5, 0.2], "specular": 0, "subsurface": 0.7)"),
                         {0.8F, 0.5F, 0.2F}, 0.015F));
    }
}

TEST_F(Interiors, LightCreepsUnderTheSurfaceIntoAShadow) {
    Scene scene =
        stack(R"("m": {"type": "pbr", "subsurface": 1, "subsurface_radius": [0.5, 0.02, 0.02], "specular": 0})",
              {slab(-9, 0, "m"),
               R"({"shape": "quad", "corner": [0, -9, 20], "u": [9, 0, 0], "v": [0, 18, 0], "material": "black"})"},
              R"("sky": {"color": 0}, "lights": [{"type": "sun", "direction": [0, 0, -1], "intensity": 3}])");
    const Image image = render(scene, 256);
    const vec3 shadowed = shrunk(image, 2, 1).at(1, 0);
    EXPECT_GT(shadowed.r, 0.08);
    EXPECT_LT(shadowed.g, shadowed.r / 3);
}

TEST_F(Interiors, ShadowRaysAgreeWithThePlainEstimatorThroughFogAndSheets) {
    Scene scene = stack(
        R"("fog": {"type": "medium", "density": [0.2, 0.4, 0.8], "color": 0.7, "anisotropy": 0.4}, "wall": {},
                           "pane": {"type": "pbr", "base_color": [1, 0.6, 0.3], "transmission": 0.9, "roughness": 0})",
        {slab(-3, -2, "wall"), slab(-1, 2, "fog", 3),
         R"({"shape": "quad", "corner": [-3, -3, -1.5], "u": [6, 0, 0], "v": [0, 6, 0], "material": "pane"})"},
        R"("sky": {"color": 0}, "lights": [{"position": [2, 0, 1], "radius": 0.8, "intensity": 9}, {"type": "sun", "direction": [1, 0, -1], "angle": 50}])");
    const Image aimed = render(scene, 256);
    scene.render.sampling = Sampling::Bsdf;
    const Image found = render(scene, 4096);
    EXPECT_TRUE(near(meanOf(aimed) / meanOf(found), vec3(1), 0.015F));
    EXPECT_LT(2 * relativeError(aimed, found), relativeError(render(scene, 256), found));
}

TEST_F(Interiors, AShaftFromAPointLightIsCleanAfterAFewSamples) {
    const Scene scene = stack(R"("fog": {"type": "medium", "density": 1e-4})", {slab(-9, 9, "fog")},
                              R"("sky": {"color": 0}, "lights": [{"position": [1.1, 0, 0], "intensity": 1e4}])");
    const Image image = render(scene, 16);
    for (int x = 0; x < 16; ++x) {
        const float height = glm::length(vec2(2.1F - (static_cast<float>(x) + 0.5F) / 8, 0.0625F));
        EXPECT_NEAR(image.at(x, 8).r / (2 * std::atan(9 / height) / height / (4 * pi)), 1, 0.2) << x;
    }
}

TEST_F(Interiors, TheirSamplersFollowTheirDensities) {
    const std::string include = "#include \"bsdf/medium.glsl\"\n";
    const ChiSquare phase(include +
                          "vec3 drawn(vec3 u) { return samplePhase(u.xy, inputs[0].x); } float density(vec3 w) { "
                          "return phaseFunction(w.z, inputs[0].x); }");
    for (const float g : {-0.6F, 0.0F, 1e-4F, 0.85F}) EXPECT_TRUE(phase.agrees({vec4(g)})) << g;
    // Distances up to 2 become heights on the sphere.
    const ChiSquare distances(include + R"(
        const Medium m = Medium(vec3(0.003, 1.0, 4.0), vec3(1.0), 0.0);
        const vec3 shares = vec3(0.2, 0.5, 0.3);
        Equiangular equiangular() { return equiangularAbout(vec3(0), vec3(1, 0, 0), 2.0, vec3(0.7, 0.3, 0)); }
        vec3 drawn(vec3 u) {
            float d = vec3(sampleFreeFlight(m, shares, u.x), sampleBoundedFreeFlight(m, shares, 2.0, u.x), sampleEquiangular(equiangular(), u.x))[int(inputs[0].x)];
            return d <= 2.0 ? directionFromVersine(d, u.y) : vec3(0);
        }
        float density(vec3 w) {
            float d = 1.0 - w.z;
            return vec3(freeFlightPdf(m, shares, d), boundedFreeFlightPdf(m, shares, 2.0, d), equiangularPdf(equiangular(), d))[int(inputs[0].x)] / (2.0 * PI);
        })");
    for (const float sampler : {0.0F, 1.0F, 2.0F}) EXPECT_TRUE(distances.agrees({vec4(sampler)})) << sampler;
}

}  // namespace
}  // namespace lucida::test
