#include <thread>

#include "gl/context_request.h"
#include "support/gpu.h"

namespace lucida::test {
namespace {

// What other people's drivers do, played by this one with some of its functions replaced.
class Drivers : public GpuTest {
protected:
    Folder folder;
    Variable cache{"XDG_CACHE_HOME", utf8(folder.path())};
    Scene scene = sceneOf(
        headOn(R"("sky": {"color": 1}, "objects": [{"shape": "plane", "point": [0, 0, 0], "normal": [0, 0, 1]}])"));
};

TEST_F(Drivers, OneThatRefusesBallotGetsAKernelWithout) {
    static const auto own = glShaderSource;
    static int refusals = 0;
    const Replacement refusing(
        glShaderSource, [](GLuint shader, GLsizei count, const GLchar* const* text, const GLint* length) {
            const char* nonsense = "?";
            const bool refuses = std::string_view(*text).find("GL_ARB_shader_ballot :") != std::string::npos;
            refusals += refuses ? 1 : 0;
            own(shader, count, refuses ? &nonsense : text, length);
        });
    // These need the kernels of the albedo table and of adaptive sampling, besides that of the guide.
    scene.materials["m"] = {.type = MaterialType::Pbr, .color = vec3(1)};
    scene.objects[0].material = "m";
    scene.render.noise = 1e-6F;
    EXPECT_TRUE(near(meanOf(render(scene, 17)), vec3(1), 0.02F));
    EXPECT_EQ(refusals, gl::currentDevice().hasBallot ? 1 : 0);
}

TEST_F(Drivers, AContextBeforeVersion45HasNoBallot) {
    static const auto own = glGetInteger64v;
    const Replacement older(glGetInteger64v, [](GLenum name, GLint64* value) {
        own(name, value);
        if (name == GL_MINOR_VERSION) *value = 3;
    });
    EXPECT_FALSE(gl::currentDevice().hasBallot);
    EXPECT_TRUE(near(meanOf(render(scene, 1)), vec3(0.8F)));
}

TEST_F(Drivers, ProgramsAreCompiledOnceAndAgainIfTheirCacheIsDamaged) {
    GLint formats = 0;
    glGetIntegerv(GL_NUM_PROGRAM_BINARY_FORMATS, &formats);
    if (formats == 0) GTEST_SKIP() << "this driver gives no binaries";
    gl::currentDevice();  // which has a probe of its own
    static const auto own = glCompileShader;
    static int compiled = 0;
    const Replacement counting(glCompileShader, [](GLuint shader) {
        ++compiled;
        own(shader);
    });
    const Image first = render(scene, 1);
    const int needed = std::exchange(compiled, 0);
    EXPECT_EQ(needed, 2);  // the guide's and the guided kernel
    EXPECT_EQ(render(scene, 1), first);
    EXPECT_EQ(compiled, 0);
    for (const auto& entry : std::filesystem::directory_iterator(folder.path() / "lucida/programs"))
        std::filesystem::resize_file(entry, entry.file_size() / 2);
    EXPECT_EQ(render(scene, 1), first);
    EXPECT_EQ(compiled, needed);
}

TEST(Contexts, ADriverThatGivesExactlyWhatIsAskedForGivesItsBest) {
    const auto chosenOf = [](int highest, bool canReportResets) {
        return gl::bestContext([&](gl::ContextRequest request) {
            const bool isGiven = request.minorVersion <= highest && (canReportResets || !request.reportsResets);
            return isGiven ? std::optional(std::pair(request.minorVersion, request.reportsResets)) : std::nullopt;
        });
    };
    EXPECT_EQ(chosenOf(6, true), std::pair(6, true));
    EXPECT_EQ(chosenOf(5, false), std::pair(5, false));
    EXPECT_EQ(chosenOf(3, true), std::pair(3, true));
    EXPECT_EQ(chosenOf(2, true), std::nullopt);
}

TEST(Devices, OnlyTheGpusThatAreAllottedAreTried) {
    const std::vector<gl::DeviceTraits> node{{false, true}, {false, true, 1}, {false, true, 0}, {true}};
    EXPECT_EQ(gl::preferredOrder(node, true), (std::vector{2, 1, 3}));
    EXPECT_EQ(gl::preferredOrder(node, false), (std::vector{0, 1, 2, 3}));
    EXPECT_EQ(gl::preferredOrder({{false, true}, {true}}, true), (std::vector{0, 1}));
}

TEST_F(Drivers, ASkyOrATextureThatCannotBeAllocatedIsHalved) {
    static const auto own2d = glTexStorage2D;
    static const auto own3d = glTexStorage3D;
    static GLenum error = GL_NO_ERROR;
    const Replacement errors(glGetError, [] { return std::exchange(error, GL_NO_ERROR); });
    const Replacement flat(glTexStorage2D, [](GLenum target, GLsizei levels, GLenum format, GLsizei x, GLsizei y) {
        x > 1500 ? void(error = GL_OUT_OF_MEMORY) : own2d(target, levels, format, x, y);
    });
    const Replacement layered(glTexStorage3D,
                              [](GLenum target, GLsizei levels, GLenum format, GLsizei x, GLsizei y, GLsizei z) {
                                  x > 1500 ? void(error = GL_OUT_OF_MEMORY) : own3d(target, levels, format, x, y, z);
                              });
    scene.sky.image = std::make_shared<Image>(4096, 16, vec3(2));
    const TextureImage red{ByteImage(2048, 256, {255, 0, 0, 255})};
    scene.materials["m"].textures[Slot::Color] = {std::make_shared<TextureImage>(red)};
    scene.objects[0].material = "m";
    Renderer renderer;
    Warnings warnings;
    renderer.update(scene, warnings);
    accumulate(renderer, 1);
    EXPECT_TRUE(near(meanOf(renderer.image()), {1.6F, 0, 0}, 1e-3F));
    ASSERT_EQ(warnings.size(), 2);
    EXPECT_TRUE(contains(warnings[0] + warnings[1], {"textures were reduced", "to 1024 x 4"}));
}

// llvmpipe finishes each dispatch at once, so a missing barrier would show only on a GPU. This watches the calls
// instead.
TEST_F(Drivers, ABarrierComesBeforeEachUseOfWhatAShaderWroteAndBeforeNothingElse) {
    static GLbitfield barriers = 0;
    static const auto own = glMemoryBarrier;
    const Replacement watching(glMemoryBarrier, [](GLbitfield bits) {
        barriers |= bits;
        own(bits);
    });
    const auto barriersOf = [](const std::function<void()>& work) {
        barriers = 0;
        work();
        return barriers;
    };
    const gl::Program copy(R"(layout(local_size_x = 1) in;
        uniform sampler2D source;
        layout(rgba32f) uniform writeonly image2D target;
        uniform float gain;
        void main() { imageStore(target, ivec2(0), gain * texelFetch(source, ivec2(0), 0)); })");
    gl::Texture first(GL_RGBA32F, 1, 1);
    const gl::Texture array(GL_TEXTURE_2D_ARRAY, GL_RGBA32F, {1, 1, 2});
    const gl::Texture second = array.viewOfSlice(1);
    const auto triple = [&](const gl::Texture& from, const gl::Texture& to) {
        gl::dispatch(copy, gl::Bindings().reads("source", from).writes("target", to).constant("gain", 3.0F), uvec3(1));
    };
    EXPECT_EQ(barriersOf([&] { first.fill(vec4(1)); }), 0);
    EXPECT_EQ(barriersOf([&] { triple(first, second); }), GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
    EXPECT_EQ(barriersOf([&] { triple(array.viewOfSlice(1), first); }),
              GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT);
    EXPECT_EQ(barriersOf([&] { EXPECT_EQ(first.read<vec4>().at(0, 0), vec4(9)); }), GL_TEXTURE_UPDATE_BARRIER_BIT);
    EXPECT_EQ(barriersOf([&] { EXPECT_EQ(second.readPixel({0, 0}), vec4(3)); }), GL_FRAMEBUFFER_BARRIER_BIT);
}

}  // namespace
}  // namespace lucida::test
