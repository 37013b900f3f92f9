#include "gl/device.h"

#include <cstdlib>

#include "core/text.h"
#include "gl/dispatch.h"

namespace lucida::gl {
namespace {

std::string text(GLenum name) {
    const auto* found = reinterpret_cast<const char*>(glGetString(name));
    if (found == nullptr) throw DeviceReset("the device was reset");
    return found;
}

std::int64_t limit(GLenum name) {
    GLint64 value = 0;
    glGetInteger64v(name, &value);
    return value;
}

bool probeLoopCap() {
    constexpr GLuint rounds = 100'000;
    Buffer count;
    count.store(rounds);
    dispatch(Program(include("kernels/loop_cap.comp")), Bindings().writes("Rounds", count), uvec3(1));
    return count.load<GLuint>() != rounds;
}

// A process has one software driver.
bool softwareCapsLoops() {
    static const bool caps = probeLoopCap();
    return caps;
}

bool takesSoftwareKernels(bool isSoftware) {
    const std::optional<size_t> forced = choiceInEnvironment("LUCIDA_KERNELS", {"hardware", "software"});
    return forced ? *forced == 1 : isSoftware;
}

}  // namespace

void loadFunctions(GLADloadfunc find) {
    if (gladLoadGL(find) == 0) throw Error("the OpenGL functions could not be loaded");
    if (GLAD_GL_VERSION_4_3 == 0) {
        throw Error("compute shaders need OpenGL 4.3, but {} offers only {}", text(GL_RENDERER), text(GL_VERSION));
    }
}

Device currentDevice() {
    const std::string name = text(GL_RENDERER);
    const bool isSoftware = name.find("llvmpipe") != std::string::npos;
    return {
        .name = name,
        .version = text(GL_VERSION),
        .isSoftware = isSoftware,
        .isNvidia = text(GL_VENDOR).starts_with("NVIDIA"),
        .takesSoftwareKernels = takesSoftwareKernels(isSoftware),
        .capsLoops = isSoftware && softwareCapsLoops(),
        .hasBallot = GLAD_GL_ARB_shader_ballot != 0 && GLAD_GL_ARB_gpu_shader_int64 != 0 && glslVersion() >= 450,
        .textureSide = static_cast<int>(limit(GL_MAX_TEXTURE_SIZE)),
        .textureLayers = static_cast<int>(limit(GL_MAX_ARRAY_TEXTURE_LAYERS)),
        .tableTexels = limit(GL_MAX_TEXTURE_BUFFER_SIZE),
        .storageBytes = limit(GL_MAX_SHADER_STORAGE_BLOCK_SIZE),
    };
}

std::string driverName() {
    return text(GL_RENDERER) + ", " + text(GL_VERSION);
}

int glslVersion() {
    return limit(GL_MINOR_VERSION) >= 5 ? 450 : 430;
}

void checkReset(std::string_view doing) {
    if (GLAD_GL_ARB_robustness != 0 && glGetGraphicsResetStatusARB() != GL_NO_ERROR)
        throw DeviceReset("the device was reset while {}", doing);
}

void checkErrors(std::string_view doing) {
    checkReset(doing);
    constexpr GLenum contextLost = 0x0507;  // GL_CONTEXT_LOST, which has this name only from OpenGL 4.5
    switch (const GLenum error = glGetError()) {
        case GL_NO_ERROR: return;
        case GL_OUT_OF_MEMORY: throw OutOfDeviceMemory("the device ran out of memory while {}", doing);
        case contextLost: throw DeviceReset("the device was reset while {}", doing);
        default: throw Error("OpenGL error {:#x} while {}", error, doing);
    }
}

}  // namespace lucida::gl
