#include "io/image/image_reader.h"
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
    EXPECT_LT(found.x, 0.85);
    EXPECT_LT(found.y, 0.65);
}

TEST_F(SteadyFilms, APaleOutlineBeforeABackdropGetsNoWorse) {
    scene.objects.resize(5);
    scene.objects[0].material = scene.objects[1].material = "light";
    scene.objects[4].shadowCatcher = true;
    const glm::dvec2 found = ratios();
    EXPECT_LT(found.x, 1.02);
    EXPECT_LT(found.y, 1);
}

TEST_F(SteadyFilms, AFrameIsTheSameWhereverItsRunBegan) {
    const auto whole = film({1, 6}, {.samples = 4});
    EXPECT_EQ(film({5, 6}, {.samples = 4}), whole);
    EXPECT_TRUE(warnings.empty());
    EXPECT_EQ(film({2, 6, 2}, {.samples = 4})[1], whole[1]);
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
    ShotRunner stopped(pipeline, shotOf({1, 2}, options), warnings);
    while (stopped.progress().made < 1 || stopped.progress().total.samples != 2) stopped.advance(0);
    for (int i = 0; i < 5; ++i) stopped.advance(0);
    stopped.stop(false);
    ASSERT_TRUE(std::filesystem::exists(folder / "state.frame2"));
    EXPECT_LT(rmsBetween(film({1, 2}, options)[1], whole[1]), 1e-5);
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
