#include "viewer/background_compiler.h"
#include "io/scene/material_json.h"
#include "support/gpu.h"

namespace lucida::test {
namespace {

using SpareKernels = GpuTest;

TEST_F(SpareKernels, CoverEveryPresetOnEveryShape) {
    Scene scene =
        sceneOf(headOn(R"("materials": {"tried": {"color": 0.5}}, "lights": [{"type": "sun", "direction": [1, 0, -1]}],
        "objects": [{"shape": "sphere", "center": [0, 0, 0], "radius": 0.1, "material": "tried"},
                    {"shape": "box", "min": [0, 0, 0], "max": [0.2, 0.2, 0.2], "material": "tried"},
                    {"file": "builtin:knob", "material": "tried"}])"));
    Warnings warnings;
    Assets assets;
    DeviceScene onDevice(gl::currentDevice());
    onDevice.update(scene, warnings);
    KernelOptions spare = onDevice.needs();
    spare.include(needsOfPresets());
    for (const Preset& preset : presets()) {
        loadMaps(scene.materials["tried"] = preset.material, assets);
        onDevice.update(scene, warnings);
        KernelOptions both = spare;
        both.include(onDevice.needs());
        EXPECT_EQ(both, spare) << preset.name;
    }
}

TEST_F(SpareKernels, TakeOverAndGiveWayWithoutChangingThePicture) {
    Scene scene = sceneOf(headOn(R"("render": {"guiding": false}, "sky": {"color": 1},
        "materials": {"tried": {"color": 0.5}, "red": {"color": [0.8, 0.1, 0.1]}},
        "objects": [{"shape": "sphere", "center": [-0.5, 0, 0], "radius": 0.5, "material": "tried"},
                    {"shape": "sphere", "center": [0.5, 0, 0], "radius": 0.5, "material": "red"}])"));
    const KernelOptions likely{{gpu::FEATURE_MIRROR, gpu::FEATURE_PHONG, gpu::FEATURE_GLASS}};
    Renderer renderer;
    Warnings warnings;
    const auto fillOrder = [&] {
        const std::optional<KernelOrder> order = renderer.kernelsToCompile(likely);
        if (order) renderer.adoptKernels(order->compile());
        return order.has_value();
    };
    renderer.update(scene, warnings);
    accumulate(renderer, 1);
    const int built = renderer.kernelsBuilt();
    EXPECT_TRUE(fillOrder());
    EXPECT_FALSE(fillOrder());

    scene.materials["tried"].type = MaterialType::Mirror;
    renderer.update(scene, warnings);
    accumulate(renderer, 2);
    EXPECT_TRUE(fillOrder());
    EXPECT_FALSE(fillOrder());
    accumulate(renderer, 4);
    EXPECT_LT(relativeError(renderer.image(), render(scene, renderer.progress().samples)), 1e-10);

    scene.materials["tried"].type = MaterialType::Phong;
    renderer.update(scene, warnings);
    accumulate(renderer, 1);
    EXPECT_EQ(renderer.kernelsBuilt(), built);

    // The spare set has no lens, and a set that was ordered before is of no use either.
    const std::optional<KernelOrder> stale = renderer.kernelsToCompile(likely);
    ASSERT_TRUE(stale);
    scene.camera.aperture = 0.1F;
    renderer.update(scene, warnings);
    renderer.adoptKernels(stale.value_or(KernelOrder()).compile());
    accumulate(renderer, 1);
    EXPECT_GT(renderer.kernelsBuilt(), built);
}

}  // namespace
}  // namespace lucida::test
