#include "scene/limit_surface.h"
#include "support/importers.h"

namespace lucida::test {
namespace {

class Subdivision : public Importers {
protected:
    void SetUp() override {
        Importers::SetUp();
        LUCIDA_SKIP_IF(!canSubdivide(), "this build has no OpenSubdiv");
    }
    Mesh meshOf(const std::string& name, const std::string& text, const std::string& keys = "") {
        folder.write(name, text);
        return *sceneOf(fmt::format(R"("objects": [{{"file": "{}"{}}}])", name, keys), folder.path())
                    .objects[0]
                    .model->pieces.at(0)
                    .mesh;
    }
    static std::string cage(std::string_view more) {
        return fmt::format(R"(#usda 1.0
            def Mesh "Cube" {{
                uniform token subdivisionScheme = "catmullClark"
                point3f[] points = [(-1,-1,-1), (1,-1,-1), (-1,1,-1), (1,1,-1), (-1,-1,1), (1,-1,1), (-1,1,1), (1,1,1)]
                int[] faceVertexCounts = [4, 4, 4, 4, 4, 4]
                int[] faceVertexIndices = [0,4,6,2, 1,3,7,5, 0,1,5,4, 2,6,7,3, 0,2,3,1, 4,5,7,6]
                {}
            }})",
                           more);
    }

    static constexpr float limitOfCube = 68.0F / 81;  // the middle of a face, by Halstead, Kass and DeRose 1993
};

TEST_F(Subdivision, AUsdCageBecomesItsLimitSurfaceWithCreasesAndHoles) {
    const Mesh round = meshOf("m.usda", cage(""));
    EXPECT_TRUE(near(round.bounds.max, vec3(limitOfCube)));
    for (size_t i = 0; i < round.positions.size(); ++i)
        ASSERT_GT(glm::dot(round.normals[i], glm::normalize(round.positions[i])), 0.98F);
    EXPECT_EQ(meshOf("m.usda", cage(""), R"(, "subdivide": 0)").triangles.size(), 12U);
    const Mesh open = meshOf("m.usda", cage("int[] holeIndices = [1]"));
    EXPECT_EQ(6 * open.triangles.size(), 5 * round.triangles.size());
    EXPECT_NEAR(open.bounds.max.y, limitOfCube, 1e-5F);
    const Mesh flatTop =
        meshOf("m.usda",
               cage("int[] creaseIndices = [4,5,7,6,4]\nint[] creaseLengths = [5]\nfloat[] creaseSharpnesses = [10]"));
    EXPECT_NEAR(flatTop.bounds.max.z, 1, 1e-5F);
}

TEST_F(Subdivision, AnObjKeepsItsQuadsAndItsUvSeams) {
    std::string text = "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n";
    for (int i = 0; i < 8; ++i) text += fmt::format("v {} {} {}\n", i % 2 * 2 - 1, (i & 2) - 1, i / 4 * 2 - 1);
    for (const glm::ivec4 f :
         {glm::ivec4(1, 5, 7, 3), {2, 4, 8, 6}, {1, 2, 6, 5}, {3, 7, 8, 4}, {1, 3, 4, 2}, {5, 6, 8, 7}})
        text += fmt::format("f {}/1 {}/2 {}/3 {}/4\n", f.x, f.y, f.z, f.w);
    const Mesh mesh = meshOf("m.obj", text, R"(, "subdivide": 1)");
    EXPECT_EQ(mesh.triangles.size(), 48U);
    EXPECT_TRUE(near(mesh.bounds.max, vec3(limitOfCube)));
    for (size_t i = 0; i < mesh.positions.size(); ++i) {
        if (mesh.positions[i].x > 0.8F) {
            EXPECT_TRUE(near({mesh.uvs[0][i], 0}, {0.5F, 0.5F, 0}));
        }
    }
    text.clear();
    for (int i = 0; i < 1000; ++i) text += fmt::format("v {0} 0 0\nv {0} 1 0\nv {0} 0 1\nf -1 -2 -3\n", i);
    EXPECT_TRUE(contains(errorOf([&] { meshOf("n.obj", text + text, R"(, "subdivide": 8)"); }), {"limit"}));
}

}  // namespace
}  // namespace lucida::test
