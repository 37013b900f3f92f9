#include "support/support.h"

namespace lucida::test {
namespace {

class AssetStore : public testing::Test {
protected:
    Folder folder;
    Assets assets;
    std::string logo = folder.write("logo.png", pngWithAlpha(ByteImage(2, 2, {255, 0, 0, 255})));
    std::string library = folder.write("m.mtl", "newmtl paint\nKd 0.25");
    Object object{.shape = Shape::Model,
                  .file = folder.write("m.obj", "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl paint\nf 1 2 3")};
};

TEST_F(AssetStore, ReadsAFileAgainOnlyWhenAskedToAndItHasChanged) {
    const auto red = assets.texture(logo, {});
    folder.write("logo.png", pngWithAlpha(ByteImage(2, 2, {255, 0, 0, 255})));
    assets.lookAgain(logo);
    EXPECT_EQ(assets.texture(logo, {}), red);
    folder.write("logo.png", pngWithAlpha(ByteImage(2, 2, {0, 0, 255, 255})));
    EXPECT_EQ(assets.texture(logo, {}), red);
    assets.lookAgain(logo);
    EXPECT_EQ(assets.texture(logo, {})->at(0, 0), vec4(0, 0, 1, 1));
}

TEST_F(AssetStore, KnowsAllTheFilesOfAModel) {
    const auto before = assets.model(object);
    folder.write("m.mtl", "newmtl paint\nKd 0.75");
    assets.lookAgain(object.file);
    const auto after = assets.model(object);
    EXPECT_EQ(after->materials.at(0).material.color, vec3(0.75F));
    EXPECT_NE(assets.sourceHashOf(after.get()), assets.sourceHashOf(before.get()));

    const Folder elsewhere;
    std::filesystem::copy(folder.path(), elsewhere.path());
    const auto copy = assets.model({.file = elsewhere / "m.obj", .smooth = true});
    EXPECT_EQ(assets.sourceHashOf(copy.get()), assets.sourceHashOf(after.get()));
}

TEST_F(AssetStore, FreesWhatNoSceneUses) {
    object.smooth = true;
    const std::weak_ptr<const Mesh> mesh = assets.model(object)->pieces[0].mesh;
    const std::weak_ptr<const TextureImage> bump = assets.texture(logo, Slot::Bump);
    EXPECT_TRUE(mesh.expired());
    EXPECT_TRUE(bump.expired());

    SceneDraft draft(Scene(), assets);
    const std::string name = [&] {
        const auto [adopted, hold] = adoptArrays(TextureImage{chart()});
        draft.apply({{{"looks", "printed", "materials.m.maps.color"}}, adopted});
        return adopted;
    }();
    EXPECT_TRUE(findArrays(name));
    draft.apply(Edit::parse("looks={}"));
    EXPECT_FALSE(findArrays(name));
}

}  // namespace
}  // namespace lucida::test
