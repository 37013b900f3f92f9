#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <png.h>

#include "io/image/cube_map.h"
#include "io/image/image_reader.h"
#include "io/image/image_writer.h"
#include "io/image/sky_reader.h"
#include "io/image/texture_budget.h"
#include "support/support.h"

namespace lucida::test {
namespace {

Image gradient() {
    Image image(24, 12);
    for (int y = 0; y < 12; ++y) {
        for (int x = 0; x < 24; ++x) image.at(x, y) = vec3(1.0F + static_cast<float>(x) / 7, y / 4, 2);
    }
    return image;
}

vec3 lookUp(const Image& sky, vec3 direction) {
    const vec2 uv(0.5F + std::atan2(direction.z, direction.x) / (2 * pi), std::acos(glm::normalize(direction).y) / pi);
    return sampleBilinear(sky, uv * vec2(sky.width, sky.height));
}

TEST(Images, SurviveBeingWrittenAndRead) {
    const Image image = gradient();
    EXPECT_EQ(decodeImage(encodeImage(image, ImageFormat::Exr)), image);
    const Image hdr = decodeImage(encodeImage(image, ImageFormat::Hdr));
    for (size_t i = 0; i < image.pixels.size(); ++i)
        ASSERT_TRUE(near(hdr.pixels.at(i), image.pixels[i], maxComponent(image.pixels[i]) / 250));
    EXPECT_EQ(decodeByteImage(encodeImage(chart(), ImageFormat::Png)), chart());
    EXPECT_TRUE(near(decodeImage(encodeImage(ByteImage(8, 8, {188, 188, 188, 255}), ImageFormat::Jpeg)).at(3, 3),
                     vec3(0.503F), 0.01F));
    EXPECT_TRUE(encodeImage(image, ImageFormat::Pfm).starts_with("PF\n24 12\n-1.0\n" + bytesOf(image.at(0, 11))));
}

TEST(Images, AnHdrMayRunInAnyDirection) {
    const std::string file = encodeImage(gradient(), ImageFormat::Hdr);
    const vec3 corner = decodeImage(file).at(0, 0);
    EXPECT_EQ(decodeImage(replaced(file, "-Y", "+Y")).at(0, 11), corner);
    EXPECT_EQ(decodeImage(replaced(file, "+X", "-X")).at(23, 0), corner);
}

TEST(Images, AnHdrsExposureAndOldRunsAreUndone) {
    const Image image = decodeImage(
        "#?RADIANCE\nEXPOSURE=2\n\tEXPOSURE=9\nEXPOSURE= 4.0e0\nPRIMARIES=0 0 0 0 0 0 0 0\n\n-Y 1 +X 260\n"
        "\x80\x40\x20\x81\1\1\1\2\1\1\1\1\x80\x80\x80\x84");
    EXPECT_EQ(image.at(258, 0), vec3(1, 0.5F, 0.25F) / 8.0F);
    EXPECT_EQ(image.at(259, 0), vec3(1));
}

TEST(Images, OtherPrimariesBecomeRec709) {
    const Image color(1, 1, {0.5F, 0.25F, 0.125F});
    const std::string hdr = replaced(encodeImage(color, ImageFormat::Hdr), "FORMAT",
                                     "PRIMARIES=0.708 0.292 0.17 0.797 0.131 0.046 0.3127 0.329\nFORMAT");
    EXPECT_TRUE(near(decodeImage(hdr).at(0, 0), {0.6742F, 0.2199F, 0.1056F}, 1e-3F));  // by the matrix of ITU-R BT.2407

    const Folder folder;
    Imf::Header header(1, 1);
    Imf::addChromaticities(header, {{0.713F, 0.293F}, {0.165F, 0.83F}, {0.128F, 0.044F}, {0.32168F, 0.33767F}});
    {
        const Imf::Rgba pixel(0.5F, 0.2F, 0.1F);
        Imf::RgbaOutputFile file((folder / "aces.exr").c_str(), header);
        file.setFrameBuffer(&pixel, 1, 1);
        file.writePixels();
    }
    EXPECT_TRUE(near(decodeImage(readFile(folder / "aces.exr")).at(0, 0), {0.72F, 0.162F, 0.078F}, 1e-3F));
}

TEST(Images, CutAndOversizedOnesAreRefused) {
    const std::string hdr = encodeImage(gradient(), ImageFormat::Hdr);
    for (const std::string& file :
         {hdr, encodeImage(gradient(), ImageFormat::Exr), encodeImage(chart(), ImageFormat::Png)}) {
        EXPECT_TRUE(contains(errorOf([&] { decodeImage(file.substr(0, file.size() - 20)); }), {"cut short"}));
    }
    EXPECT_TRUE(contains(errorOf([&] { decodeImage(replaced(hdr, "12 +X 24", "60000 +X 60000")); }), {"limits"}));
}

TEST(Images, ShareABudgetThatIsPlannedFromTheirHeaders) {
    const std::string large = encodeImage(ByteImage(64, 64), ImageFormat::Png);
    const std::string small = encodeImage(gradient(), ImageFormat::Exr);
    TextureBudget budget(24 * 12 * 16 + 32 * 32 * 4);
    for (const std::string& file : {large, small}) budget.add(file);
    Warnings warnings;
    budget.plan(warnings);
    EXPECT_TRUE(contains(warnings.at(0), {"halved"}));
    EXPECT_EQ(budget.decode(0, large, true).size(), ivec2(32));
    EXPECT_EQ(budget.decode(1, small, true).size(), ivec2(24, 12));

    // Headers alone, which could not be decoded.
    const Folder folder;
    std::string mtl;
    std::string obj = "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\n";
    for (int i = 0; i < 300; ++i) {
        folder.write(fmt::format("{}.pgm", i), "P5 8192 8192 255\n");
        mtl += fmt::format("newmtl {0}\nmap_Kd {0}.pgm\n", i);
        obj += fmt::format("usemtl {}\nf 1 2 3\n", i);
    }
    folder.write("m.mtl", mtl);
    Assets assets;
    EXPECT_TRUE(contains(errorOf([&] { loadScene(folder.write("m.obj", obj), {}, assets); }),
                         {"m.obj", "300 images", "limit is 32000 MiB"}));
}

TEST(Images, AHeightMapOfSixteenBitsGivesAnEvenSlope) {
    const Folder folder;
    std::vector<std::uint16_t> ramp(64);
    for (size_t x = 0; x < ramp.size(); ++x) ramp[x] = 100 * x;
    png_image png{.version = PNG_IMAGE_VERSION, .width = 64, .height = 1, .format = PNG_FORMAT_LINEAR_Y};
    ASSERT_NE(png_image_write_to_file(&png, (folder / "h.png").c_str(), 0, ramp.data(), 0, nullptr), 0);
    folder.write("m.mtl", "newmtl a\nbump h.png");
    folder.write("m.obj", "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3");
    const Scene scene = sceneOf(R"("objects": [{"file": "m.obj"}])", folder.path());
    const TextureImage& normals = *scene.objects[0].model->materials[0].material.textures.at(Slot::Normal).image;
    for (int x = 1; x < 63; ++x) ASSERT_NEAR(2 * normals.at(x, 0).r - 1, -4 * 100 / 65535.0, 4e-5) << x;
}

TEST(Images, ShrinkingKeepsEnergy) {
    Image image(7, 5);
    image.at(3, 2) = vec3(35);
    EXPECT_TRUE(near(shrunk(shrunk(image, 4, 2), 1, 1).at(0, 0), vec3(1)));
}

class Skies : public testing::Test {
protected:
    // Each texel holds its own direction, so any face that is turned or mirrored shows.
    static Image face(vec3 towards, vec3 right, vec3 up) {
        Image image(16, 16);
        for (int i = 0; i < 256; ++i) {
            const vec2 p = (vec2(i % 16, i / 16) - 7.5F) / 8.0F;
            image.pixels[i] = glm::normalize(towards + p.x * right - p.y * up) + 2.0F;
        }
        return image;
    }

    void expectDirections(const std::string& path) {
        const Image sky = readSky(path, warnings);
        Random random(1);
        for (int i = 0; i < 200; ++i) {
            const vec3 direction = glm::normalize(random.point(1));
            ASSERT_TRUE(near(lookUp(sky, direction), direction + 2.0F, 0.05F)) << path;
        }
    }

    const vec3 x{1, 0, 0};
    const vec3 y{0, 1, 0};
    const vec3 z{0, 0, 1};
    CubeFaces faces{face(x, z, y), face(-x, -z, y), face(y, x, z), face(-y, x, -z), face(-z, x, y), face(z, -x, y)};
    Folder folder;
    Warnings warnings;
};

TEST_F(Skies, AFolderOfFacesUnderTheUsualNames) {
    const std::vector<std::array<std::string, 6>> namings{
        {"px", "nx", "py", "ny", "pz", "nz"},
        {"posx", "negx", "posy", "negy", "posz", "negz"},
        {"Sky_Right", "Sky_Left", "Sky_Top", "Sky_Bottom", "Sky_Front", "Sky_Back"}};
    for (const auto& names : namings) {
        for (size_t i = 0; i < 6; ++i)
            folder.write(names[0] + "/" + names[i] + ".exr", encodeImage(faces[i], ImageFormat::Exr));
        folder.write(names[0] + "/readme.txt", "");
        expectDirections(folder / names[0]);
    }
    std::filesystem::remove(folder / "px/ny.exr");
    EXPECT_TRUE(contains(errorOf([&] { readSky(folder / "px", warnings); }), {"ny", "bottom"}));
}

TEST_F(Skies, HorizontalAndVerticalCrosses) {
    for (const bool upright : {false, true}) {
        if (upright) faces[5] = face(z, x, -y);
        const std::array<ivec2, 6> places{
            {{2, 1}, {0, 1}, {1, 0}, {1, 2}, {1, 1}, upright ? ivec2(1, 3) : ivec2(3, 1)}};
        Image cross(upright ? 48 : 64, upright ? 64 : 48);
        for (int i = 0; i < 6 * 256; ++i)
            cross.at(16 * places[i / 256].x + i % 16, 16 * places[i / 256].y + i / 16 % 16) =
                faces[i / 256].pixels[i % 256];
        expectDirections(folder.write("cross.exr", encodeImage(cross, ImageFormat::Exr)));
    }
}

TEST_F(Skies, PixelsThatAreNotFiniteAreBlackWithAWarning) {
    Image image = gradient();
    image.at(1, 1).r = infinity;
    image.at(2, 1).g = std::nanf("");
    const Image sky = readSky(folder.write("s.exr", encodeImage(image, ImageFormat::Exr)), warnings);
    EXPECT_EQ(sky.at(1, 1) + sky.at(2, 1), vec3(0));
    EXPECT_TRUE(contains(warnings.at(0), {"2 of its pixels"}));
}

}  // namespace
}  // namespace lucida::test
