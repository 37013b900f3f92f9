#include "io/ies.h"
#include "scene/daylight.h"
#include "scene/sun_position.h"
#include "support/support.h"

namespace lucida::test {
namespace {

float candelaOf(const TextureImage& profile, float fromNadir, float plane) {
    const ivec2 texel(vec2(plane / 360, fromNadir / 180) * vec2(profile.size()));
    return profileUnit * profile.at(texel.x, texel.y).g;
}

// Twice 100 candela at the nadir, and at the horizon 40 in the first plane and 10 across it.
constexpr std::string_view quadrant =
    "IESNA:LM-63-2002\n[TEST] a lamp\nTILT=NONE\n1 -1 2 2 2 1 2 0 0 0\n1 1 10\n0 90\n0 90\n100 40\n100 10\n";

TEST(Ies, AQuadrantIsMirroredIntoTheOthers) {
    Warnings warnings;
    const TextureImage profile = parseIes(quadrant, warnings);
    EXPECT_NEAR(candelaOf(profile, 0, 0), 200, 1);
    for (const float plane : {0.0F, 180.0F}) EXPECT_NEAR(candelaOf(profile, 89.9F, plane), 80, 1);
    for (const float plane : {90.0F, 270.0F}) EXPECT_NEAR(candelaOf(profile, 89.9F, plane), 20, 1);
    EXPECT_EQ(candelaOf(profile, 100, 0), 0);
    EXPECT_TRUE(warnings.empty());
}

TEST(Ies, PlanesMayStartAnywhereAndAFloodlightEndsWithItsAngles) {
    Warnings warnings;
    const auto profileOf = [&](int type, const std::string& tables) {
        return parseIes(fmt::format("Tilting head\nTILT = NONE\n1 -1 1 2 3 {} 2 0 0 0\n1 1 10\n{}", type, tables),
                        warnings);
    };
    for (const std::string planes : {"-90 0 90", "270 0 90"}) {
        const TextureImage half = profileOf(1, "0 90\n" + planes + "\n40 40 20 20 10 10");
        EXPECT_NEAR(candelaOf(half, 45, 270), 40, 0.5) << planes;
        EXPECT_NEAR(candelaOf(half, 45, 180), 20, 0.5) << planes;
    }
    EXPECT_NEAR(candelaOf(profileOf(1, "0 90\n0 120 240\n40 40 20 20 10 10"), 45, 300), 25, 0.5);
    const TextureImage flood = profileOf(2, "-20 20\n-20 0 20\n9 9 9 9 9 9");
    EXPECT_NEAR(candelaOf(flood, 10, 90), 9, 0.1);
    EXPECT_EQ(candelaOf(flood, 45, 90), 0);
}

TEST(Ies, CommasLineEndsAndATiltTableChangeNothing) {
    Warnings warnings;
    const std::string tilted = replaced(std::string(quadrant), "NONE\n", "INCLUDE\r\n1\r\n2\r\n0,90\r\n1,1\r\n");
    EXPECT_NEAR(candelaOf(parseIes(tilted + "\x1A", warnings), 89.9F, 90), 20, 1);
    EXPECT_TRUE(contains(errorOf([&] { parseIes(quadrant.substr(0, quadrant.size() - 7), warnings); }), {"cut short"}));
    EXPECT_TRUE(contains(errorOf([&] { parseIes("a shopping list", warnings); }), {"no IES file"}));
}

TEST(Lamp, LumensAndKelvinGiveCandelaOfTheSameLuminance) {
    const Scene scene = sceneOf(R"("lights": [{"lumens": 1256.637, "kelvin": 2700}, {"kelvin": 10000}])");
    const vec3 warm = scene.lights[0].strength();
    EXPECT_NEAR(glm::dot(warm, vec3(0.2126F, 0.7152F, 0.0722F)), 100, 0.1);
    EXPECT_NEAR(warm.b / warm.r, 0.1, 0.02);
    EXPECT_GT(scene.lights[1].strength().b, scene.lights[1].strength().r);
}

// The worked example of Reda and Andreas (2008), Solar Position Algorithm for Solar Radiation Applications.
TEST(Sun, StandsWhereNrelsExampleHasIt) {
    const vec2 angles =
        anglesOf({.time = "2003-10-17T12:30:30-07:00", .latitude = 39.742476F, .longitude = -105.1786F});
    EXPECT_NEAR(angles.x, 90 - 50.11162, 0.02);
    EXPECT_NEAR(angles.y, 194.34024, 0.02);
    EXPECT_TRUE(contains(errorOf([] { sceneOf(R"("sky": {"sun": {"time": "2026-06-21T17:30"}})"); }), {"offset"}));
}

// The lux on level ground are those of Mitsuba 3.9's `sunsky` at a turbidity of 3: from the dome, and in all.
TEST(Sun, TheSkyGivesAsMuchLightAsThePublishedModel) {
    const vec3 weights(0.2126F, 0.7152F, 0.0722F);
    for (const vec3 expected : {vec3(10, 9449, 17789), vec3(35, 16479, 65805), vec3(70, 19629, 109563)}) {
        const Sky sky{.sun = Sun{.elevation = expected.x}};
        const Image dome = daylightImage(*sky.sun);
        float lux = 0;
        for (int i = 0; i < dome.width * dome.height / 2; ++i) {
            const int row = i / dome.width;
            const float fromZenith = (static_cast<float>(row) + 0.5F) * pi / static_cast<float>(dome.height);
            lux += glm::dot(dome.pixels[i], weights) * std::sin(2 * fromZenith) * pi * pi /
                   static_cast<float>(dome.pixels.size());
        }
        const Light sun = sunlightOf(sky);
        EXPECT_NEAR(lux / expected.y, 1, 0.1) << expected.x;
        EXPECT_NEAR((lux - glm::dot(sun.strength(), weights) * sun.aim().y) / expected.z, 1, 0.05) << expected.x;
    }
}

}  // namespace
}  // namespace lucida::test
