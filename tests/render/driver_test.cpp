#include <set>
#include <thread>

#include "gl/context_request.h"
#include "pack/frame.h"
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
    EXPECT_EQ(refusals > 0, gl::currentDevice().hasBallot);
}

TEST_F(Drivers, AGpusIsGivenAllKernelsBeforeOneIsWaitedFor) {
    static const auto ownLink = glLinkProgram;
    static const auto ownQuery = glGetProgramiv;
    static int underWay = 0;
    static int mostUnderWay = 0;
    const Replacement linking(glLinkProgram, [](GLuint program) {
        mostUnderWay = std::max(mostUnderWay, ++underWay);
        ownLink(program);
    });
    const Replacement waiting(glGetProgramiv, [](GLuint program, GLenum name, GLint* value) {
        underWay = 0;
        ownQuery(program, name, value);
    });
    gl::Device device = gl::currentDevice();
    device.isSoftware = false;
    Renderer renderer(device, Schedule::Single);
    Warnings warnings;
    renderer.update(scene, warnings, {.identifies = true});
    accumulate(renderer, 1);
    EXPECT_EQ(mostUnderWay, 3);  // paths with the guide and without it, and first hits
    EXPECT_TRUE(near(meanOf(renderer.image()), vec3(0.8F)));

    // The driver may leave work for a kernel's first use, which must not count as rendering.
    const int built = renderer.kernelsBuilt();
    scene.render.guiding = false;
    renderer.update(scene, warnings, {.identifies = true});
    EXPECT_FALSE(renderer.isPrepared());
    renderer.prepare();
    EXPECT_TRUE(renderer.isPrepared());
    EXPECT_EQ(renderer.kernelsBuilt(), built);
}

TEST_F(Drivers, ARefusalNamesTheErrorAndNotTheWarningsBeforeIt) {
    std::string code;
    for (int i = 0; i < 200; ++i) code += fmt::format("#extension GL_unknown_{} : warn\n", i);
    try {
        const gl::Program program(code + "void main() { undeclared = 1; }");
        FAIL();
    } catch (const gl::RefusedShader& refusal) {
        EXPECT_TRUE(contains(refusal.what(), {"undeclared"}));
        EXPECT_FALSE(contains(refusal.what(), {"GL_unknown"}));
    }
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
    // These are the guide's kernel and the guided one. A GPU also gets the one without guiding.
    EXPECT_EQ(needed, gl::currentDevice().isSoftware ? 2 : 3);
    EXPECT_EQ(render(scene, 1), first);
    EXPECT_EQ(compiled, 0);
    for (const auto& entry : std::filesystem::directory_iterator(folder.path() / "lucida/programs"))
        std::filesystem::resize_file(entry, entry.file_size() / 2);
    EXPECT_EQ(render(scene, 1), first);
    EXPECT_EQ(compiled, needed);
}

TEST_F(Drivers, TimestampsThatShowNoTimeAreNotBelieved) {
    static const auto own = glClientWaitSync;
    const Replacement instant(glGetQueryObjectui64v, [](GLuint, GLenum, GLuint64* value) { *value = 0; });
    const Replacement busy(glClientWaitSync, [](GLsync sync, GLbitfield flags, GLuint64 timeout) {
        std::this_thread::sleep_for(std::chrono::milliseconds(30));
        return own(sync, flags, timeout);
    });
    Meter meter;
    double seconds = 0;
    meter.measure([](const gl::Buffer&) {}, [&](const Meter::Reading& reading) { seconds = reading.seconds; });
    meter.read();
    EXPECT_GE(seconds, 0.03);
}

TEST_F(Drivers, TheHostReadsCountersAndQueuesOnlyFromCopiesThatAreMadeForIt) {
    static const auto own = glGetBufferSubData;
    static std::set<GLint> usages;
    scene.render.guiding = false;  // the guide waits for the device anyway
    gl::currentDevice();           // which has a probe of its own
    const Replacement watching(glGetBufferSubData, [](GLenum target, GLintptr offset, GLsizeiptr size, void* data) {
        GLint usage = 0;
        glGetBufferParameteriv(target, GL_BUFFER_USAGE, &usage);
        usages.insert(usage);
        own(target, offset, size, data);
    });
    render(scene, 1, {.schedule = Schedule::Wavefront});
    EXPECT_EQ(usages, std::set<GLint>{GL_STREAM_READ});
}

TEST_F(Drivers, AResetThatOnlyItsStatusShowsEndsTheRender) {
    const Replacement recovered(glGetGraphicsResetStatusARB, []() -> GLenum { return GL_GUILTY_CONTEXT_RESET_ARB; });
    EXPECT_THROW(render(scene, 1), gl::DeviceReset);
}

TEST_F(Drivers, NothingWaitsForEverForALostBatch) {
    Meter meter;
    const Replacement never(glGetQueryObjectuiv, [](GLuint, GLenum, GLuint* isAvailable) { *isAvailable = GL_FALSE; });
    const Replacement hanging(glGetQueryObjectui64v, [](GLuint, GLenum, GLuint64*) { ADD_FAILURE() << "it hangs"; });
    meter.measure([](const gl::Buffer&) {}, {});
    meter.read();

    meter.measure([](const gl::Buffer&) {}, {});
    const Replacement late(glClientWaitSync, [](GLsync, GLbitfield, GLuint64) -> GLenum { return GL_TIMEOUT_EXPIRED; });
    const Replacement lost(glGetGraphicsResetStatusARB, []() -> GLenum { return GL_UNKNOWN_CONTEXT_RESET_ARB; });
    EXPECT_THROW(meter.read(), gl::DeviceReset);
}

TEST(Pace, TheFirstJobAfterAChangeAllowsForWalksInMedia) {
    const gpu::FrameBlock frame{.maxBounces = 8, .lightSamples = 1};
    EXPECT_EQ(mostRaysOfAPath(frame, {}), 18);
    EXPECT_GT(mostRaysOfAPath(frame, {gpu::FEATURE_SCATTERING}), 2 * 1024);  // each step may have a shadow ray
}

TEST_F(Drivers, TheTrialOfAScheduleTimesPhotonsAndTheGuidesTraining) {
    static const auto own = glDispatchCompute;
    static std::set<std::string> used;
    scene.materials["mirror"] = {.type = MaterialType::Mirror};
    scene.objects.push_back({.shape = Shape::Sphere, .material = "mirror", .point = Point(0, 0, 1)});
    scene.lights.push_back({.position = Point(0, 3, 3)});
    Renderer renderer(Variant{true}.device(), Schedule::Single);
    Warnings warnings;
    renderer.update(scene, warnings);
    renderer.prepare();
    const Image expected = render(scene, 2, {true, Schedule::Single});
    {
        const Replacement watching(glDispatchCompute, [](GLuint x, GLuint y, GLuint z) {
            GLint program = 0;
            glGetIntegerv(GL_CURRENT_PROGRAM, &program);
            for (const char* image : {"photonCells", "guideSums"}) {
                if (glGetUniformLocation(program, image) >= 0) used.insert(image);
            }
            own(x, y, z);
        });
        EXPECT_GT(renderer.measure(Schedule::Single, 0.01), 0);
    }
    EXPECT_EQ(used.size(), 2);
    accumulate(renderer, 2);
    EXPECT_EQ(renderer.image(), expected);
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

// Mesa's glthread keeps its own copy of the bindings, and does not clear that for reading when its framebuffer is
// deleted.
TEST_F(Drivers, NoFramebufferIsDeletedWhileItIsBound) {
    static const auto own = glDeleteFramebuffers;
    static int deletions = 0;
    const Replacement watching(glDeleteFramebuffers, [](GLsizei count, const GLuint* names) {
        for (const GLenum binding : {GL_READ_FRAMEBUFFER_BINDING, GL_DRAW_FRAMEBUFFER_BINDING}) {
            GLint bound = 0;
            glGetIntegerv(binding, &bound);
            EXPECT_NE(static_cast<GLuint>(bound), *names);
        }
        ++deletions;
        own(count, names);
    });
    gl::Texture small(GL_RGBA32F, 1, 1);
    gl::Texture large(GL_RGBA32F, 2, 2);
    small.fill(vec4(2));
    large.stretchFrom(small);
    EXPECT_EQ(large.readPixel({1, 1}), vec4(2));
    EXPECT_GT(deletions, 0);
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
    EXPECT_EQ(barriersOf([&] { EXPECT_EQ(first.read<vec4>().at(0, 0), vec4(9)); }), GL_FRAMEBUFFER_BARRIER_BIT);
    EXPECT_EQ(barriersOf([&] { first.write(Raster<vec4>(1, 1)); }), GL_TEXTURE_UPDATE_BARRIER_BIT);
    EXPECT_EQ(barriersOf([&] { EXPECT_EQ(second.readPixel({0, 0}), vec4(3)); }), GL_FRAMEBUFFER_BARRIER_BIT);
}

}  // namespace
}  // namespace lucida::test
