#include "support/window.h"

#include <imgui.h>

#include <set>

#include "core/progress.h"
#include "generate/random_scene.h"
#include "io/image/image_reader.h"
#include "viewer/recent_files.h"
#include "viewer/style.h"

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
    click(on("Search"));
    xdotool("type GROUND");
    click(on("ground"));
    converge(20);
    drag(on("exponent"), on("exponent", 0.99F));
    EXPECT_GT(scene().materials.at("ground").exponent, 5e5F);
    EXPECT_LT(viewer->viewport().samples(), 20);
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
    viewer->drop({folder.write("m.obj", "mtllib m.mtl\nv -9 -9 0\nv 9 -9 0\nv 0 9 0\nusemtl 100% ##paint\nf 1 2 3")});
    viewer->drop({"builtin:studio"});
    finishLoading();
    ASSERT_EQ(scene().objects.size(), 2);  // with the studio's floor
    EXPECT_EQ(scene().sky.file, "builtin:studio");

    click(middle());
    drag(on("exponent"), on("exponent", 0.99F));
    EXPECT_GT(scene().objects[0].overrides.at("100% ##paint").exponent, 5e5F);
    xdotool("key ctrl+z");
    EXPECT_TRUE(scene().objects[0].overrides.empty());  // the whole drag was one step
    xdotool("key ctrl+shift+z");
    moveTo(middle());
    xdotool("keydown ctrl click 1 keyup ctrl");
    EXPECT_NEAR(scene().camera.focusDistance.value_or(0), scene().camera.distance(), 0.5);

    xdotool("key ctrl+s");
    xdotool("type look");
    click(on("Save"));
    EXPECT_FALSE(viewer->document().isModified());
    Assets assets;
    const Scene saved = loadScene(folder / "look.json", {}, assets);
    EXPECT_EQ(saved.camera, scene().camera);
    EXPECT_EQ(saved.objects.at(0).overrides, scene().objects[0].overrides);
}

// A body of one material under a lid of another.
constexpr std::string_view product =
    "mtllib product.mtl\n"
    "v -1 0 -1\nv 1 0 -1\nv 1 0 1\nv -1 0 1\nv -1 2 -1\nv 1 2 -1\nv 1 2 1\nv -1 2 1\n"
    "usemtl body\nf 4 3 7 8\nf 3 2 6 7\nf 2 1 5 6\nf 1 4 8 5\n"
    "usemtl lid\nf 8 7 6 5";

TEST_F(Window, AnArtistShootsAProduct) {
    folder.write("product.mtl", "newmtl body\nKd 0.5\nnewmtl lid\nKd 0.1");
    Image sky(16, 8, vec3(0.5F));
    sky.at(3, 2) = vec3(60);
    open("builtin:cornell");
    viewer->drop({folder.write("hall.hdr", encodeImage(sky, ImageFormat::Hdr)), folder / "product.mtl",
                  folder.write("product.obj", product)});
    finishLoading();
    EXPECT_TRUE(scene().sky.file.ends_with("hall.hdr"));

    click(middle());
    EXPECT_EQ(viewer->bench().selected().value().owner, 0);
    clickOn({"Library", "gold"});
    EXPECT_EQ(scene().objects[0].overrides.at("body").metallic, 1);
    moveTo(middle());
    xdotool("keydown ctrl click 1 keyup ctrl");
    EXPECT_LT(scene().camera.focus(), scene().camera.distance() - 0.9F);
    click(on("Camera"));
    drag(on("aperture", 0.1F), on("aperture", 0.2F));

    xdotool("key ctrl+r");
    clickOn({"size", "4K"});
    EXPECT_EQ(scene().film.size(), ivec2(3840, 2160));
    enter("width", "192");  // so that the test is quick
    enter("height", "108");
    enter("samples", "12");
    clickOn({"background", "transparent", "denoiser", "builtin", "Start"});
    finishLoading();
    xdotool("key ctrl+s");
    xdotool("type look");
    xdotool("key Return");

    const ByteImage still = decodeByteImage(readFile(folder / "product.png"));
    ASSERT_EQ(still.size(), ivec2(192, 108));
    EXPECT_EQ(still.at(0, 0).a, 0);
    EXPECT_EQ(still.at(96, 54).a, 255);
    EXPECT_GT(still.at(96, 54).r, still.at(96, 54).b + 10);
    const auto isShadow = [](glm::u8vec4 pixel) { return pixel.r == 0 && pixel.a > 50 && pixel.a < 250; };
    EXPECT_GT(std::ranges::count_if(still.pixels, isShadow), 100);
    for (const char* source : {"look.json", "product.png"}) {
        ASSERT_EQ(shell(fmt::format("\"$LUCIDA\" render {} -o again.png", source), folder.path()).status, 0);
        EXPECT_LE(largestDifference(decodeByteImage(readFile(folder / "again.png")), still), 1) << source;
    }
    EXPECT_TRUE(recentFiles().at(0).ends_with("look.json"));
}

TEST_F(Window, AStillCanBeCancelledAndAnErrorKeepsItsDialog) {
    open("builtin:cornell", {"still.samples=1000000", "film.width=64", "film.height=64"});
    xdotool("key ctrl+r");
    enter("file", "no/such/folder.png");
    click(on("Start"));
    EXPECT_FALSE(viewer->isBusy());
    enter("file", "long.png");
    click(on("Start"));
    EXPECT_TRUE(viewer->isBusy());
    click(on("Cancel"));
    converge(2);
    EXPECT_FALSE(std::filesystem::exists(folder / "long.png"));
    click(middle(), 4);
    click(on("Start"));
    xdotool("key ctrl+q");
    xdotool("key Escape");
    EXPECT_TRUE(viewer->isBusy());  // the question alone stops nothing
    click(on("Stop and save"));
    finishLoading();
    EXPECT_EQ(decodeByteImage(readFile(folder / "long.png")).width, 64);
}

TEST_F(Window, KeysAndShiftDragArrangeObjectsAndFly) {
    open(folder.write("s.json", R"({"version": 1, "camera": {"position": [0, 0, 9], "target": [0, 0, 0]},
        "objects": [{"shape": "sphere", "center": [0, 0, 0], "radius": 1}]})"));
    xdotool("keydown shift");
    drag(middle(), middle() + vec2(0, 64));
    xdotool("keyup shift");
    EXPECT_TRUE(near(scene().objects[0].translate, {0, -0.2F * 8 * std::tan(glm::radians(20.0F)), 0}, 0.02F));
    EXPECT_EQ(scene().camera.position, vec3(0, 0, 9));
    xdotool("key ctrl+d h");
    EXPECT_TRUE(scene().objects.at(1).hidden);
    xdotool("key Delete");
    EXPECT_EQ(scene().objects.size(), 1);
    EXPECT_EQ(scene().camera.position, vec3(0, 0, 9));
    xdotool("key w");
    EXPECT_LT(scene().camera.position.z, 9);
    EXPECT_NEAR(scene().camera.distance(), 9, 1e-4);
}

TEST_F(Window, AFileChangedOnDiskReloadsUnlessThatWouldLoseEdits) {
    const auto rewrite = [&](int emission, const char* expected) {
        folder.write("s.json", fmt::format(R"({{"version": 1, "sky": {{"color": 1, "emission": {}}}}})", emission));
        for (const Stopwatch wait; wait.seconds() < 30 && !contains(viewer->document().message, {expected});)
            viewer->frame();
    };
    open(folder.write("s.json", R"({"version": 1})"));
    drag(middle(), middle() + vec2(30, 0));
    const Camera turned = scene().camera;
    rewrite(2, "Reloaded");
    EXPECT_EQ(scene().sky.emission, 2);
    EXPECT_EQ(scene().camera, turned);
    clickOn({"Objects", "Add", "Sphere"});
    rewrite(3, "changed on disk");
    EXPECT_EQ(scene().sky.emission, 2);
    EXPECT_EQ(scene().objects.size(), 1);
    xdotool("key ctrl+s");
    EXPECT_TRUE(contains(readFile(folder / "s.json"), {R"("emission": 3)"}));
    clickOn({"Save", "Save"});
    EXPECT_FALSE(viewer->document().isModified());
}

TEST_F(Window, UndoDropsAStaleSelectionAndRedoOutlastsLookingAround) {
    open(folder.write("s.json", R"({"version": 1, "lights": [{"position": [9, 9, 9]}],
        "objects": [{"shape": "sphere", "center": [0, 0, 0], "radius": 1}]})"));
    click(middle());
    xdotool("key ctrl+d");
    xdotool("key ctrl+z");
    EXPECT_FALSE(viewer->bench().selected());
    drag(middle(), middle() + vec2(30, 0));
    const Camera turned = scene().camera;
    xdotool("key ctrl+shift+z");
    EXPECT_EQ(scene().objects.size(), 2);
    EXPECT_EQ(scene().camera, turned);
}

TEST_F(Window, EachViewDrawsAndTheDenoiserKeepsTheSamples) {
    open("builtin:cornell");
    converge(4);
    clickOn({"Render", "denoise", "Inspect"});
    std::set<std::vector<std::uint8_t>> seen;
    for (const char* view : {"albedo", "normals", "depth", "noise", "traversal cost", "picture"}) {
        clickOn({"show", view});
        EXPECT_GE(viewer->viewport().samples(), 4) << view;
        converge(viewer->viewport().samples() + 1);
        std::vector<std::uint8_t> patch(16);
        // Under Xvfb a swap copies the back buffer, and leaves it as it is.
        glReadPixels(100, 320, 4, 1, GL_RGBA, GL_UNSIGNED_BYTE, patch.data());
        EXPECT_TRUE(seen.insert(patch).second) << view;
    }
    const std::vector<vec2> errors = viewer->viewport().lastFrame().errors;
    ASSERT_GE(errors.size(), 2);
    EXPECT_LT(errors.back().y, errors.front().y);
}

TEST_F(Window, TheGalleryLeavesTheDocumentAloneUntilAsked) {
    open("builtin:cornell");
    viewer->startGallery(7);
    click(middle(), 4);
    click(on("Next"));
    EXPECT_FALSE(viewer->document().isModified());
    click(on("Edit this one"));
    finishLoading();
    EXPECT_FALSE(viewer->gallery().isOn());
    EXPECT_EQ(scene(), randomScene(viewer->gallery().seed()));
    EXPECT_GE(viewer->gallery().seed(), 8);
}

TEST_F(Window, GoesOnAfterAResetAndSavesTheEditsIfResetsGoOn) {
    open("builtin:cornell");
    click(middle(), 4);
    const auto reset = [] {
        glad_glGetError = [] { return GLenum{0x0507}; };
        glad_glGetString = [](GLenum /*name*/) -> const GLubyte* { return nullptr; };
    };
    for (int i = 0; i < 2; ++i) {
        reset();
        for (const auto broken = glad_glGetError; glad_glGetError == broken;) viewer->frame();
        EXPECT_TRUE(contains(viewer->document().message, {"reset", "goes on"}));
        EXPECT_EQ(viewer->viewport().samples(), 0);
        converge(2);
        finishLoading();
    }
    reset();
    EXPECT_TRUE(contains(errorOf([&] { converge(1000); }), {"reset", "lucida-0001.json"}));
    Assets assets;
    EXPECT_EQ(loadScene(folder / "lucida-0001.json", {}, assets).camera, scene().camera);
}

TEST_F(Window, IsServedWhileKernelsCompile) {
    open("builtin:cornell");
    converge(2);
    static const auto own = glCreateProgram;
    static const std::thread::id served = std::this_thread::get_id();
    static std::atomic<bool> isHeld = true;
    const Replacement slowDriver(glCreateProgram, [] {
        if (std::this_thread::get_id() != served) isHeld.wait(true);
        return own();
    });
    viewer->drop({"builtin:studio"});
    for (const Stopwatch wait; wait.seconds() < 30 && viewer->viewport().activity().empty();) viewer->frame();
    EXPECT_EQ(shell(fmt::format("xdotool mousemove {:.0f} {:.0f} click 4", middle().x, middle().y)).status, 0);
    const Camera before = scene().camera;
    for (int i = 0; i < 8; ++i) viewer->frame();
    EXPECT_TRUE(contains(viewer->viewport().activity(), {"Compiling"}));
    EXPECT_NE(scene().camera, before);
    isHeld = false;
    isHeld.notify_all();
    finishLoading();
    converge(2);
}

TEST_F(Window, AStillGoesOnWhileMinimised) {
    open("builtin:cornell", {"still.samples=1000000", "film.width=64", "film.height=64"});
    xdotool("key ctrl+r");
    click(on("Start"));
    minimise();
    const auto samples = [&] { return viewer->viewport().shoot().current.total.samples; };
    for (int i = 0; i < 3; ++i) viewer->frame();
    const int goal = samples() + 200;
    for (const Stopwatch wait; wait.seconds() < 120 && samples() < goal;) viewer->frame();
    EXPECT_GE(samples(), goal);
}

TEST(Style, IsScaledOnceWhereTheWindowsUnitsAreScaledToo) {
    const auto sizesAt = [](float desktopScale, float pixelsPerUnit) {
        ImGui::CreateContext();
        applyStyle(desktopScale, pixelsPerUnit);
        const ImGuiIO& io = ImGui::GetIO();
        const vec2 sizes(io.Fonts->ConfigData[0].SizePixels * io.FontGlobalScale, ImGui::GetStyle().WindowPadding.x);
        ImGui::DestroyContext();
        return sizes;
    };
    EXPECT_EQ(sizesAt(2, 2), sizesAt(1, 1));
    EXPECT_EQ(sizesAt(2, 1), 2.0F * sizesAt(1, 1));
}

TEST_F(Window, WorkIsNotLostToABadFileOrToQuitting) {
    open("builtin:cornell");
    viewer->drop({folder.write("bad.ply", "ply\n")});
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
    EXPECT_EQ(viewer->viewport().inspect([](Pipeline& pipeline) { return pipeline.renderer().image().height; }), 90);
}

TEST_F(Window, AnOldOpenGlIsNamed) {
    const Outcome outcome = shell("LIBGL_ALWAYS_SOFTWARE=1 MESA_GL_VERSION_OVERRIDE=3.3 timeout 60 \"$LUCIDA\"");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_TRUE(contains(outcome.output, {"OpenGL 4.3", "3.3", "llvmpipe"}));
}

TEST_F(Window, IfTheFirstOfSeveralDroppedModelsFailsTheNextTakesItsPlace) {
    open("builtin:cornell");
    viewer->drop({folder.write("bad.ply", "ply\n"), folder.write("a.obj", product), folder.write("b.obj", product)});
    finishLoading();
    EXPECT_EQ(scene().objects.size(), 3);  // with the studio's floor
}

TEST(Loading, SaysWhatItIsBusyWithAndHowFarItHasCome) {
    std::promise<void> halfway;
    std::promise<void> seen;
    Task<Loaded> loading = startLoading("logo.png", [&] {
        reportProgress(1, 2);
        halfway.set_value();
        seen.get_future().wait();
        return Scene();
    });
    halfway.get_future().wait();
    EXPECT_EQ(loading.fraction(), 0.25F);
    EXPECT_EQ(loading.activity(), "Reading logo.png");
    seen.set_value();
    EXPECT_FALSE(loading.take().trees);
}

TEST(Loading, AnImageDoesNotMakeItSortTheModelsAgain) {
    Scene scene;
    scene.objects.push_back(objectOf(sphereMesh(4)));
    EXPECT_TRUE(startLoading("ball.obj", [&] { return scene; }).take().trees);
    EXPECT_FALSE(startLoading(
                     "logo.png", [&] { return scene; }, scene)
                     .take()
                     .trees);
}

TEST_F(Window, ANumberThatIsTypedPastItsRangeStillSavesAndOpens) {
    open(folder.write("s.json", R"({"version": 1, "sky": {"color": 1}})"));
    click(on("Sky"));
    moveTo(on("emission"));
    for (const char* step : {"keydown ctrl", "click 1", "keyup ctrl", "type 1e30", "key Return", "key ctrl+s"})
        xdotool(step);
    Assets assets;
    EXPECT_EQ(loadScene(folder / "s.json", {}, assets).sky.emission, 1e12F);
}

TEST_F(Window, ALogoThatWasEditedAndIsDroppedAgainShowsItsNewPixels) {
    open(folder.write("s.json",
                      R"({"version": 1, "objects": [{"shape": "sphere", "center": [0, 0, 0], "radius": 1}]})"));
    for (const glm::u8vec4 color : {glm::u8vec4(255, 0, 0, 255), glm::u8vec4(0, 0, 255, 255)}) {
        viewer->drop({folder.write("logo.png", pngWithAlpha(ByteImage(4, 4, color)))});
        xdotool("sleep 0");
        click(on("A label"));
        finishLoading();
        click(middle() + vec2(0, color.r > 0 ? -60 : 60));
    }
    ASSERT_EQ(scene().objects[0].labels.size(), 2);
    for (const Label& label : scene().objects[0].labels) EXPECT_EQ(label.image->at(0, 0), vec4(0, 0, 1, 1));
}

TEST_F(Window, EscapeOrQuittingEndsAnImport) {
    std::filesystem::permissions(folder.write("reader", "#!/bin/sh\necho $$ > new; mv new pid; exec sleep 600"),
                                 std::filesystem::perms::owner_all);
    const Variable reader("LUCIDA_PYTHON", folder / "reader");
    open(folder.write("s.json", R"({"version": 1, "sky": {"color": 1}})"));
    for (const char* key : {"Escape", "ctrl+q"}) {
        std::filesystem::remove("pid");
        viewer->drop({folder.write("m.usda", "#usda 1.0")});
        for (const Stopwatch wait; wait.seconds() < 60 && !std::filesystem::exists("pid");) viewer->frame();
        xdotool(fmt::format("key {}", key));
        viewer->isOpen() ? finishLoading() : viewer.reset();
        EXPECT_NE(shell("kill $(cat pid)").status, 0) << key;
    }
    EXPECT_FALSE(viewer);
}

TEST_F(Window, UnsavedWorkOutlastsASignalOrACrashAndIsOfferedOnce) {
    const std::string file = folder.write(
        "s.json", R"({"version": 1, "sky": {"color": 1}, "camera": {"position": [0, 0, 9], "target": [0, 0, 0]}})");
    for (const auto& [signal, status] : {std::pair{"TERM", 143}, std::pair{"KILL", 137}}) {
        viewer.reset();
        const Outcome outcome = shell(fmt::format(R"("$LUCIDA" s.json --size 720x640 &
            until ls state/lucida/recovery/*.json || ! kill -0 $!; do xdotool mousemove 150 300 click 4 sleep 0.2; done
            kill -{} $!; wait $!)",
                                                  signal));
        EXPECT_EQ(outcome.status, status) << outcome.output;
        open(folder.write("other.json", R"({"version": 1, "sky": {"color": 0}})"));
        click(on("Recover it"));
        finishLoading();
        EXPECT_LT(scene().camera.distance(), 9);
        EXPECT_EQ(viewer->document().sceneFile(), file);
        EXPECT_TRUE(viewer->document().isModified());
        EXPECT_TRUE(findLeftovers().empty());  // this viewer's own copy is locked
        xdotool("key ctrl+q");
        click(on("Discard"));
    }
    open(file);
    EXPECT_FALSE(viewer->bench().widgets.find("Recover it"));
    click(middle(), 4);
    click(middle(), 4);
    const Camera last = scene().camera;
    open(file);  // which ends the first viewer as a signal does, too soon for the regular copy
    click(on("Recover it"));
    finishLoading();
    EXPECT_EQ(scene().camera, last);
}

}  // namespace
}  // namespace lucida::test
