#include "support/window.h"

#include "io/image_reader.h"

namespace lucida::test {
namespace {

TEST_F(Window, TheMouseOrbitsPansAndDollies) {
    open("builtin:showpiece");
    converge(3);
    const Camera start = scene().camera;
    moveTo({100, 300});
    xdotool("mousedown 1");
    EXPECT_GE(viewer->viewport().samples(), 3);
    ASSERT_EQ(shell("xdotool mousemove 160 300").status, 0);
    for (int i = 0; i < 10 && scene().camera == start; ++i) viewer->frame();
    EXPECT_LE(viewer->viewport().samples(), 1);  // restarted in that very frame
    xdotool("mouseup 1");
    EXPECT_LT(scene().camera.position.x, start.position.x - 1);
    EXPECT_EQ(scene().camera.target, start.target);

    drag({100, 300}, {100, 380}, 3);
    EXPECT_GT(scene().camera.target.y, start.target.y);
    click({100, 300}, 4);
    EXPECT_LT(scene().camera.distance(), 0.95F * start.distance());
}

TEST_F(Window, SlidersSetTheApertureAndTheExponentButExposureKeepsTheSamples) {
    open("builtin:showpiece");
    const Camera start = scene().camera;
    click(on("Camera"));
    drag(on("aperture", 0.2F), on("aperture", 0.9F));
    EXPECT_GT(scene().camera.aperture, 2 * start.aperture);
    EXPECT_EQ(scene().camera.position, start.position);

    converge(12);
    drag(on("exposure"), on("exposure", 0.6F));
    EXPECT_GT(scene().film.display.exposure, 1);
    EXPECT_GE(viewer->viewport().samples(), 12);

    click(on("Materials"));
    click(on("ground"));
    drag(on("exponent"), on("exponent", 0.99F));
    EXPECT_GT(scene().materials.at("ground").exponent, 5e5F);
    EXPECT_LT(viewer->viewport().samples(), 12);
}

TEST_F(Window, F12SavesThePictureAloneAndNeverOverAnOlderFile) {
    folder.write("lucida-0001.png", "older");
    open(folder.write("s.json", R"({"version": 1, "sky": {"color": [1, 0, 0]}, "film": {"tonemap": "none"}})"));
    converge(2);
    xdotool("key F12");
    EXPECT_EQ(readFile(folder / "lucida-0001.png"), "older");
    EXPECT_EQ(decodeByteImage(readFile(folder / "lucida-0002.png")),
              ByteImage(720 - static_cast<int>(Panel::width()), 640, {255, 0, 0, 255}));
    const std::string title = shell("xdotool search --name Lucida getwindowname").output;
    EXPECT_TRUE(title.starts_with("Lucida") && title.ends_with(fmt::format(" {} spp\n", viewer->viewport().samples())))
        << title;
}

TEST_F(Window, AModelIsDroppedTunedFocusedAndSaved) {
    folder.write("m.mtl", "newmtl 100% ##paint\nKd 0.2\nKs 0.2\nNs 10");
    open("builtin:cornell");
    viewer->drop(folder.write("m.obj", "mtllib m.mtl\nv -9 -9 0\nv 9 -9 0\nv 0 9 0\nusemtl 100% ##paint\nf 1 2 3"));
    viewer->drop("builtin:studio");
    finishLoading();
    ASSERT_EQ(scene().objects.size(), 1);
    EXPECT_EQ(scene().sky.file, "builtin:studio");

    const vec2 middle((720 - Panel::width()) / 2, 320);
    click(middle);
    drag(on("exponent"), on("exponent", 0.99F));
    EXPECT_GT(scene().objects[0].overrides.at("100% ##paint").exponent, 5e5F);
    xdotool("key ctrl+z");
    EXPECT_TRUE(scene().objects[0].overrides.empty());  // the whole drag was one step
    xdotool("key ctrl+shift+z");
    moveTo(middle);
    xdotool("keydown ctrl click 1 keyup ctrl");
    EXPECT_NEAR(scene().camera.focusDistance.value_or(0), scene().camera.distance(), 0.1);

    xdotool("key ctrl+s");
    xdotool("type look");
    click(on("Save"));
    EXPECT_FALSE(viewer->document().isModified());
    Assets assets;
    const Scene saved = loadScene(folder / "look.json", {}, assets);
    EXPECT_EQ(saved.camera, scene().camera);
    EXPECT_EQ(saved.objects.at(0).overrides, scene().objects[0].overrides);
}

TEST_F(Window, WorkIsNotLostToABadFileOrToQuitting) {
    open("builtin:cornell");
    viewer->drop(folder.write("bad.ply", "ply\n"));
    finishLoading();
    EXPECT_TRUE(contains(viewer->document().message, {"bad.ply", "cut short"}));
    EXPECT_EQ(scene().objects.size(), 8);

    click({100, 300}, 4);
    xdotool("key ctrl+q");
    click(on("Cancel"));
    EXPECT_TRUE(viewer->isOpen());
    xdotool("key ctrl+q");
    click(on("Discard"));
    EXPECT_FALSE(viewer->isOpen());
}

TEST_F(Window, SurvivesResizingAndHiding) {
    open("builtin:cornell");
    for (const char* command : {"windowsize 1 1", "windowsize 300 2", "windowunmap", "windowmap", "windowsize 500 90"})
        xdotool(fmt::format("search --name Lucida {}", command));
    converge(2);
    EXPECT_EQ(viewer->viewport().photograph().height, 90);
}

TEST_F(Window, AnOldOpenGlIsNamed) {
    const Outcome outcome = shell("LIBGL_ALWAYS_SOFTWARE=1 MESA_GL_VERSION_OVERRIDE=3.3 timeout 60 \"$LUCIDA\"");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_TRUE(contains(outcome.output, {"OpenGL 4.3", "3.3", "llvmpipe"}));
}

}  // namespace
}  // namespace lucida::test
