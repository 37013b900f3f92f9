#include <thread>

#include "core/progress.h"
#include "support/gpu.h"

namespace lucida::test {
namespace {

using Schedules = GpuTest;

Scene mixedScene() {
    Scene scene =
        sceneOf(R"("camera": {"position": [0, 2, 6], "target": [0, 0, 0]}, "film": {"width": 40, "height": 24},
        "sky": {"file": "builtin:studio"}, "lights": [{"position": [2, 3, 2], "radius": 1}], "render": {"light_samples": 2},
        "materials": {"floor": {"type": "pbr"}, "glass": {"type": "glass", "roughness": 0.3, "attenuation_color": 0.5}},
        "objects": [{"shape": "plane", "point": [0, -1, 0], "normal": [0, 1, 0], "material": "floor"},
                    {"shape": "sphere", "center": [2, 0, 0], "radius": 1, "material": "glass"}])");
    scene.objects.push_back(objectOf(sphereMesh(6)));
    return scene;
}

Image imageOf(Renderer& renderer, const Scene& scene, int samples, const Request& request = {}) {
    Warnings warnings;
    renderer.update(scene, warnings, request);
    accumulate(renderer, samples);
    return renderer.image();
}

// Long enough for the guide to survey, train and guide.
TEST_F(Schedules, AllGiveTheSamePictureAndLayers) {
    std::vector<Image> lights;
    std::vector<Image> directs;
    std::vector<double> rays;
    for (const Variant& variant : allVariants) {
        Renderer renderer(variant.device(), variant.schedule);
        lights.push_back(imageOf(renderer, mixedScene(), 32, {.splitsBounces = true}));
        directs.push_back(renderer.layers()[Layer::Direct].read<vec3>());
        rays.push_back(static_cast<double>(renderer.progress().rays));
        EXPECT_LT(relativeError(lights.back(), lights[0]), 1e-5) << lights.size();
        EXPECT_LT(relativeError(directs.back(), directs[0]), 1e-5) << lights.size();
        EXPECT_NEAR(rays.back() / rays[0], 1, 1e-3);
    }
}

TEST_F(Schedules, AGpusJobsHoldSeveralPassesAndAreCountedLate) {
    Scene scene = mixedScene();
    scene.film.width = scene.film.height = 9;  // few enough rays for one queue under any cap on loops
    scene.render.guiding = false;
    Renderer plain;
    const Image expected = imageOf(plain, scene, 16);
    gl::Device gpu = gl::currentDevice();
    gpu.takesSoftwareKernels = gpu.capsLoops = gpu.hasBallot = false;
    for (const Schedule schedule : schedules) {
        Renderer renderer(gpu, schedule);
        imageOf(renderer, scene, 0);
        int jobs = 0;
        for (; renderer.progress().samples < 16; ++jobs) renderer.sample(10, 16 - renderer.progress().samples);
        EXPECT_LT(jobs, 16);
        const std::uint64_t early = renderer.progress().rays;
        renderer.settle();
        EXPECT_LT(early, renderer.progress().rays);
        EXPECT_EQ(renderer.progress().rays, plain.progress().rays);
        EXPECT_LT(relativeError(renderer.image(), expected), 1e-6);
    }
}

TEST_F(Schedules, NvidiasKernelsGiveTheSamePicture) {
    Scene scene = mixedScene();
    scene.film.width = scene.film.height = 9;  // few enough rays for one queue under any cap on loops
    scene.render.guiding = false;
    gl::Device gpu = gl::currentDevice();
    gpu.isNvidia = true;
    gpu.takesSoftwareKernels = gpu.capsLoops = false;
    Renderer renderer(gpu, Schedule::Single);
    EXPECT_LT(relativeError(imageOf(renderer, scene, 4), render(scene, 4)), 1e-6);
    EXPECT_TRUE(contains(Kernel{singleShader}.code({}, gpu), {"#define GROUP_SIZE 512\n"}));
}

TEST_F(Schedules, AWavefrontWithFewSlotsRefillsThem) {
    gl::Device small = gl::currentDevice();
    small.storageBytes = 50'000;
    Renderer renderer(small, Schedule::Wavefront);
    EXPECT_LT(relativeError(imageOf(renderer, mixedScene(), 2), render(mixedScene(), 2)), 1e-6);
}

TEST_F(Schedules, AreTimedOnTheFirstLargePictureAndTheChoiceIsKeptForThatDriverAndKindOfScene) {
    const Folder folder;
    const Variable cache("XDG_CACHE_HOME", utf8(folder.path()));
    const Variable unforced("LUCIDA_SCHEDULE", "");
    const Variable kind("LUCIDA_KERNELS", "hardware");
    Scene scene = sceneOf(headOn(R"("sky": {"color": 1}, "render": {"guiding": false})"));
    Renderer renderer;
    imageOf(renderer, scene, 1);
    EXPECT_FALSE(knownSchedule(renderer.workload()));
    scene.film.width = scene.film.height = 512;
    imageOf(renderer, scene, 1);
    EXPECT_EQ(renderer.accumulation().readPixel({5, 5}), vec4(1));  // the trial has left no samples
    EXPECT_EQ(knownSchedule(renderer.workload()), renderer.schedule());

    gl::Device updated = gl::currentDevice();
    updated.version += ".1";
    EXPECT_FALSE(knownSchedule({updated, {}}));
    rememberSchedule({updated, {}}, Schedule::Wavefront);
    const auto scheduleFor = [&](const Scene& other) {
        Renderer later(updated);
        imageOf(later, other, 0);
        return later.schedule();
    };
    EXPECT_EQ(scheduleFor(scene), Schedule::Wavefront);
    scene.materials["layered"] = {.type = MaterialType::Pbr};
    scene.objects = {objectOf(sphereMesh(4), "layered")};
    EXPECT_EQ(scheduleFor(scene), Schedule::Single);
    const Variable misspelt("LUCIDA_SCHEDULE", "wavefont");
    EXPECT_TRUE(contains(errorOf([] { const Renderer refused; }), {"LUCIDA_SCHEDULE", "wavefront"}));
}

// The driver is made to dawdle in the kernels of one schedule, and then of the other.
TEST_F(Schedules, TheOneThatIsMeasuredToBeFasterIsChosen) {
    static const auto own = glUseProgram;
    static Schedule slow;
    const Replacement dawdling(glUseProgram, [](GLuint program) {
        const bool isWavefront = glGetUniformLocation(program, "slots") >= 0;
        if (isWavefront == (slow == Schedule::Wavefront))
            std::this_thread::sleep_for(std::chrono::milliseconds(isWavefront ? 20 : 500));
        own(program);
    });
    const Variable unforced("LUCIDA_SCHEDULE", "");
    const Variable kind("LUCIDA_KERNELS", "hardware");
    Scene scene = sceneOf(headOn(R"("sky": {"color": 1}, "render": {"guiding": false})"));
    scene.film.width = scene.film.height = 512;
    for (const Schedule schedule : schedules) {
        const Folder folder;
        const Variable cache("XDG_CACHE_HOME", utf8(folder.path()));
        slow = schedule;
        Renderer renderer;
        imageOf(renderer, scene, 0);
        renderer.prepare();
        EXPECT_NE(renderer.schedule(), slow);
        EXPECT_EQ(knownSchedule(renderer.workload()), renderer.schedule());
    }
}

TEST_F(Schedules, ASoftwareDriverIsSparedTheTrial) {
    const Folder folder;
    const Variable cache("XDG_CACHE_HOME", utf8(folder.path()));
    const Variable unforced("LUCIDA_SCHEDULE", "");
    const Variable kind("LUCIDA_KERNELS", "software");
    Scene scene = sceneOf(headOn(R"("sky": {"color": 1}, "render": {"guiding": false})"));
    scene.film.width = scene.film.height = 512;
    Renderer renderer;
    imageOf(renderer, scene, 0);
    renderer.prepare();
    EXPECT_EQ(renderer.schedule(), Schedule::Single);
    EXPECT_FALSE(knownSchedule(renderer.workload()));
}

TEST_F(Schedules, ATrialThatIsInterruptedDecidesNothing) {
    const Folder folder;
    const Variable cache("XDG_CACHE_HOME", utf8(folder.path()));
    const Variable unforced("LUCIDA_SCHEDULE", "");
    EXPECT_THROW(chooseSchedule({gl::currentDevice(), {}},
                                [](Schedule /*each*/, double /*seconds*/) -> double { throw Cancelled(); }),
                 Cancelled);
    EXPECT_FALSE(knownSchedule({gl::currentDevice(), {}}));
}

TEST(Pace, AViewOfTheSkyIsNoPromiseForTheNext) {
    constexpr double secondsPerRay = 1e-7;
    Pace pace(4);
    for (int i = 0; i < 20; ++i) pace.note(1000 * 256 * secondsPerRay, 1000, 1000 * 256, true);
    EXPECT_NEAR(pace.affordable(1) * 256 * secondsPerRay, Pace::longestJob, 1e-6);
    pace.expectAnotherView(400);
    pace.note(1000 * 256 * secondsPerRay, 1000, 1000 * 256, false);
    EXPECT_LE(pace.affordable(1) * 256 * 400 * secondsPerRay, 1.001 * Pace::longestJob);
}

}  // namespace
}  // namespace lucida::test
