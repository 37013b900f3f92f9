#include "render/darkroom.h"
#include "support/gpu.h"

namespace lucida::test {
namespace {

class EveryFeature : public GpuTest {
protected:
    // A row of things on a reflecting catcher, behind a clear pane and in a bank of fog.
    Scene scene() const {
        folder.write("chart.png", pngWithAlpha(chart()));
        Scene made = sceneOf(
            R"("camera": {"position": [0, 2.5, 7], "target": [0, 0.5, 0], "aperture": 0.02, "distortion": [0.2, 0, 0, 0, 0]},
            "film": {"width": 48, "height": 24, "background": "transparent", "through_glass": true},
            "render": {"guiding": false}, "sky": {"file": "builtin:studio", "emission": 0.5},
            "lights": [{"type": "area", "position": [2, 5, 3], "target": [0, 0, 0], "size": 2, "intensity": 30,
                        "map": "builtin:glow", "group": "key"},
                       {"position": [-3, 4, 1], "intensity": 20, "except": ["crate"]}],
            "materials": {"rounded": {"edge_radius": 0.5}, "fog": {"type": "medium", "density": 0.4, "color": 0.9},
                          "wax": {"type": "pbr", "subsurface": 1, "subsurface_radius": [0.5, 0.3, 0.2]},
                          "prism": {"type": "pbr", "transmission": 1, "thickness": 1, "roughness": 0, "dispersion": 8},
                          "pane": {"type": "pbr", "transmission": 1, "roughness": 0, "base_color": [0.6, 0.9, 0.7]}},
            "objects": [{"shape": "plane", "point": [0, 0, 0], "normal": [0, 1, 0], "catcher": {"reflection": 0.4}},
                        {"shape": "box", "min": [-4.5, 0.01, -1], "max": [-2.5, 2, 1], "material": "fog"},
                        {"shape": "sphere", "center": [-1.3, 0.9, 0], "radius": 0.9, "material": "wax"},
                        {"shape": "sphere", "center": [0.8, 0.9, 0], "radius": 0.9, "material": "prism"},
                        {"shape": "quad", "corner": [-1, 0.01, 2], "u": [2, 0, 0], "v": [0, 1, 0], "material": "pane"},
                        {"name": "crate", "material": "rounded", "shape": "box", "min": [2.2, 0.01, -1], "max": [4, 2, 1],
                         "labels": [{"file": "chart.png", "position": [3.1, 1, 1], "width": 1.6}]}])",
            folder.path());
        made.objects.push_back(objectOf(sphereMesh(5)));
        made.objects.back().translate = {0, 2.5, -2};
        return made;
    }

    static Raster<vec4> composed(Renderer& renderer, const Scene& scene) {
        Warnings warnings;
        renderer.update(scene, warnings, {.splitsBounces = true});
        accumulate(renderer, 16);
        EXPECT_EQ(renderer.progress().discarded, 0);
        Darkroom darkroom;
        darkroom.begin(renderer.layers(), scene, Denoiser::None);
        darkroom.advance(infinity);
        return darkroom.picture(renderer.layers()).read<vec4>();
    }

    // A kernel that rounds differently may send a rare path another way, so this counts pixels and does not sum errors.
    static int pixelsThatDiffer(const Raster<vec4>& a, const Raster<vec4>& b) {
        int count = 0;
        for (size_t i = 0; i < a.pixels.size(); ++i)
            count += glm::length(a.pixels[i] - b.pixels[i]) < 0.002F * (1 + glm::length(b.pixels[i])) ? 0 : 1;
        return count;
    }

    static constexpr int strayPixels = 5;
    Folder folder;
};

TEST_F(EveryFeature, GivesOnePictureUnderEachScheduleAndKindOfKernel) {
    const Scene whole = scene();
    Renderer first(allVariants[0].device(), allVariants[0].schedule);
    const Raster<vec4> expected = composed(first, whole);
    const Raster<vec4> expectedDirect = first.layers()[Layer::Direct].read<vec4>();
    for (const Variant& variant : std::span(allVariants).subspan(1)) {
        Renderer renderer(variant.device(), variant.schedule);
        EXPECT_LE(pixelsThatDiffer(composed(renderer, whole), expected), strayPixels) << &variant - allVariants.data();
        EXPECT_LE(pixelsThatDiffer(renderer.layers()[Layer::Direct].read<vec4>(), expectedDirect), strayPixels);
    }

    // Each feature shows, so a kernel that lost one would have failed above.
    const std::map<std::string, std::function<void(Scene&)>> removals{
        {"fog", [](Scene& s) { s.materials["fog"].color = Color(0); }},
        {"subsurface", [](Scene& s) { s.materials["wax"].subsurface = 0; }},
        {"area light", [](Scene& s) { s.lights[0].intensity = 0; }},
        {"dispersion", [](Scene& s) { s.materials["prism"].dispersion = 0; }},
        {"clear sheet", [](Scene& s) { s.materials["pane"].color = Color(1); }},
        {"label", [](Scene& s) { s.objects[5].labels.clear(); }},
        {"reflection", [](Scene& s) { s.objects[0].catcher->reflection = 0; }},
        {"edges", [](Scene& s) { s.materials["rounded"].edgeRadius = 0; }},
        {"links", [](Scene& s) { s.lights[1].except.clear(); }},
        {"photons", [](Scene& s) { s.render.caustics = false; }}};
    for (const auto& [name, remove] : removals) {
        Scene lacking = whole;
        remove(lacking);
        EXPECT_GT(pixelsThatDiffer(composed(first, lacking), expected), 3 * strayPixels) << name;
    }
}

// OpenGL 4.3 promises a compute shader 16 texture units and 8 image units.
TEST_F(EveryFeature, LeavesTextureUnitsToSpare) {
    const Kernel kernel{"schedule/single.comp", true};
    Features features;
    for (uint each = 0; each < gpu::FEATURE_COUNT; ++each) features.add(each, each != gpu::FEATURE_PHOTON_KERNEL);
    const gl::Program program(kernel.code({features, ~0U}, Variant{false}.device()));
    using Kind = gl::Program::Input::Kind;
    EXPECT_LE(std::ranges::count(program.inputs(), Kind::Sampler, &gl::Program::Input::kind), 14);
    EXPECT_LE(std::ranges::count(program.inputs(), Kind::Image, &gl::Program::Input::kind), 5);
}

}  // namespace
}  // namespace lucida::test
