#include <set>

#include "core/embedded.h"
#include "io/image/exr_channels.h"
#include "io/image/image_writer.h"
#include "support/command.h"
#include "support/gpu.h"

namespace lucida {

const EmbeddedFiles& releasedFiles();  // tests/released/

namespace test {
namespace {

const std::string cornell = "render builtin:cornell --size 32x32 --quiet --set render.guiding=false ";

TEST_F(Command, MergedPartsEqualTheSingleRender) {
    succeed(cornell + "--spp 16 --layers -o whole.exr -o whole.png");
    for (const auto& [first, count] : {std::pair{0, 3}, std::pair{3, 5}, std::pair{8, 1}, std::pair{9, 7}})
        succeed(cornell + fmt::format("--layers --first-sample {0} --spp {1} -o {0}.exr", first, count));
    succeed("merge 9.exr 0.exr -o some.exr");
    succeed("merge 8.exr some.exr 3.exr -o merged.exr -o merged.png");
    const Channels whole = readExrRows(folder / "whole.exr", 0, 32);
    for (const auto& [name, values] : readExrRows(folder / "merged.exr", 0, 32)) {
        for (size_t i = 0; i < values.pixels.size(); ++i)
            ASSERT_NEAR(values.pixels[i], whole.at(name).pixels[i], 1e-4 * (1 + std::abs(values.pixels[i]))) << name;
    }
    EXPECT_LT(relativeError(image("merged.png"), image("whole.png")), 1e-6);
}

TEST_F(Command, MergeRefusesWhatDoesNotBelongTogether) {
    succeed("render grey.json --spp 4 -o a.exr");
    succeed("render grey.json --spp 4 --first-sample 3 -o b.exr");
    succeed("render grey.json --spp 4 --first-sample 4 --set camera.fov=35 -o c.exr");
    expectRefusal("merge a.exr b.exr -o m.exr", 1, {"a.exr", "b.exr", "sample 3"});
    expectRefusal("merge a.exr c.exr -o m.exr", 1, {"c.exr", "camera.fov", "35"});
    expectRefusal("merge a.exr grey.json -o m.exr", 1, {"grey.json"});
    EXPECT_FALSE(exists("m.exr"));
}

TEST_F(Command, AnyChangeToAModelMakesAnotherScene) {
    const auto part = [&](const char* name, const char* normal, const char* first, const char* second) {
        folder.write("m.obj", fmt::format("mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nvn {}\n"
                                          "usemtl {}\nf 1//1 2//1 3//1\nusemtl {}\nf 2//1 4//1 3//1",
                                          normal, first, second));
        succeed(fmt::format("render m.obj --size 8x8 --spp 1 --first-sample {0} -o {0}.exr", name));
    };
    folder.write("m.mtl", "newmtl a\nKd 0.1\nnewmtl b\nKd 0.9");
    part("0", "0 0 1", "a", "b");
    part("1", "0 0 1", "b", "a");
    part("2", "0 0.6 0.8", "a", "b");
    part("3", "0 0 1", "a", "b");
    expectRefusal("merge 0.exr 1.exr -o m.exr", 1, {"another scene"});
    expectRefusal("merge 0.exr 2.exr -o m.exr", 1, {"normals"});
    succeed("merge 0.exr 3.exr -o m.exr");
}

TEST_F(Command, ACheckpointServesOnlyItsOwnKindOfRender) {
    const std::string sweep = "render grey.json --spp 1 --frames 3 --checkpoint c -o '#.png' --sweep camera.fov=10:90";
    succeed(sweep);
    for (const std::string change : {":log", " --turntable", " --set film.exposure=3"})
        expectRefusal(sweep + change, 1, {"c: it is of 3 frames"});
    succeed("render grey.json --spp 1 --layers --checkpoint layered -o a.exr");
    expectRefusal("render grey.json --spp 1 --checkpoint layered -o a.exr", 1, {"begun with --layers"});
    expectRefusal("render grey.json --checkpoint ./a.exr -o a.exr", 2, {"a.exr", "overwrite"});
    expectRefusal("render grey.json --stats grey.json -o a.exr", 2, {"grey.json", "overwrite"});
}

TEST_F(Command, TwentyKillsLoseNothing) {
    const std::string render = cornell + "--checkpoint c --checkpoint-every 0 -o a.exr --spp ";
    succeed(render + "1");
    Random random(3);
    for (int i = 0; i < 20; ++i) {
        // The time counts from the first new checkpoint, so that the kill falls among the writing.
        shell(fmt::format(R"(touch mark; "$LUCIDA" {}99999 & until [ c -nt mark ] || ! kill -0 $!; do sleep 0.01; done
                             sleep {}; kill -KILL $!; wait)",
                          render, random.between(0, 0.03F)),
              folder.path());
        ASSERT_EQ(image("c").size(), ivec2(32));
        ASSERT_EQ(image("a.exr").size(), ivec2(32));
    }
    succeed(render + "1 --stats s.json");
    const int reached = json("s.json")["spp"];
    EXPECT_GT(reached, 20);
    succeed(render + std::to_string(reached + 5));
    succeed(cornell + fmt::format("-o single.exr --spp {}", reached + 5));
    EXPECT_LT(relativeError(image("a.exr"), image("single.exr")), 1e-10);
    for (const auto& entry : std::filesystem::directory_iterator(folder.path()))
        EXPECT_NE(entry.path().extension(), ".tmp");
    expectRefusal(render + "9 --set materials.white.color=0.1", 1, {"another scene", "materials.white.color"});
}

TEST_F(Command, ReleasedCheckpointsAndPartsStillOpen) {
    for (const char* name : {"checkpoint-v1.exr", "part-v1.exr", "frames-v1.json", "picture-v1.png", "kept-v1.json"})
        folder.write(name, releasedFiles().at(name));
    succeed("render kept-v1.json --checkpoint checkpoint-v1.exr --spp 1 --stats s.json -o first.exr");
    EXPECT_EQ(json("s.json")["spp"], 8);
    succeed("merge first.exr part-v1.exr -o merged.exr");
    succeed("render picture-v1.png --spp 16 -o again.exr");
    EXPECT_TRUE(near(meanOf(image("merged.exr")), meanOf(image("again.exr")), 0.02F));
    folder.write("f1.png", releasedFiles().at("picture-v1.png"));
    succeed("render kept-v1.json --turntable --frames 2 --spp 1 --checkpoint frames-v1.json -o 'f#.png'");
    EXPECT_EQ(readFile(folder / "f1.png"), releasedFiles().at("picture-v1.png"));
    EXPECT_TRUE(exists("f2.png"));
}

// This model's normals are not what they were then.
TEST_F(Command, PartsOfBothRevisionsOfTheIdentityMerge) {
    for (const char* name : {"roof.obj", "roof-checkpoint-v1.exr", "roof-part-v1-revision2.exr"})
        folder.write(name, releasedFiles().at(name));
    succeed("render roof.obj --size 8x6 --checkpoint roof-checkpoint-v1.exr --spp 1 --stats s.json -o first.exr");
    EXPECT_EQ(json("s.json")["spp"], 4);
    succeed("merge first.exr roof-part-v1-revision2.exr -o merged.exr");
}

TEST_F(Command, BenchReportsBothSchedules) {
    const Variable cache("XDG_CACHE_HOME", utf8(folder.path()));
    succeed("bench grey.json --json > b.json");
    for (const char* name : {"single", "wavefront"})
        EXPECT_GT(json("b.json")["schedules"][name]["million_samples_a_second"], 0);
    ASSERT_EQ(run("render grey.json --spp 1 -o a.exr --stats s.json", "LUCIDA_SCHEDULE=").status, 0);
    EXPECT_EQ(json("s.json")["schedule"], json("b.json")["fastest"]);
}

TEST_F(Command, ASweepGivesNumberedFramesAndASheet) {
    succeed("render grey.json --spp 1 --sweep sky.emission=1:16:log --frames 3 -o 'e.###.exr' -o sheet.png");
    EXPECT_EQ(image("e.002.exr").at(0, 0), vec3(1));
    EXPECT_EQ(image("e.003.exr").at(0, 0), vec3(4));
    EXPECT_GT(image("sheet.png").pixels.size(), 3 * 20 * 10);
    succeed("render grey.json --spp 1 --sweep 'sky.color=[1,0,0],[0,1,0]' -o '#.exr' --frame-range 2");
    EXPECT_EQ(image("2.exr").at(0, 0), vec3(0, 1, 0));
    succeed("render grey.json --spp 1 --sweep render.max_bounces=0:4 --frame-range 2::2 -o 'b#.png'");
    expectRefusal("render grey.json --sweep camera.fov=10:500 -o 'x#.png'", 1, {"camera.fov", "360"});
    expectRefusal("render grey.json --sweep camera.fov=10,abc,30 -o bad.png", 1, {"camera.fov", "abc"});
    std::set<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(folder.path()))
        names.insert(utf8(entry.path().filename()));
    EXPECT_EQ(names, (std::set<std::string>{"grey.json", "e.001.exr", "e.002.exr", "e.003.exr", "sheet.png", "2.exr",
                                            "b2.png", "b4.png"}));
}

TEST_F(Command, ATurntableGoesOnceAround) {
    folder.write("t.json", "{\"version\": 1," + headOn(R"("sky": {"color": 0}, "materials": {"m": {"emission": 1}},
        "objects": [{"shape": "sphere", "center": [0.5, 0.5, 0], "radius": 0.45, "material": "m"}])") +
                               "}");
    succeed("render t.json --turntable --frames 4 --spp 1 -o '#.exr'");
    EXPECT_TRUE(near(quarterOf(image("1.exr"), 1, 0), vec3(1), 0.05F));
    EXPECT_TRUE(near(quarterOf(image("3.exr"), 0, 0), vec3(1), 0.05F));
    EXPECT_EQ(quarterOf(image("3.exr"), 1, 0), vec3(0));
}

TEST_F(Command, LiveFramesDrawOnThoseBeforeThem) {
    const std::string turntable = "render builtin:color-bleeding --size 64x48 --turntable --frames 720 --frame-range ";
    succeed(turntable + "10 --spp 128 -o 'truth#.exr'");
    succeed(turntable + "10 --spp 1 -o 'raw#.exr'");
    succeed(turntable + "10 --spp 1 --live -o 'alone#.exr'");
    succeed(turntable + "1:10 --spp 1 --live -o 'live#.exr'");
    succeed(turntable + "1:10 --spp 1 --live --live-share 0.25 -o 'sparse#.exr'");
    const Image truth = image("truth10.exr");
    const auto errorIn = [&](const std::string& name) {
        const Image picture = image(name + "10.exr");
        float sum = 0;
        for (size_t i = 0; i < truth.pixels.size(); ++i)
            sum += glm::distance(glm::sqrt(picture.pixels[i]), glm::sqrt(truth.pixels[i]));
        return sum;
    };
    EXPECT_LT(errorIn("live"), 0.85 * errorIn("alone"));
    EXPECT_GT(errorIn("sparse"), errorIn("live"));
    EXPECT_LT(errorIn("sparse"), 0.6 * errorIn("raw"));
}

TEST_F(Command, AnAnimationMovesItsModelUnderAStillCameraAndBuildsNothingAgain) {
    folder.write("m.bin", bytesOf(0.F, 0.F, 0.F, 1.F, 0.F, 0.F, 0.F, 1.F, 0.F, /* times */ 0.F, 1.F,
                                  /* places */ 0.F, 0.F, 0.F, 4.F, 0.F, 0.F, /* sizes */ 1.F, 1.F, 1.F, 3.F, 3.F, 3.F));
    folder.write("m.gltf", R"({"asset": {"version": "2.0"}, "buffers": [{"uri": "m.bin"}], "nodes": [{"mesh": 0}],
        "bufferViews": [{"buffer": 0, "byteLength": 92}], "scenes": [{"nodes": [0]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3},
                      {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "type": "SCALAR", "count": 2},
                      {"bufferView": 0, "byteOffset": 44, "componentType": 5126, "type": "VEC3", "count": 2},
                      {"bufferView": 0, "byteOffset": 68, "componentType": 5126, "type": "VEC3", "count": 2}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "animations": [{"samplers": [{"input": 1, "output": 2}],
                        "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]},
                       {"samplers": [{"input": 1, "output": 3}],
                        "channels": [{"sampler": 0, "target": {"node": 0, "path": "scale"}}]}]})");
    const std::string render = "render m.gltf --size 32x16 --spp 1 --set sky.color=1 --set render.max_bounces=0 ";
    succeed(render + "--animate --fps 2 -o '#.exr' --stats s.json");
    EXPECT_EQ(json("s.json")["pictures"], 3);
    EXPECT_EQ(json("s.json")["mesh_uploads"], 1);
    const auto middleOfShadow = [&](const char* name) {
        const Image picture = image(name);
        vec2 sum(0);
        for (int i = 0; i < 32 * 16; ++i) sum += (1 - picture.pixels[i].r) * vec2(i % 32, 1);
        return sum.x / sum.y;
    };
    EXPECT_GT(middleOfShadow("2.exr"), middleOfShadow("1.exr") + 5);
    EXPECT_GT(middleOfShadow("3.exr"), middleOfShadow("2.exr") + 5);
    succeed("info m.gltf --set objects.0.time=0.25 --json > i.json");
    EXPECT_EQ(json("i.json")["bounds"]["min"][0], 1);
    succeed("info m.gltf --set objects.0.time=0.5 --set objects.0.animation=all --json > i.json");
    EXPECT_EQ(json("i.json")["bounds"]["max"][0], 4);
    expectRefusal("render grey.json --at 1 -o a.png", 1, {"grey.json", "animation"});
}

TEST_F(Command, ABatchIsSeededAndSkipsWhatIsFinished) {
    succeed("random --seed 6 --size 24x16 -o six.json");
    succeed("batch --seed 5 --count 2 --size 24x16 --spp 1 -o out");
    nlohmann::json batched = json("out/scene-0006.json");
    batched.erase("still");
    EXPECT_EQ(batched, json("six.json"));
    EXPECT_NE(json("out/scene-0005.json"), json("out/scene-0006.json"));
    succeed("batch --seed 5 --count 3 --size 24x16 --spp 1 -o out --stats s.json");
    EXPECT_EQ(json("s.json")["pictures"], 1);
    EXPECT_GT(image("out/contact-sheet.jpg").pixels.size(), 3 * 24 * 16);

    const std::string edited = "// mine\n" + readFile(folder / "six.json");
    folder.write("out/scene-0006.json", edited);
    std::filesystem::remove(folder / "out/scene-0006.png");
    succeed("batch --seed 6 --count 1 --size 12x8 --spp 1 -o out");
    EXPECT_EQ(readFile(folder / "out/scene-0006.json"), edited);
}

// Runs `first` in the background until a file is there, then `then`. `$!` is the first.
std::string whileRunning(const std::string& first, const std::string& file, const std::string& then) {
    return fmt::format(R"("$LUCIDA" {} & until [ -e {} ] || ! kill -0 $!; do sleep 0.02; done; {})", first, file, then);
}

TEST_F(Command, AStoppedSequenceOrBatchSaysSo) {
    for (const auto& [command, first] : {std::pair("render grey.json --turntable --frames 900 -o 'f#.png'", "f1.png"),
                                         {"batch --count 900 --size 8x8 -o b", "b/scene-0001.png"}}) {
        const Outcome outcome = shell(
            whileRunning(command + std::string(" --quiet --time 0.2"), first, "kill -TERM $!; wait $!"), folder.path());
        EXPECT_EQ(outcome.status, 143);
        EXPECT_TRUE(contains(outcome.output, {"stopped", "of 900"}));
    }
}

TEST_F(Command, PicturesThatWereEmptiedOrCutAreMadeAgain) {
    const std::string sequence =
        "render grey.json --turntable --frames 7 --spp 1 --checkpoint c --stats s.json -o '#.png' -o '#.jpg' -o "
        "'#.exr' -o '#.hdr' -o '#.pfm'";
    const std::string batch = "batch --count 2 --size 24x16 --spp 1 -o out --stats s.json";
    succeed(sequence);
    succeed(batch);
    for (const char* name : {"1.png", "2.jpg", "3.exr", "4.hdr", "5.pfm", "out/scene-0001.png"})
        std::filesystem::resize_file(folder / name, std::filesystem::file_size(folder / name) - 5);
    folder.write("6.png", "");
    succeed(sequence);
    EXPECT_EQ(json("s.json")["pictures"], 6);
    succeed(batch);
    EXPECT_EQ(json("s.json")["pictures"], 1);
}

TEST_F(Command, ACheckpointServesOneRenderAtATimeAndItsLossCostsNoPicture) {
    std::filesystem::create_directory(folder / "work");
    const Outcome outcome = shell(
        whileRunning("render grey.json --time 600 --quiet --checkpoint work/c --checkpoint-every 0 -o a.exr 2> log",
                     "work/c",
                     R"("$LUCIDA" render builtin:cornell --size 8x8 --spp 1 --checkpoint work/c -o b.exr; mv work gone
           until grep -q 'goes on' log || ! kill -0 $!; do sleep 0.02; done; kill -TERM $!; wait $!)"),
        folder.path());
    EXPECT_TRUE(contains(outcome.output, {"work/c", "another render"}));
    EXPECT_EQ(outcome.status, 0);
    EXPECT_TRUE(contains(readFile(folder / "log"), {"work/c", "without its checkpoint"}));
    EXPECT_EQ(image("a.exr").at(0, 0), vec3(0.25F));
}

TEST_F(Command, MergeDenoises) {
    succeed(cornell + "--spp 512 --seed 1 -o reference.exr");
    for (const std::string layers : {"--layers ", ""}) {
        for (const int first : {0, 4})
            succeed(cornell + layers + fmt::format("--spp 4 --first-sample {0} -o {0}.exr", first));
        succeed("merge 0.exr 4.exr -o plain.exr");
        const Outcome outcome = run("merge 0.exr 4.exr --denoiser builtin -o clean.exr");
        EXPECT_EQ(outcome.output.find("--layers") != std::string::npos, layers.empty());
        EXPECT_LT((layers.empty() ? 1 : 1.5) * relativeError(image("clean.exr"), image("reference.exr")),
                  relativeError(image("plain.exr"), image("reference.exr")));
    }
    expectRefusal("merge clean.exr -o again.exr", 1, {"denoised"});
}

TEST_F(Command, SavingItsFilesDoesNotChangeASequenceThatIsUnderWay) {
    folder.write("sky.hdr", encodeImage(Image(8, 4, vec3(1, 0, 0)), ImageFormat::Hdr));
    folder.write("blue.hdr", encodeImage(Image(8, 4, vec3(0, 0, 1)), ImageFormat::Hdr));
    folder.write("s.json", R"({"version": 1, "sky": {"file": "sky.hdr"}, "film": {"width": 8, "height": 8}})");
    const Outcome outcome = shell(
        whileRunning("render s.json --turntable --sweep sky.rotation=0:90 --frames 6 --time 0.2 -o '#.exr'", "1.exr",
                     "kill -STOP $!; ls 6.exr; cp blue.hdr sky.hdr; echo '{typo' > s.json; kill -CONT $!; wait $!"),
        folder.path());
    EXPECT_EQ(outcome.status, 0) << outcome.output;
    EXPECT_TRUE(contains(outcome.output, {"No such file"}));  // so the files were changed in time
    EXPECT_TRUE(near(image("6.exr").at(4, 4), {1, 0, 0}, 0.01F));
}

TEST_F(Command, AResumedSequenceOrFilmRendersAgainTheFramesThatHaveChanged) {
    const auto sceneEndingIn = [&](const char* color) {
        folder.write("s.json", fmt::format(R"({{"version": 1, "film": {{"width": 16, "height": 16, "tonemap": "none"}},
            "looks": {{"first": {{"sky.color": 1}}, "last": {{"sky.color": {}}}}}}})",
                                           color));
    };
    const std::string sweep = "render s.json --spp 1 --sweep look=first,last --stats stats.json ";
    std::filesystem::permissions(
        folder.write("broken", "#!/bin/sh\ncase $* in *-encoders*) echo 'V gif GIF' ;; *) exit 1 ;; esac\n"),
        std::filesystem::perms::owner_all);
    sceneEndingIn("[1, 0, 0]");
    succeed(sweep + "--checkpoint c -o '#.png'");
    EXPECT_EQ(run(sweep + "-o a.gif", "LUCIDA_FFMPEG=./broken").status, 1);

    sceneEndingIn("[0, 0, 1]");
    for (const char* output : {"--checkpoint c -o '#.png'", "-o a.gif"}) {
        succeed(sweep + output);
        EXPECT_EQ(json("stats.json")["pictures"], 1) << output;
    }
    ASSERT_EQ(shell("ffmpeg -v error -i a.gif -vsync passthrough film%d.png", folder.path()).status, 0);
    for (const char* name : {"2.png", "film2.png"}) EXPECT_TRUE(near(image(name).at(8, 8), {0, 0, 1}, 0.02F)) << name;
}

TEST_F(Command, ASheetThatFailsLeavesNoFramesBehind) {
    std::filesystem::create_directory(folder / "out");
    std::filesystem::create_symlink("/dev/full", folder / "out/sheet.png");
    expectRefusal("render grey.json --turntable --frames 3 --spp 1 --quiet -o out/first.png -o out/sheet.png", 1,
                  {"No space"});
    EXPECT_EQ(shell("ls -A out", folder.path()).output, "first.png\nsheet.png\n");
}

TEST_F(Command, AReleasedCheckpointWithEveryLayerAndAReleasedFilmStillResume) {
    for (const char* name : {"roof.obj", "studio-v1.json", "studio-checkpoint-v1-revision2.exr", "kept-v1.json"})
        folder.write(name, releasedFiles().at(name));
    const std::string render = "render studio-v1.json --look dark --view top --layers --denoiser builtin ";
    succeed(render + "--checkpoint studio-checkpoint-v1-revision2.exr --spp 1 --stats s.json -o resumed.exr");
    EXPECT_EQ(json("s.json")["spp"], 4);
    succeed(render + "--spp 4 -o whole.exr");
    const Channels whole = readExrRows(folder / "whole.exr", 0, 6);
    for (const auto& [name, values] : readExrRows(folder / "resumed.exr", 0, 6)) {
        for (size_t i = 0; i < values.pixels.size(); ++i)
            ASSERT_NEAR(values.pixels[i], whole.at(name).pixels[i], 0.01 * (1 + std::abs(values.pixels[i]))) << name;
    }

    folder.write("a.gif.frames-5ce7d43b/1.png", releasedFiles().at("film-frame-v1.png"));
    succeed("render kept-v1.json --turntable --frames 2 --spp 1 -o a.gif --stats s.json");
    EXPECT_EQ(json("s.json")["pictures"], 1);
}

}  // namespace
}  // namespace test
}  // namespace lucida
