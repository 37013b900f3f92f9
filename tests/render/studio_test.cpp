#include "support/gpu.h"
#include "support/support.h"

namespace lucida::test {
namespace {

constexpr vec3 red(1, 0, 0);
constexpr vec3 green(0, 1, 0);
constexpr vec3 blue(0, 0, 1);

class Studio : public GpuTest {
protected:
    Studio() { folder.write("flag.png", pngWithAlpha(flag())); }

    // Red, green / blue, clear.
    static ByteImage flag() {
        ByteImage image(32, 32);
        for (int i = 0; i < 32 * 32; ++i) {
            const int quarter = i % 32 / 16 + 2 * (i / 512);
            image.pixels[i] = quarter < 3 ? glm::u8vec4(0, 0, 0, 255) : glm::u8vec4(0);
            if (quarter < 3) image.pixels[i][quarter] = 255;
        }
        return image;
    }

    Image shot(const std::string& members, int samples = 4) const {
        return render(sceneOf(headOn(members), folder.path()), samples);
    }

    Image mapped(const std::string& map, const std::string& shape) const {
        return shot(
            R"("sky": {"color": 0}, "materials": {"m": {"color": 0, "maps": {"emission": {"file": "flag.png", )" + map +
            R"(}}}}, "objects": [{"material": "m", )" + shape + "}]");
    }

    // Under a white sky, so that it shows its colours.
    Image labelled(const std::string& label, const std::string& placement = "") const {
        return shot(R"("sky": {"color": 1}, "materials": {"m": {"color": 0.5}}, "objects": [{"material": "m", )" +
                    placement + cube + R"(, "labels": [{"file": "flag.png", "position": [0, 0, 1], "width": 2)" +
                    label + "}]}]");
    }

    Folder folder;
    const std::string cube = R"("shape": "box", "min": [-1, -1, -1], "max": [1, 1, 1])";
};

TEST_F(Studio, EveryProjectionIsUprightAndUnmirrored) {
    for (const std::string projection : {"box", "planar", "cylindrical", "spherical"}) {
        const Image image = mapped(R"("size": 3, "projection": ")" + projection + '"', cube);
        EXPECT_TRUE(near(quarterOf(image, 0, 0), red, 0.01F)) << projection;
        EXPECT_TRUE(near(quarterOf(image, 1, 0), green, 0.01F)) << projection;
        EXPECT_TRUE(near(quarterOf(image, 0, 1), blue, 0.01F)) << projection;
    }
    EXPECT_TRUE(near(quarterOf(mapped(R"("size": 2)", cube + R"(, "rotate": [0, 90, 0])"), 0, 0), red, 0.01F));
}

TEST_F(Studio, AMapTurnsCounterClockwiseAndShiftsByRepeats) {
    const std::string quad = R"("shape": "quad", "corner": [-1, -1, 0], "u": [2, 0, 0], "v": [0, 2, 0])";
    EXPECT_TRUE(near(quarterOf(mapped(R"("size": 1)", quad), 0, 0), red, 0.01F));
    EXPECT_TRUE(near(quarterOf(mapped(R"("offset": [0.5, 0])", quad), 0, 0), green, 0.01F));
    EXPECT_TRUE(near(quarterOf(mapped(R"("size": 2, "rotation": 90)", cube), 0, 1), red, 0.01F));
}

TEST_F(Studio, ALabelCoversByItsAlphaMovesWithItsObjectAndSparesTheBack) {
    const Image front = labelled("");
    EXPECT_TRUE(near(quarterOf(front, 0, 0), red, 0.02F));
    EXPECT_TRUE(near(quarterOf(front, 1, 1), vec3(0.5F), 0.02F));
    EXPECT_TRUE(near(quarterOf(labelled("", R"("rotate": [0, 0, 90], )"), 0, 0), green, 0.02F));
    EXPECT_TRUE(near(meanOf(labelled(R"(, "depth": 9)", R"("rotate": [0, 180, 0], )")), vec3(0.5F), 0.02F));
}

TEST_F(Studio, APartIsHiddenMovedOrGivenAMaterial) {
    folder.write("pair.obj",
                 "o left\nv -1 0 0\nv 0 0 0\nv 0 1 0\nv -1 1 0\nf 1 2 3 4\n"
                 "o right\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 5 6 7 8\n");
    const Image image =
        shot(R"("sky": {"color": 0}, "materials": {"r": {"emission": [1, 0, 0]}, "g": {"emission": [0, 1, 0]}},
        "objects": [{"file": "pair.obj", "material": "r",
                     "parts": {"left": {"hidden": true}, "right": {"material": "g", "translate": [0, -1, 0]}}}])");
    EXPECT_TRUE(near(quarterOf(image, 1, 1), green));
    EXPECT_TRUE(near(meanOf(image), green / 4.0F, 0.01F));
}

// A facing disc of radius r at height h gives the irradiance I / (h^2 + r^2).
TEST_F(Studio, AnAreaLightHasItsIntensityAndIsSeenOnlyFromTheFront) {
    const auto lit = [&](const std::string& light) {
        return shot(R"("sky": {"color": 0}, "objects": [{"shape": "plane", "point": [0, 0, 0], "normal": [0, 0, 1]}],
                       "lights": [{"type": "area", "shape": "disc", "size": 8, "position": [0, 0, 8], "intensity": 80, )" +
                        light + "}]",
                    64);
    };
    EXPECT_NEAR(meanOf(lit(R"("target": [0, 0, 0])")).x, 0.8F / pi, 0.02F * 0.8F / pi);
    EXPECT_NEAR(meanOf(lit(R"("target": [0, 0, 9])")).x, 80 / (16 * pi), 1e-3F);
    EXPECT_EQ(meanOf(lit(R"("target": [0, 0, 9], "visible": false)")).x, 0);
}

TEST_F(Studio, AVisibleAreaLightHidesAnotherWhicheverIsListedFirst) {
    const std::string front =
        R"({"type": "area", "size": 8, "position": [0, 0, 1], "direction": [0, 0, 1], "intensity": 64})";
    const std::string back = R"({"type": "area", "size": 8, "direction": [0, 0, 1], "intensity": 640})";
    EXPECT_NEAR(meanOf(shot(R"("lights": [)" + front + "," + back + "]")).x, 1, 1e-4F);
    EXPECT_NEAR(meanOf(shot(R"("lights": [)" + back + "," + front + "]")).x, 1, 1e-4F);
}

// White fog under a white sky is lit evenly, so it adds as much of the sky's radiance as it takes of the lamp's.
TEST_F(Studio, FogBeforeAVisibleAreaLightScattersLightIntoTheCamera) {
    const Image image =
        shot(R"("sky": {"color": 1}, "materials": {"fog": {"type": "medium", "density": 0.5, "color": 1}},
        "lights": [{"type": "area", "size": 8, "direction": [0, 0, 1], "intensity": 1e-4}],
        "objects": [{"material": "fog", "shape": "box", "min": [-1, -1, -1], "max": [1, 1, 1]}])",
             64);
    EXPECT_NEAR(meanOf(image).x, 1 - std::exp(-0.5F), 0.01F);
}

}  // namespace

}  // namespace lucida::test
