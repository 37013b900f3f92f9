#include "gl/program.h"

#include <array>

#include "core/error.h"
#include "gl/shader_source.h"

namespace lucida::gl {
namespace {

// The shaders are GLSL 4.30, but compilers built on glslang know ballotARB only from 4.50.
int glslVersion() {
    GLint minor = 0;
    glGetIntegerv(GL_MINOR_VERSION, &minor);
    return minor >= 5 ? 450 : 430;
}

// Returns the compiler's complaints, if any.
std::string attach(GLuint program, GLenum stage, const ShaderSource& source) {
    const GLuint shader = glCreateShader(stage);
    const char* text = source.text.c_str();
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);

    GLint compiled = 0;
    std::array<char, 4096> log{};
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
    glDeleteShader(shader);
    if (compiled != 0) return {};
    std::string message = log.data();
    for (size_t i = 1; i < source.files.size(); ++i) message += fmt::format("{} is {}; ", i, source.files[i]);
    return message;
}

}  // namespace

Program::Program(std::initializer_list<Stage> stages) : id_(glCreateProgram()) {
    std::string complaints;
    for (const auto& [stage, code] : stages) complaints += attach(id_, stage, assemble(code, glslVersion()));
    glLinkProgram(id_);
    GLint linked = 0;
    glGetProgramiv(id_, GL_LINK_STATUS, &linked);
    if (linked != 0) return;

    std::array<char, 4096> log{};
    glGetProgramInfoLog(id_, log.size(), nullptr, log.data());
    glDeleteProgram(id_);
    throw Error("the driver refused a shader: {}", complaints.empty() ? log.data() : complaints);
}

void Program::dispatch(GLuint groupsX, GLuint groupsY, GLuint groupsZ) const {
    use();
    glDispatchCompute(groupsX, groupsY, groupsZ);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
}

size_t Program::storageBlockSize(const char* name) const {
    const GLenum property = GL_BUFFER_DATA_SIZE;
    GLint size = 0;
    const GLuint block = glGetProgramResourceIndex(id_, GL_SHADER_STORAGE_BLOCK, name);
    glGetProgramResourceiv(id_, GL_SHADER_STORAGE_BLOCK, block, 1, &property, 1, nullptr, &size);
    return size;
}

std::string include(std::string_view path) {
    return fmt::format("#include \"{}\"\n", path);
}

}  // namespace lucida::gl
