#include "support/command.h"

namespace lucida::test {
namespace {

class StudioCommand : public Command {
protected:
    ByteImage picture(const std::string& name) { return decodeByteImage(readFile(folder / name)); }
    std::string framesIn(const std::string& film) {
        return shell("ffprobe -v error -count_frames -show_entries stream=nb_read_frames -of csv=p=0 " + film,
                     folder.path())
            .output;
    }

    // A red lamp over the upper half of a floor, from the side.
    std::string ball = folder.write("ball.json", R"({"version": 1, "sky": {"color": 0}, "still": {"samples": 4},
        "film": {"width": 32, "height": 32, "filter": "box"}, "camera": {"position": [0, 0.5, 8], "target": [0, 0, 0]},
        "materials": {"glow": {"color": 0, "emission": [1, 0, 0]}},
        "objects": [{"shape": "sphere", "center": [0, 1, 0], "radius": 1, "material": "glow"},
                    {"shape": "plane", "point": [0, 0, 0], "normal": [0, 1, 0], "shadow_catcher": true, "hidden": true}],
        "views": {"near": {"position": [0, 1, 2], "target": [0, 1, 0]}, "away": {"position": [0, 1, 2], "target": [0, 1, 9]}},
        "looks": {"green": {"materials.glow.emission": [0, 1, 0]}, "blue": {"materials.glow.emission": [0, 0, 1]}}})");
};

TEST_F(StudioCommand, ASolidBackgroundIsExactWhateverTheExposure) {
    succeed(
        "render ball.json --set film.background=solid --set film.background_color=[1,0.2159,0] --set film.exposure=-3 "
        "-o a.png");
    EXPECT_EQ(picture("a.png").at(0, 0), glm::u8vec4(255, 128, 0, 255));
}

TEST_F(StudioCommand, ACatcherShowsItsShareOfTheMirrorImageUntilThatFades) {
    const std::string mirror = "render ball.json --set objects.1.hidden=false --set objects.1.catcher.reflection=0.25 ";
    succeed(mirror + "-o a.exr");
    succeed(mirror + "--set objects.1.catcher.fade=0.01 -o b.exr");
    EXPECT_TRUE(near(image("a.exr").at(16, 22), {0.25F, 0, 0}, 0.01F));
    EXPECT_TRUE(near(image("b.exr").at(16, 22), vec3(0), 0.01F));
}

TEST_F(StudioCommand, RendersEachLookInEachView) {
    succeed("render ball.json --look all --view all -o '{view}-{look}.exr'");
    EXPECT_TRUE(near(image("near-green.exr").at(16, 16), {0, 1, 0}));
    EXPECT_TRUE(near(image("near-blue.exr").at(16, 16), {0, 0, 1}));
    EXPECT_TRUE(near(image("away-blue.exr").at(16, 16), vec3(0)));
    expectRefusal("render ball.json --look gren -o a.png", 1, {"gren", "green"});
}

TEST_F(StudioCommand, MakesFilmsOfEachKind) {
    succeed("render ball.json --turntable --frames 3 --size 33x17 -o 'a %d.mp4' -o a.webm -o a.gif");
    for (const char* film : {"'a %d.mp4'", "a.webm", "a.gif"}) EXPECT_EQ(framesIn(film), "3\n") << film;
    EXPECT_EQ(shell("ls | grep -c frames", folder.path()).output, "0\n");
}

TEST_F(StudioCommand, AFilmNeedsFfmpegFirstAndKeepsItsFramesIfThatFails) {
    const std::string film = "render ball.json --turntable --frames 3 -o a.mp4 --stats stats.json";
    EXPECT_TRUE(contains(run(film, "LUCIDA_FFMPEG=absent").output, {"needs ffmpeg"}));
    EXPECT_EQ(shell("ls | grep -c frames", folder.path()).output, "0\n");

    const std::string broken =
        folder.write("broken", "#!/bin/sh\ncase $* in *-encoders*) echo 'V libx264 H.264' ;; *) exit 1 ;; esac\n");
    std::filesystem::permissions(broken, std::filesystem::perms::owner_all);
    EXPECT_EQ(run(film, "LUCIDA_FFMPEG=./broken").status, 1);
    succeed(film);
    EXPECT_EQ(json("stats.json")["pictures"], 0);
    EXPECT_EQ(framesIn("a.mp4"), "3\n");
}

// The ball is 2 wide and moves by 4 while the shutter is open, so it covers its middle for half of the time.
TEST_F(StudioCommand, TheShutterSpreadsWhatMoves) {
    const std::string sweep = "render ball.json --spp 64 --sweep objects.0.center.0=-4:4 --frames 3 --frame-range 2 ";
    succeed(sweep + "-o 'sharp#.exr'");
    succeed(sweep + "--shutter 1 -o 'blurred#.exr'");
    EXPECT_NEAR(image("sharp2.exr").at(16, 10).r, 1, 1e-4);
    EXPECT_NEAR(image("blurred2.exr").at(16, 10).r, 0.5, 0.05);
}

TEST_F(StudioCommand, ALooksCameraKeysActOnEachView) {
    folder.write("ball.json", replaced(readFile(ball), R"("green": {)", R"("green": {"camera.fov": 120, )"));
    succeed("render ball.json --look all --view all -o '{view}-{look}.exr'");
    EXPECT_TRUE(near(image("near-green.exr").at(16, 16), {0, 1, 0}));
    EXPECT_TRUE(near(image("near-green.exr").at(16, 4), vec3(0)));  // the ball fills a narrower view
    EXPECT_TRUE(near(image("near-blue.exr").at(16, 4), {0, 0, 1}));
    succeed("render ball.json --look green --view near --set camera.fov=40 -o set.exr");
    EXPECT_TRUE(near(image("set.exr").at(16, 4), {0, 1, 0}));
}

TEST_F(StudioCommand, NoLooksNameLeadsOutOfItsFolder) {
    folder.write("ball.json", replaced(replaced(readFile(ball), R"("green")", R"("..")"), R"("blue")", R"("")"));
    succeed("render ball.json --look all -o 'out/{look}/a.png'");
    EXPECT_EQ(shell("find . -name '*.png' | LC_ALL=C sort", folder.path()).output, "./out/_/a.png\n./out/__/a.png\n");
}

TEST_F(StudioCommand, AllLooksShareOneLoadOfTheirModel) {
    folder.write("m.obj", "mtllib lost.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3");
    const Outcome outcome = run(
        R"(render ball.json --set 'objects.2={"file": "m.obj"}' --look all --view all -o a.png --stats s.json --quiet)");
    EXPECT_EQ(outcome.output.find("lost.mtl"), outcome.output.rfind("lost.mtl")) << outcome.output;
    EXPECT_TRUE(contains(outcome.output, {"lost.mtl"}));
    EXPECT_EQ(json("s-near-green.json")["mesh_uploads"], 1);
}

TEST_F(StudioCommand, AFilmsFolderMayHaveAnyName) {
    for (const char* name : {"Take #2/t.mp4", "what?/t.gif", "100%d: a&b/#?.webm"}) {
        std::filesystem::create_directory(Path(folder / name).parent_path());
        succeed(fmt::format("render ball.json --turntable --frames 3 -o '{}'", name));
        std::filesystem::rename(folder / name, folder / "film");
        EXPECT_EQ(framesIn("film"), "3\n") << name;
    }
}

}  // namespace

}  // namespace lucida::test
