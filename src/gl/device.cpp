#include "gl/device.h"

#include "core/error.h"

namespace lucida::gl {
namespace {

std::string text(GLenum name) {
    return reinterpret_cast<const char*>(glGetString(name));
}

std::int64_t limit(GLenum name) {
    GLint64 value = 0;
    glGetInteger64v(name, &value);
    return value;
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
    return {
        .name = name,
        .version = text(GL_VERSION),
        .isSoftware = name.find("llvmpipe") != std::string::npos,
        .hasBallot = GLAD_GL_ARB_shader_ballot != 0 && GLAD_GL_ARB_gpu_shader_int64 != 0,
        .textureSide = static_cast<int>(limit(GL_MAX_TEXTURE_SIZE)),
        .tableTexels = limit(GL_MAX_TEXTURE_BUFFER_SIZE),
        .storageBytes = limit(GL_MAX_SHADER_STORAGE_BLOCK_SIZE),
    };
}

void checkErrors(std::string_view doing) {
    constexpr GLenum contextLost = 0x0507;  // GL_CONTEXT_LOST, which has this name only from OpenGL 4.5
    switch (const GLenum error = glGetError()) {
        case GL_NO_ERROR: return;
        case GL_OUT_OF_MEMORY: throw Error("the device ran out of memory while {}", doing);
        case contextLost: throw Error("the device was reset while {}", doing);
        default: throw Error("OpenGL error {:#x} while {}", error, doing);
    }
}

}  // namespace lucida::gl
