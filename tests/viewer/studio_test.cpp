#include "io/image/image_reader.h"
#include "io/image/image_writer.h"
#include "io/scene/scene_writer.h"
#include "scene/layout.h"
#include "support/shell.h"
#include "support/window.h"

namespace lucida::test {
namespace {

// Without UVs: a body 2 high and 0.5 in radius, and a cap.
std::string bottle() {
    std::string text;
    const auto lathe = [&](const char* name, const std::vector<vec2>& profile) {
        text += fmt::format("o {}\ns 1\n", name);
        constexpr int sides = 48;
        for (const vec2 point : profile) {
            for (int i = 0; i < sides; ++i)
                text += fmt::format("v {} {} {}\n", point.x * std::sin(2 * pi * static_cast<float>(i) / sides), point.y,
                                    point.x * std::cos(2 * pi * static_cast<float>(i) / sides));
        }
        for (int first = -sides * static_cast<int>(profile.size()); first < -sides; first += sides) {
            for (int i = 0; i < sides; ++i)
                text += fmt::format("f {} {} {} {}\n", first + i, first + (i + 1) % sides,
                                    first + sides + (i + 1) % sides, first + sides + i);
        }
    };
    lathe("body", {{0, 0},
                   {0.45F, 0},
                   {0.49F, 0.02F},
                   {0.5F, 0.06F},
                   {0.5F, 0.1F},
                   {0.5F, 1.45F},
                   {0.495F, 1.55F},
                   {0.47F, 1.67F},
                   {0.41F, 1.78F},
                   {0.32F, 1.87F},
                   {0.23F, 1.92F},
                   {0.2F, 2},
                   {0, 2}});
    lathe("cap", {{0, 2},
                  {0.26F, 2},
                  {0.27F, 2.01F},
                  {0.27F, 2.03F},
                  {0.27F, 2.36F},
                  {0.265F, 2.385F},
                  {0.25F, 2.4F},
                  {0.23F, 2.4F},
                  {0, 2.4F}});
    return text;
}

// A pale ring round a dot, on nothing.
std::string logo() {
    ByteImage image(256, 256);
    for (int y = 0; y < 256; ++y) {
        for (int x = 0; x < 256; ++x) {
            const float radius = glm::distance(vec2(x, y), vec2(127.5F));
            const float inside = std::max(14 - std::abs(radius - 110), 38 - glm::distance(vec2(x, y), vec2(150, 105)));
            image.at(x, y) = {250, 245, 230, 255 * std::clamp(inside, 0.0F, 1.0F)};
        }
    }
    return pngWithAlpha(image);
}

class StudioWindow : public Window {
protected:
    // Undo takes the whole step back, and redo brings it again.
    void step(const std::string& name, const std::function<void()>& act) {
        const Scene before = scene();
        act();
        screenshot(name);
        const Scene after = scene();
        EXPECT_TRUE(after != before) << name;
        xdotool("key ctrl+z");
        EXPECT_TRUE(scene() == before) << name;
        xdotool("key ctrl+shift+z");
        EXPECT_TRUE(scene() == after) << name;
    }

    void dragBy(const std::string& handle, vec2 ems) { drag(on(handle), on(handle) + ems * Panel::width() / 28.0F); }

    void dress(const std::string& material, const Point& point) {
        enter("Search", material);
        step(material, [&] { drag(on(material), on(point)); });
    }

    void label() {
        viewer->drop({folder.write("logo.png", logo())});
        xdotool("sleep 0");
        screenshot("question");
        click(on("A label"));
        finishLoading();
        step("label", [&] { click(on(Point(0.18, 1, 0.47))); });
        const Label placed = scene().objects[0].labels.at(0);
        EXPECT_TRUE(near(placed.position, {0.18F, 1, 0.47F}, 0.05F));
        step("label moved", [&] { dragBy("move label", {0, 1.5F}); });
        step("label sized", [&] { dragBy("resize label", {1, 1}); });
        step("label turned", [&] { dragBy("turn label", {-1.5F, 0}); });
        const Label& label = scene().objects[0].labels[0];
        EXPECT_LT(label.position.y, 0.95F);
        EXPECT_GT(label.width, 1.1F * placed.width);
        EXPECT_LT(label.up.x, -0.1F);
    }

    void setUpStudio() {
        click(on("Studio"));
        EXPECT_EQ(scene().film.background, Background::Solid);
        step("no floor", [&] { clickOn({"floor", "none"}); });
        step("floor", [&] { clickOn({"floor", "shadow catcher"}); });
        step("reflection", [&] { drag(on("reflection", 0.1F), on("reflection", 0.3F)); });
        step("softbox", [&] { click(on("Softbox")); });
        step("light moved", [&] { dragBy("light 0", {2, 0}); });
        EXPECT_FALSE(scene().lights.at(0).visible);
    }

    void keepLook(const std::string& name) {
        click(on("Studio"));
        enter("Its name", name);
        step("look " + name, [&] { click(on("Keep this look")); });
    }

    int meshUploads() const {
        return viewer->viewport().inspect(
            [](Pipeline& pipeline) { return pipeline.renderer().deviceScene().rebuilds().meshes; });
    }

    ByteImage picture(const std::string& name) const { return decodeByteImage(readFile(folder / name)); }

    const Point onBody{0.18, 1.4, 0.47};
};

TEST_F(StudioWindow, TakesABareModelToThreeShotsAndAFilm) {
    open(folder.write("bottle.obj", bottle()));
    click(middle(), 5);
    screenshot("opened");
    clickOn({"Materials", "Library"});
    screenshot("library");
    dress("gold", {0.1, 2.2, 0.25});
    dress("glossy plastic", onBody);
    EXPECT_EQ(scene().objects[0].parts.at("cap").material, "gold");
    label();
    setUpStudio();
    keepLook("red");
    for (const auto& [look, material] : {std::pair{"blue", "car paint"}, std::pair{"yellow", "enamel"}}) {
        click(on("Materials"));
        dress(material, onBody);
        keepLook(look);
    }
    step("red again", [&] { click(on("red")); });

    click(on("Render all..."));
    enter("width", "160");
    enter("height", "160");
    enter("samples", "8");
    screenshot("all");
    click(on("Start"));
    finishLoading();
    const ByteImage red = picture("bottle-red.png");
    const ByteImage blue = picture("bottle-blue.png");
    EXPECT_EQ(red.at(0, 0), glm::u8vec4(255));
    const auto at = [&](const ByteImage& image, const Point& point) {
        const ivec2 pixel = pixelOf(scene().camera, image.size(), point - scene().camera.position).value();
        return glm::ivec3(image.at(pixel.x, pixel.y));
    };
    EXPECT_GT(at(red, onBody).r, at(red, onBody).b + 40);
    EXPECT_GT(at(blue, onBody).b, at(blue, onBody).r + 20);
    EXPECT_GT(at(picture("bottle-yellow.png"), onBody).g, at(red, onBody).g + 40);
    const Point mirrored(onBody.x, -0.15, onBody.z);
    EXPECT_GT(at(red, mirrored).r, at(red, mirrored).b + 10);
    const auto isShadow = [](glm::u8vec4 pixel) { return pixel.r < 220 && pixel.r == pixel.b; };
    EXPECT_GT(std::ranges::count_if(red.pixels, isShadow), 100);

    clickOn({"File", "Render film..."});
    enter("frames", "6");
    screenshot("film");
    click(on("Start"));
    screenshot("filming");
    finishLoading();
    EXPECT_EQ(shell("ffprobe -v error -count_frames -show_entries stream=nb_read_frames -of csv=p=0 bottle.mp4").output,
              "6\n");

    xdotool("key ctrl+s");
    xdotool("key Return");
    ASSERT_EQ(shell("\"$LUCIDA\" render bottle.json --look all -o again-{look}.png").status, 0);
    for (const char* look : {"red", "blue", "yellow"})
        EXPECT_LE(
            largestDifference(picture(fmt::format("again-{}.png", look)), picture(fmt::format("bottle-{}.png", look))),
            1)
            << look;
}

TEST_F(StudioWindow, MovesOneOfTenThousandPartsWithNoRebuildOfItsMeshes) {
    std::string text;
    for (int i = 0; i < 10'000; ++i)
        text += fmt::format("o tile {0}\nv {1} {2} 0\nv {1}.9 {2} 0\nv {1}.9 {2}.9 0\nv {1} {2}.9 0\nf -4 -3 -2 -1\n",
                            i, i % 100, i / 100);
    open(folder.write("tiles.obj", text));
    clickOn({"Objects", "tiles.obj"});
    enter("Search the parts", "5050");
    click(on("tile 5050"));
    xdotool("key f");
    converge(1);
    const auto rebuilds = meshUploads();
    step("part moved", [&] { dragBy("move z", {-1.5F, 1}); });
    step("part turned", [&] { dragBy("turn z", {-1, -1}); });
    step("part sized", [&] { dragBy("resize", {1, 1}); });
    converge(1);
    const PartChange& change = scene().objects[0].parts.at("tile 5050");
    EXPECT_GT(change.translate.z, 0.05);
    EXPECT_GT(change.rotate.z, 10);
    EXPECT_LT(change.scale.x, 0.9F);
    EXPECT_EQ(meshUploads(), rebuilds);

    enter("Search the parts", "50");
    moveTo(on("tile 1050"));
    xdotool("click --repeat 5 --delay 0 5");
    EXPECT_FALSE(viewer->bench().widgets.find("tile 1050"));
    EXPECT_FALSE(viewer->bench().widgets.find("tile 9950"));  // only the rows in view are drawn
}

TEST_F(StudioWindow, TexturesASurfaceAndKeepsItsMaterialInTheLibrary) {
    open(folder.write("bottle.obj", bottle()));
    viewer->drop({folder.write("chart.png", encodeImage(chart(), ImageFormat::Png))});
    xdotool("sleep 0");
    click(on("A texture"));
    finishLoading();
    step("texture", [&] { click(on(onBody)); });
    EXPECT_EQ(scene().sky.file, "builtin:showroom");
    EXPECT_NEAR(valueOf(scene(), viewer->bench().material).maps.at(Slot::Color).size, 2.4F, 1e-4);
    click(on("Library"));
    enter("Its name", "mine: 100%");
    click(on("Add the selected material"));
    finishLoading();
    screenshot("own material");

    open("builtin:cornell");
    clickOn({"Materials", "Library"});
    drag(on("mine_ 100%"), middle());
    EXPECT_TRUE(scene().materials.at("mine_ 100%").maps.at(Slot::Color).file.ends_with("chart.png"));
}

TEST_F(StudioWindow, FramingLeavesNoGhostOnATransparentBackground) {
    open(folder.write("bottle.obj", bottle()),
         {"film.background=transparent", "camera.position=[1,1,3]", "camera.target=[1,1,0]"});
    converge(4);
    moveTo({1, on(Point(-0.3, 0.5, 0.4)).y});
    EXPECT_GT(viewer->viewport().lastFrame().pointed.value_or(vec3(0)).x, 0);
    xdotool("key f");
    converge(2);
    screenshot("framed");
    EXPECT_TRUE(near(viewer->viewport().lastFrame().pointed.value_or(vec3(1)), vec3(0)));
}

TEST_F(StudioWindow, EscapeClosesAMenuAndANarrowWindowShowsAllOfAModel) {
    open(folder.write("bar.obj", "v -9 0 0\nv 9 0 0\nv 0 1 0\nf 1 2 3"));
    EXPECT_GT(on(Point(-9, 0, 0)).x, 0);
    EXPECT_LT(on(Point(9, 0, 0)).x, 2 * middle().x);
    EXPECT_FALSE(viewer->document().isModified());
    click(on("File"));
    EXPECT_TRUE(viewer->bench().widgets.find("Quit"));
    xdotool("key Escape");
    EXPECT_FALSE(viewer->bench().widgets.find("Quit"));
}

}  // namespace
}  // namespace lucida::test
