#include "render/history.h"

#include "scene/camera.h"
#include "support/gpu.h"
#include "support/motion.h"

namespace lucida::test {
namespace {

Scene turnedBy(Scene scene, float degrees) {
    scene.camera = turned(scene.camera, degrees);
    return scene;
}

class MovingPicture : public GpuTest {
protected:
    void begin(const Scene& scene, std::optional<MovingFrame> moving) {
        Warnings warnings;
        renderer.forget();
        renderer.update(scene, warnings, withHistory({.moving = moving}, refines && (!moving || moving->share == 1)));
        history.beginFrame(scene, moving ? moving->share : 1);
    }

    Image after(int samples) {
        accumulate(renderer, samples);
        history.develop(renderer, darkroom, false);
        darkroom.advance(infinity);
        return displayed(darkroom.picture(renderer.layers()).read<vec3>());
    }

    // Returns the last of the frames, which are numbered from `first` on and turn by `degrees` each to end at the
    // scene.
    Image play(const Scene& scene, int first, int count, float degrees = 0, float share = 1) {
        Image last;
        for (int i = 0; i < count; ++i) {
            begin(turnedBy(scene, degrees * static_cast<float>(i + 1 - count)), MovingFrame{first + i, share});
            last = after(1);
        }
        return last;
    }

    Image converged(const Scene& scene) {
        begin(scene, std::nullopt);
        history.clear();
        accumulate(renderer, 256);
        return displayed(renderer.image());
    }

    // How much of the old picture is in the fourth frame of the new one, compared with a run that never saw the old.
    double traceOf(const Scene& before, const Scene& now) {
        const Image old = converged(before);
        const Image truth = converged(now);
        const Image fresh = play(now, 12, 4);
        history.clear();
        play(before, 0, 12);
        return overlap(play(now, 12, 4), fresh, old, truth) / overlap(old, truth, old, truth);
    }

    Renderer renderer;
    History history;
    Darkroom darkroom;
    const Scene base = balls();
    bool refines = false;
};

TEST_F(MovingPicture, ExtraWalksMakeEdgesAndReflectionsCleaner) {
    const Image truth = converged(base);
    const double plain = rmsBetween(play(base, 0, 6, 1), truth);
    history.clear();
    refines = true;
    EXPECT_LT(rmsBetween(play(base, 0, 6, 1), truth), 0.85 * plain);
}

TEST_F(MovingPicture, AnOrbitGainsByTheFramesBeforeIt) {
    const Image truth = converged(base);
    const double alone = rmsBetween(play(base, 11, 1), truth);
    EXPECT_LT(alone, 0.5 * rmsBetween(displayed(renderer.image()), truth));
    history.clear();
    EXPECT_LT(rmsBetween(play(base, 0, 12, 1), truth), 0.8 * alone);
}

TEST_F(MovingPicture, LittleOfWhatNoiseIsLeftChangesFromFrameToFrame) {
    const Image truth = converged(base);
    const Image last = play(base, 0, 12);
    const Image next = play(base, 12, 1);
    EXPECT_LT(rmsBetween(next, last), 0.2 * rmsBetween(next, truth));
}

TEST_F(MovingPicture, UnderAnAutomaticExposureTheStrengthOfTheLightMakesNoDifference) {
    const auto orbitAt = [&](float strength) {
        Scene scene = base;
        scene.film.display.autoExposure = true;
        scene.sky.emission *= strength;
        scene.materials.at("lamp").emission *= strength;
        history.clear();
        play(scene, 0, 6, 1);
        Image picture = darkroom.picture(renderer.layers()).read<vec3>();
        for (vec3& pixel : picture.pixels) pixel /= strength;
        return displayed(picture);
    };
    EXPECT_LT(rmsBetween(orbitAt(4096), orbitAt(1)), 1e-3);
}

TEST_F(MovingPicture, TheEdgeOfAMovingShadowKeepsUp) {
    const auto withSunAt = [&](int frame) {
        return sceneOf(fmt::format(R"("camera": {{"position": [0, 6, 0.1], "target": [0, 0, 0]}},
            "film": {{"width": 64, "height": 64}}, "sky": {{"color": 0.05}},
            "lights": [{{"type": "sun", "direction": [1, -1, {}], "intensity": 8, "angle": 3}}],
            "objects": [{{"shape": "plane", "point": [0, 0, 0], "normal": [0, 1, 0]}},
                        {{"shape": "box", "min": [-9, 5, -0.5], "max": [-2, 5.1, 0.5]}}])",
                                   0.012 * frame));
    };
    const Image truth = converged(withSunAt(11));
    const Image lagging = converged(withSunAt(10));
    Image last;
    for (int frame = 0; frame < 12; ++frame) last = play(withSunAt(frame), frame, 1);
    EXPECT_LT(overlap(last, truth, lagging, truth) / overlap(lagging, truth, lagging, truth), 0.37);
}

TEST_F(MovingPicture, AJumpOfTheCameraLeavesNoTraceByTheFourthFrame) {
    EXPECT_LT(traceOf(base, turnedBy(base, 40)), 0.02);
}

TEST_F(MovingPicture, NorDoesAChangedColour) {
    Scene painted = base;
    painted.materials.at("red").color = vec3(0.1F, 0.2F, 0.8F);
    EXPECT_LT(traceOf(base, painted), 0.02);
}

TEST_F(MovingPicture, NorAMovedObjectWithItsShadowAndItsReflection) {
    Scene moved = base;
    moved.objects[0].translate = Point(0, 0, 1.5);
    EXPECT_LT(traceOf(base, moved), 0.02);
}

TEST_F(MovingPicture, NorAMovedLamp) {
    Scene moved = base;
    moved.objects[3].translate = Point(-6, 0, 0);
    EXPECT_LT(traceOf(base, moved), 0.02);
}

TEST_F(MovingPicture, WithFewPathsNoPixelIsLeftOutAndEdgesStaySharp) {
    const Image truth = converged(base);
    const Image first = play(base, 0, 1, 0, MovingFrame::leastShare);
    const auto hasPath = [](vec4 pixel) { return pixel.a > 0; };
    EXPECT_EQ(std::ranges::count_if(renderer.accumulation().read<vec4>().pixels, hasPath), 96 * 64 / 16);
    for (size_t i = 0; i < truth.pixels.size(); ++i) ASSERT_GT(first.pixels[i].r, 0.2F * truth.pixels[i].r) << i;

    // A converged picture with as many pixels as there were paths is worse, since it has no edges.
    const Image coarse = shrunk(truth, 24, 16);
    Image blocks = truth;
    for (int i = 0; i < 96 * 64; ++i) blocks.pixels[i] = coarse.at(i % 96 / 4, i / 96 / 4);
    EXPECT_LT(rmsBetween(play(base, 1, 3, 1, MovingFrame::leastShare), truth), 0.6 * rmsBetween(blocks, truth));
}

TEST_F(MovingPicture, AtRestItFadesWithoutAJumpIntoTheRenderersOwnPicture) {
    const Image truth = converged(base);
    Image last;
    // Extra walks lower the error, and each frame's own cues then count for more.
    for (const auto& [withExtraWalks, mostChange] : {std::pair(false, 0.6), {true, 0.8}}) {
        refines = withExtraWalks;
        history.clear();
        last = play(base, 0, 8, 1);
        const double moving = rmsBetween(last, truth);
        begin(base, std::nullopt);
        for (int samples = 1; samples <= History::fadedAt; ++samples) {
            const Image next = after(samples);
            EXPECT_LT(rmsBetween(next, last), mostChange * moving) << samples;
            EXPECT_LT(rmsBetween(next, truth), 1.1 * moving) << samples;
            last = next;
        }
    }
    EXPECT_LT(rmsBetween(last, displayed(renderer.image())), 1e-4);
    EXPECT_EQ(renderer.image().pixels, render(base, History::fadedAt).pixels);
}

TEST_F(MovingPicture, TheShadowOnACatcherIsCleanedToo) {
    Scene caught = base;
    caught.objects.resize(5);
    caught.objects[4].shadowCatcher = true;
    const auto plain = [&] {
        darkroom.begin(renderer.layers(), caught, Denoiser::None);
        darkroom.advance(infinity);
        return displayed(darkroom.picture(renderer.layers()).read<vec3>());
    };
    converged(caught);
    const Image truth = plain();
    const double error = rmsBetween(play(caught, 0, 8, 1), truth);
    EXPECT_LT(error, 0.25 * rmsBetween(plain(), truth));
}

}  // namespace
}  // namespace lucida::test
