#include "core/embedded.h"
#include "scene/layout.h"
#include "support/support.h"

namespace lucida {

const EmbeddedFiles& releasedFiles();  // tests/released/

namespace test {
namespace {

TEST(Released, SceneVersion1KeepsItsMeaning) {
    const Folder folder;
    folder.write("model.obj", "v 0 0 0\nv 1 0 0\nv 0 0 5\nusemtl Paint.001\nf 1 2 3");
    Assets assets;
    const Scene scene = loadScene(folder.write("s.json", releasedFiles().at("scene-v1.json")), {}, assets);
    EXPECT_EQ(scene.camera, (Camera{{0, 2, 6}, {0, 1, 0}, {0, 1, 0}, 35, Projection::Perspective, 0.1F, 5}));
    EXPECT_EQ(scene.film, (Film{64, 32, Filter::Box, {1, Tonemap::Neutral}}));
    EXPECT_EQ(scene.render.onlyBounce, 2);
    EXPECT_EQ(scene.materials.at("pbr").iridescenceThickness, 300);
    EXPECT_EQ(scene.objects.at(5).overrides.at("Paint.001").color, vec3(0.25F));
    EXPECT_EQ(scene.lights.at(1).outerAngle, 20);
    EXPECT_TRUE(near(layOut(scene).bounds().min, {-3, -1, -1}));
    EXPECT_TRUE(near(layOut(scene).bounds().max, {1, 5, 1}));
}

}  // namespace
}  // namespace test
}  // namespace lucida
