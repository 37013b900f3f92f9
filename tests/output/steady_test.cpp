#include "io/image/image_reader.h"
#include "output/checkpoint.h"
#include "output/shot_runner.h"
#include "support/gpu.h"
#include "support/motion.h"

namespace lucida::test {
namespace {

class SteadyFilms : public GpuTest {
protected:
    SteadyFilms() {
        scene.still.denoiser = Denoiser::Builtin;
        scene.render.guiding = scene.render.caustics = false;
    }

    Shot shotOf(FrameRange range, StillOptions options) {
        options.outputs = {folder / "#.exr"};
        sequence.range = range;
        return {Sequence(SceneDraft(scene, assets), sequence), options};
    }

    // Renders frame 1, and leaves a checkpoint of frame 2 a little after it has this many samples.
    void interrupt(const StillOptions& options, int samples) {
        ShotRunner stopped(pipeline, shotOf({1, 2}, options), warnings);
        while (stopped.progress().made < 1 || stopped.progress().total.samples != samples) stopped.advance(0);
        for (int i = 0; i < 5; ++i) stopped.advance(0);
        stopped.stop(false);
    }

    // Returns the last two frames.
    std::array<Image, 2> film(FrameRange range, const StillOptions& options) {
        for (ShotRunner runner(pipeline, shotOf(range, options), warnings); !runner.advance(1);) {
        }
        const auto frame = [&](int number) {
            return displayed(decodeImage(readFile(folder / fmt::format("{}.exr", number))));
        };
        return {frame(*range.last - 1), frame(*range.last)};
    }

    // The error and the flicker of a steady film, as shares of those of frames that are denoised one by one.
    glm::dvec2 ratios() {
        Scene denoised = scene;
        scene.still.denoiser = Denoiser::None;
        scene.render.seed = 1;
        const auto truth = film({5, 6}, {.samples = 384});
        scene = denoised;
        const auto scores = [&](bool steadies) {
            auto frames = film({5, 6}, {.samples = 8, .steadies = steadies});
            const double error = rmsBetween(frames[1], truth[1]);
            for (size_t i = 0; i < truth[0].pixels.size(); ++i)
                frames[0].pixels[i] += truth[1].pixels[i] - truth[0].pixels[i];
            return glm::dvec2(error, rmsBetween(frames[1], frames[0]));
        };
        return scores(true) / scores(false);
    }

    Folder folder;
    Assets assets;
    Warnings warnings;
    Pipeline pipeline;
    Scene scene = balls();
    SequenceOptions sequence{.turns = true, .frames = 180};
};

TEST_F(SteadyFilms, FlickerLessAndHaveLessError) {
    const glm::dvec2 found = ratios();
    EXPECT_LT(found.x, 0.82);
    EXPECT_LT(found.y, 0.55);
}

TEST_F(SteadyFilms, APaleOutlineBeforeABackdropGetsSteadierToo) {
    scene.objects.resize(5);
    scene.objects[0].material = scene.objects[1].material = "light";
    scene.objects[4].shadowCatcher = true;
    const glm::dvec2 found = ratios();
    EXPECT_LT(found.x, 0.9);
    EXPECT_LT(found.y, 0.85);
}

TEST_F(SteadyFilms, AFrameIsTheSameWhereverItsRunBegan) {
    const auto whole = film({1, 6}, {.samples = 8});
    EXPECT_EQ(film({5, 6}, {.samples = 8}), whole);
    EXPECT_TRUE(warnings.empty());
    EXPECT_EQ(film({2, 6, 2}, {.samples = 8})[1], whole[1]);
    EXPECT_EQ(warnings.size(), 1);
}

TEST_F(SteadyFilms, AFrameDrawsOnThoseBeforeIt) {
    sequence = {.turns = true, .sweep = Sweep{.key = "film.exposure", .from = 0, .to = 1}, .frames = 180};
    const Image withoutAny = film({1, 2}, {.samples = 4})[0];
    sequence.sweep.reset();  // so that it loops, and the first frame follows the last
    EXPECT_GT(rmsBetween(film({1, 2}, {.samples = 4})[0], withoutAny), 1e-3);
}

TEST_F(SteadyFilms, AFrameGoesOnFromItsCheckpoint) {
    sequence.shutter = 0.5;
    const auto whole = film({1, 2}, {.samples = 4});
    const StillOptions options{.samples = 4, .checkpoint = folder / "state"};
    interrupt(options, 2);
    ASSERT_TRUE(std::filesystem::exists(folder / "state.frame2"));
    EXPECT_LT(rmsBetween(film({1, 2}, options)[1], whole[1]), 1e-5);
}

TEST_F(SteadyFilms, AFrameInSubpixelsGoesOnFromItsCheckpoint) {
    const auto whole = film({1, 2}, {.samples = 12});
    const StillOptions options{.samples = 12, .checkpoint = folder / "state"};
    interrupt(options, 4);
    ASSERT_EQ(subdivisionOfCheckpoint(folder / "state.frame2"), 2);
    EXPECT_LT(rmsBetween(film({1, 2}, options)[1], whole[1]), 1e-5);
}

// The first checkpoint is like those of earlier releases, which had no subpixels.
TEST_F(SteadyFilms, ACheckpointKeepsItsSubdivisionWhenTheOptionsChange) {
    const Image whole = film({1, 2}, {.samples = 12})[1];
    const double ofSingleFrames = rmsBetween(film({1, 2}, {.samples = 12, .steadies = false})[1], whole);
    const Path state = folder / "state";
    interrupt({.samples = 12, .checkpoint = state, .mostPixels = scene.film.width * scene.film.height}, 4);
    ASSERT_EQ(subdivisionOfCheckpoint(folder / "state.frame2"), 1);
    EXPECT_LT(rmsBetween(film({1, 2}, {.samples = 12, .checkpoint = state})[1], whole), ofSingleFrames);

    std::filesystem::remove(state);
    interrupt({.samples = 12, .checkpoint = state}, 4);
    const Image single = film({1, 2}, {.samples = 12, .checkpoint = state, .steadies = false})[1];
    ASSERT_EQ(single.size(), whole.size());
    EXPECT_LT(rmsBetween(single, whole), ofSingleFrames);
}

// Only the edges of the lamp tell the filters apart, and they have no other noise.
TEST_F(SteadyFilms, SubpixelsAreJoinedWithTheFilmsFilter) {
    scene.objects.resize(1);
    scene.materials["red"] = {.color = Color(0), .emission = Color(1)};
    scene.sky = {.color = Color(0.25F)};
    std::map<Filter, Image> plain;
    std::map<Filter, Image> joined;
    for (const Filter filter : {Filter::Box, Filter::BlackmanHarris}) {
        scene.film.filter = filter;
        plain[filter] = displayed(render(scene, 512));
        joined[filter] = film({1, 2}, {.samples = 8})[0];
    }
    const double between = rmsBetween(plain[Filter::Box], plain[Filter::BlackmanHarris]);
    for (const auto& [filter, image] : joined) {
        EXPECT_LT(rmsBetween(image, plain[filter]), 0.25 * between);
        EXPECT_TRUE(near(image.pixels[0], plain[filter].pixels[0]));
    }
}

// Of the specks, each is so small that one walk at most will hit it.
TEST_F(SteadyFilms, AGlintThatOneWalkFindsIsDimmedButASmallLampIsNot) {
    scene.objects.resize(1);
    Object lamp = scene.objects[0];
    scene.materials["red"] = {.color = Color(0), .emission = Color(2e4F)};
    scene.sky = {.color = Color(0)};
    scene.film.filter = Filter::Box;
    const auto firstFrame = [&](bool steadies) {
        film({1, 2}, {.samples = 64, .steadies = steadies});
        return decodeImage(readFile(folder / "1.exr"));
    };
    scene.objects[0].radius = 0.015F;
    EXPECT_NEAR(meanOf(firstFrame(true)).r / meanOf(render(scene, 1024)).r, 1, 0.1);

    lamp.radius = 0.0003F;
    scene.objects.assign(900, lamp);
    for (int i = 0; i < 900; ++i) scene.objects[i].point += 0.061 * Point(i % 30 - 15, std::floor(i / 30.0) - 15, 0);
    const auto brightest = [&](bool steadies) { return std::ranges::max(firstFrame(steadies).pixels, {}, &vec3::r).r; };
    EXPECT_GT(brightest(false), 100);
    EXPECT_NEAR(brightest(true), 1, 0.01);
}

TEST_F(SteadyFilms, AFrameThatIsStoppedAfterOnePassKeepsItsLampsBright) {
    scene.objects.resize(1);
    scene.materials["red"] = {.color = Color(0), .emission = Color(100)};
    scene.sky = {.color = Color(0)};
    ShotRunner runner(pipeline, shotOf({1, 2}, {.samples = 64}), warnings);
    while (runner.progress().made < 1 || runner.progress().total.samples != 4) runner.advance(0);
    for (runner.stop(true); !runner.advance(1);) continue;
    EXPECT_NEAR(std::ranges::max(decodeImage(readFile(folder / "2.exr")).pixels, {}, &vec3::r).r, 100, 1);
}

TEST_F(SteadyFilms, SubpixelsTakeAsManyPathsAsWholePixelsWould) {
    for (const int samples : {8, 10}) {
        ShotRunner runner(pipeline, shotOf({1, 1}, {.samples = samples}), warnings);
        while (!runner.advance(1)) continue;
        EXPECT_EQ(runner.progress().total.samples, samples);
        double paths = 0;
        for (const vec4 pixel : pipeline.renderer().layers()[Layer::Light].read<vec4>().pixels) paths += pixel.a;
        EXPECT_EQ(paths, samples * scene.film.width * scene.film.height);
    }
}

TEST(FrameRanges, EqualRunsHoldEveryFrameOnce) {
    Assets assets;
    std::vector<int> all;
    for (int part = 1; part <= 4; ++part) {
        const Sequence sequence(SceneDraft(Scene(), assets),
                                {.turns = true, .frames = 7, .range = {.first = part, .parts = 4}});
        const std::vector<int> frames = SequenceFiles(sequence, {}).frames();
        EXPECT_LE(frames.size(), 2);
        all.insert(all.end(), frames.begin(), frames.end());
    }
    EXPECT_EQ(all, (std::vector{1, 2, 3, 4, 5, 6, 7}));
}

}  // namespace
}  // namespace lucida::test
