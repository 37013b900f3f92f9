// Uses only what a program outside the project could: the installed header, and a context of its own.
#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <gtest/gtest.h>
#include <lucida/lucida.h>

#include <array>

namespace lucida {
namespace {

SceneDescription wallUnderSky() {
    SceneDescription scene =
        SceneDescription::parse(R"({"version": 1, "film": {"width": 5, "height": 3, "tonemap": "none"},
        "camera": {"position": [0, 0, 1], "target": [0, 0, 0]}, "sky": {"color": 1}})");
    scene.set("materials.paint", R"({"color": [0.5, 0.25, 0]})");
    const int wall = scene.addMesh({-9, -9, 0, 9, -9, 0, 0, 9, 0}, {0, 1, 2});
    scene.set("objects." + std::to_string(wall) + ".material", "paint");
    return scene;
}

TEST(Library, RendersABuiltSceneAndKeepsSamplesThatStillHold) {
    SceneDescription scene = wallUnderSky();
    PathTracer tracer;
    PathTracer other;
    other.setScene(SceneDescription::load("builtin:cornell"));
    tracer.setScene(scene);
    tracer.render(3);
    const Pixels<float> pixels = tracer.radiance();
    ASSERT_EQ(pixels.rgba.size(), 5 * 3 * 4);
    EXPECT_NEAR(pixels.rgba[1], 0.25, 1e-5);
    EXPECT_EQ(pixels.rgba[3], 1);

    scene.set("film.exposure", "1");
    tracer.setScene(scene);
    EXPECT_EQ(tracer.samples(), 3);
    EXPECT_NEAR(tracer.screen().rgba[1], 188, 1);
    scene.set("sky.emission", "2");
    tracer.setScene(scene);
    EXPECT_EQ(tracer.samples(), 0);
}

TEST(Library, MistakesAreThrown) {
    SceneDescription scene;
    PathTracer tracer;
    EXPECT_THROW(tracer.render(), std::runtime_error);
    EXPECT_THROW(scene.addMesh({0, 0, 0}, {0, 1, 2}), std::runtime_error);
    EXPECT_THROW(SceneDescription::load("lost.json"), std::runtime_error);
    scene.set("camera.fvo", "1");
    EXPECT_THROW(tracer.setScene(scene), std::runtime_error);
}

TEST(Library, RendersInTheCallersContextWhateverItsState) {
    EGLDeviceEXT device = nullptr;
    EGLint count = 0;
    reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"))(1, &device, &count);
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
    ASSERT_TRUE(eglInitialize(display, nullptr, nullptr) && eglBindAPI(EGL_OPENGL_API));
    const std::array<EGLint, 5> version{EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version.data());
    ASSERT_TRUE(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context));
    glEnable(GL_SCISSOR_TEST);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 1);
    PathTracer().setScene(wallUnderSky());
    EXPECT_EQ(eglGetCurrentContext(), context);

    GLuint framebuffer = 0;
    reinterpret_cast<PFNGLGENFRAMEBUFFERSPROC>(eglGetProcAddress("glGenFramebuffers"))(1, &framebuffer);
    reinterpret_cast<PFNGLBINDFRAMEBUFFERPROC>(eglGetProcAddress("glBindFramebuffer"))(GL_FRAMEBUFFER, framebuffer);
    PathTracer tracer(eglGetProcAddress);
    tracer.setScene(wallUnderSky());
    tracer.render();
    EXPECT_NEAR(tracer.screen().rgba[0], 188, 1);
    std::array<float, 5 * 3 * 4> texels{};
    glBindTexture(GL_TEXTURE_2D, tracer.texture());
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_FLOAT, texels.data());
    EXPECT_NEAR(texels[0], 0.5, 1e-5);
    EXPECT_TRUE(glIsEnabled(GL_SCISSOR_TEST));
    for (const GLenum binding : {GL_READ_FRAMEBUFFER_BINDING, GL_DRAW_FRAMEBUFFER_BINDING}) {
        GLint bound = 0;
        glGetIntegerv(binding, &bound);
        EXPECT_EQ(static_cast<GLuint>(bound), framebuffer);
    }
}

}  // namespace
}  // namespace lucida
