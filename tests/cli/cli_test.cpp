#include "support/command.h"

namespace lucida::test {
namespace {

TEST_F(Command, RenderWritesEachFormatAndItsStatistics) {
    const Outcome outcome =
        run("render -o '100% {}.png' grey.json -o a.jpg -o a.exr -o a.hdr -o a.pfm --spp 3 --size 6x4 --stats s.json "
            "--quiet");
    ASSERT_EQ(outcome.status, 0) << outcome.output;
    EXPECT_EQ(outcome.output, "");
    for (const char* name : {"100% {}.png", "a.jpg"})
        EXPECT_TRUE(near(decodeImage(readFile(folder / name)).at(5, 3), vec3(0.5F), 0.01F)) << name;
    for (const char* name : {"a.exr", "a.hdr"})
        EXPECT_EQ(decodeImage(readFile(folder / name)), Image(6, 4, vec3(0.25F))) << name;
    EXPECT_TRUE(readFile(folder / "a.pfm").ends_with(bytesOf(0.25F)));
    EXPECT_EQ(json("s.json")["spp"], 3);
    EXPECT_GT(json("s.json")["startup_seconds"], 0);
}

TEST_F(Command, TheFirstStopEndsTheRender) {
    ASSERT_EQ(run("render grey.json -o a.png --time 0 --spp 1000 --stats s.json").status, 0);
    EXPECT_EQ(json("s.json")["spp"], 1);
}

TEST_F(Command, AnInterruptSavesWhatThereIs) {
    // The first line of progress shows that sampling has begun.
    const Outcome outcome = shell(
        R"("$LUCIDA" render grey.json -o a.exr --time 600 2> log & until grep -qs left log; do sleep 0.05; done; kill -INT $!; wait $!)",
        folder.path());
    EXPECT_EQ(outcome.status, 0);
    EXPECT_TRUE(contains(readFile(folder / "log"), {"Stopped at"}));
    EXPECT_EQ(decodeImage(readFile(folder / "a.exr")).at(0, 0), vec3(0.25F));
}

TEST_F(Command, InfoDescribesAFile) {
    folder.write("t.obj", "mtllib lost.mtl\nv 0 0 0\nv 1 0 0\nv 0 2 0\nusemtl caf\xE9\nf 1 2 3");
    ASSERT_EQ(run("info t.obj --json > i.json").status, 0);
    const nlohmann::json info = json("i.json");
    EXPECT_EQ(info["triangles"], 1);
    EXPECT_EQ(info["bounds"]["max"], nlohmann::json({1, 2, 0}));
    EXPECT_TRUE(contains(info["warnings"][0].get<std::string>(), {"t.obj", "lost.mtl"}));
    EXPECT_TRUE(contains(run("info").output, {"device:", "builtin:showpiece"}));
}

TEST_F(Command, AFailureIsOneLineAndLeavesTheOldOutput) {
    folder.write("old.png", "precious");
    folder.write("bad.ply", "ply\n");
    folder.write("bad.hdr", "#?RADIANCE\n");
    expectRefusal("render lost.json -o old.png", 1, {"lost.json"});
    expectRefusal("render bad.ply -o old.png", 1, {"bad.ply", "cut short"});
    expectRefusal("render grey.json --sky bad.hdr -o old.png", 1, {"bad.hdr"});
    expectRefusal("render grey.json --set camera.fvo=1 -o old.png", 1, {"fvo", "\"fov\""});
    expectRefusal("render grey.json --time 600 -o old.png -o no/such/a.png", 1, {"no/such/a.png", "cannot be written"});
    expectRefusal("grey.json", 1, {"lucida render"});
    EXPECT_EQ(readFile(folder / "old.png"), "precious");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 4);
}

TEST_F(Command, WrongUsageHasStatusTwo) {
    expectRefusal("render", 2, {"--output"});
    expectRefusal("render -o a.tif", 2, {"a.tif", ".png"});
    expectRefusal("render -o a.gif", 2, {"film", "--turntable"});
    expectRefusal("render -o a.png --size 12", 2, {"--size"});
    expectRefusal("render -o a.png --spp 0", 2, {"--spp"});
    expectRefusal("render -o a.png --set nothing", 2, {"KEY=VALUE"});
    expectRefusal("render -o a.png --layers", 2, {".exr"});
    expectRefusal("render -o a.png --frames 3", 2, {"--turntable"});
    expectRefusal("render -o a.png --sweep camera.fov=1", 2, {"FROM:TO"});
    expectRefusal("render -o a.png --sweep camera.fov=0:9:log", 2, {"logarithmic"});
    expectRefusal("render -o a.png --turntable --frame-range 0:3", 2, {"from 1"});
    expectRefusal("grey.json render -o a.png", 2, {"command"});
}

TEST_F(Command, AFullDiskLeavesTheLastGoodFile) {
    const std::string render = "render builtin:cornell --size 64x64 -o a.exr --checkpoint c --spp ";
    succeed(render + "1");
    const std::string picture = readFile(folder / "a.exr");
    const std::string checkpoint = readFile(folder / "c");
    const Outcome outcome = shell("ulimit -f 8; \"$LUCIDA\" " + render + "2", folder.path());
    EXPECT_EQ(outcome.status, 1);
    EXPECT_TRUE(contains(outcome.output, {"c: cannot be written", "too large"}));
    EXPECT_EQ(readFile(folder / "a.exr"), picture);
    EXPECT_EQ(readFile(folder / "c"), checkpoint);
    for (const std::string name : {"full.png", "full.jpg", "full.exr", "full.hdr", "full.pfm"}) {
        std::filesystem::create_symlink("/dev/full", folder / name);
        expectRefusal("render builtin:cornell --size 64x64 --spp 1 --quiet -o a.exr -o " + name, 1, {name, "No space"});
    }
    EXPECT_EQ(readFile(folder / "a.exr"), picture);
}

TEST_F(Command, CheckFindsEachKnownAnswerUnderEachSchedule) {
    const Outcome outcome = run("check --json");
    EXPECT_EQ(outcome.status, 0) << outcome.output;
    const nlohmann::json report = nlohmann::json::parse(outcome.output);
    for (const char* schedule : {"single", "wavefront"})
        EXPECT_TRUE(contains(report.at(schedule).at("caustics").get<std::string>(), {"right", "for 1,"}));
}

TEST_F(Command, TheManualAndTheSchemaComeFromTheTables) {
    EXPECT_TRUE(
        contains(run("manual").output, {".TH LUCIDA", "\\-\\-first\\-sample K", "focus_distance", "Default: 40"}));
    succeed("schema > schema.json");
    EXPECT_EQ(json("schema.json")["definitions"]["camera"]["properties"]["fov"]["maximum"], 360);
}

TEST_F(Command, AnOldOpenGlIsNamed) {
    if (run("info").output.find("Mesa") == std::string::npos) GTEST_SKIP() << "only Mesa can pretend to be older";
    const Outcome outcome = run("render grey.json -o a.png", "MESA_GL_VERSION_OVERRIDE=3.3");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_TRUE(contains(outcome.output, {"OpenGL 4.3", "3.3"}));
}

}  // namespace
}  // namespace lucida::test
