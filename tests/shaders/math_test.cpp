#include <set>

#include "support/gpu.h"

namespace lucida::test {
namespace {

using Warps = GpuTest;
using Sequence = GpuTest;

ChiSquare warp(std::string_view sample, std::string_view pdf) {
    return ChiSquare(fmt::format(
        "#include \"math/warps.glsl\"\nvec3 drawn(vec3 u) {{ return {}; }}\nfloat density(vec3 w) {{ return {}; }}",
        sample, pdf));
}

TEST_F(Warps, Cosine) {
    EXPECT_TRUE(warp("sampleCosine(u.xy)", "cosinePdf(w.z)").agrees());
}

TEST_F(Warps, ChiSquareRefusesAWrongDensity) {
    EXPECT_FALSE(warp("sampleCosine(u.xy)", "cosinePowerPdf(1.0 - w.z, 1.1)").agrees());
    EXPECT_FALSE(warp("sampleCosine(u.xy)", "1.02 * cosinePdf(w.z)").agrees());
}

TEST_F(Warps, Cone) {
    const ChiSquare cone =
        warp("sampleCone(u.xy, inputs[0].x)", "1.0 - w.z < inputs[0].x ? conePdf(inputs[0].x) : 0.0");
    for (const float versine : {0.3F, 1.0F, 2.0F}) EXPECT_TRUE(cone.agrees({vec4(versine)})) << versine;
}

TEST_F(Warps, CosinePower) {
    const ChiSquare lobe = warp("sampleCosinePower(u.xy, inputs[0].x).zxy", "cosinePowerPdf(1.0 - w.x, inputs[0].x)");
    for (const float exponent : {0.0F, 3.0F, 80.0F}) EXPECT_TRUE(lobe.agrees({vec4(exponent)})) << exponent;
}

TEST_F(Warps, TheSharpestPhongLobeKeepsItsWidth) {
    const auto values = Snippet(R"(#include "math/warps.glsl"
        vec4 test(uint i) { return vec4(cosinePower(versineBetween(sampleCosinePower(random3(i).xy, 1e6), vec3(0, 0, 1)), 1e6)); })")
                            .run(20000);
    double sum = 0;
    for (const vec4 value : values) sum += value.x;
    EXPECT_NEAR(sum / 20000, 0.5, 0.01);  // cos^n of such a sample is uniform
}

TEST_F(Warps, SphericalTriangle) {
    const ChiSquare triangle(R"(#include "math/warps.glsl"
        #define CORNERS normalize(inputs[0].xyz), normalize(inputs[1].xyz), normalize(inputs[2].xyz)
        float area() { vec2 t = halfSolidAngle(CORNERS); return 2.0 * atan(t.y, t.x); }
        vec3 drawn(vec3 u) { return sampleSphericalTriangle(u.xy, CORNERS, area()); }
        float density(vec3 w) { return minOf(inverse(mat3(CORNERS)) * w) > 0.0 ? 1.0 / area() : 0.0; })");
    EXPECT_TRUE(triangle.agrees({{1, 0, 0, 0}, {0, 1, 0.2, 0}, {0.3, 0.1, 1, 0}}));
    EXPECT_TRUE(triangle.agrees({{1, 0, 0.1, 0}, {-1, -1, 0.2, 0}, {-1, 2, 0.1, 0}}));
}

TEST_F(Warps, DiscAndTriangleAreUniform) {
    // Each is laid over the sphere by a map that keeps areas.
    const std::string density = "1.0 / (4.0 * PI)";
    EXPECT_TRUE(warp("directionFromVersine(2.0 * dot(sampleDisc(u.xy), sampleDisc(u.xy)), atan(sampleDisc(u.xy).y, "
                     "sampleDisc(u.xy).x) / (2.0 * PI))",
                     density)
                    .agrees());
    EXPECT_TRUE(
        warp("sampleCone(u.z < 0.5 ? sampleTriangle(u.xy) : 1.0 - sampleTriangle(u.xy), 2.0)", density).agrees());
}

TEST_F(Warps, FiltersInvertTheirDistributions) {
    const auto offsets = Snippet(R"(#include "math/warps.glsl"
        vec4 test(uint i) { float u = float(i) / 4096.0; return vec4(u, sampleBlackmanHarris(u), sampleTent(u), 0); })")
                             .run(4096);
    for (const vec4 row : offsets) {
        const float angle = 2 * pi * row.y;
        const float waves =
            0.48829F * std::sin(angle) + 0.14128F * std::sin(2 * angle) / 2 + 0.01168F * std::sin(3 * angle) / 3;
        ASSERT_NEAR(0.5F + row.y + waves / (2 * pi * 0.35875F), row.x, 3e-4);
        ASSERT_NEAR(0.5F + row.z - row.z * std::abs(row.z) / 2, row.x, 1e-5);
    }
}

TEST_F(Sequence, EveryPowerOfTwoOfSamplesIsANet) {
    const auto points =
        Snippet("vec4 test(uint i) { return vec4(pixelSample(i % 512u, i / 512u, hash(i / 1024u)), 0, 0); }")
            .run(4 * 512);
    for (size_t first = 0; first < points.size(); first += 256) {
        for (int across = 1; across <= 256; across *= 2) {
            std::set<std::pair<int, int>> cells;
            for (size_t i = first; i < first + 256; ++i)
                cells.emplace(points[i].x * static_cast<float>(across), points[i].y * 256 / static_cast<float>(across));
            ASSERT_EQ(cells.size(), 256) << across;
        }
    }
}

TEST_F(Sequence, PairsOfDimensionsAreUnrelated) {
    EXPECT_TRUE(ChiSquare(R"(#include "math/warps.glsl"
        vec3 drawn(vec3 u) { uint i = gl_GlobalInvocationID.x; return sampleCone(vec2(sobol2(i, hash(1u)).x, sobol2(i, hash(2u)).x), 2.0); }
        float density(vec3 w) { return conePdf(2.0); })")
                    .agrees());
}

}  // namespace
}  // namespace lucida::test
