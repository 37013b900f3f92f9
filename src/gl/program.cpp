#include "gl/program.h"

#include <array>
#include <cstdlib>
#include <cstring>

#include "core/cache.h"
#include "gl/device.h"
#include "gl/shader_source.h"

namespace lucida::gl {
namespace {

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

bool isLinked(GLuint program) {
    GLint linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    return linked != 0;
}

// A binary is stored behind the number of its format. It is empty if the driver gives none.
std::string binaryOf(GLuint program) {
    GLint length = 0;
    glGetProgramiv(program, GL_PROGRAM_BINARY_LENGTH, &length);
    if (length == 0) return {};
    GLenum format = 0;
    std::string bytes(sizeof format + length, 0);
    glGetProgramBinary(program, length, nullptr, &format, &bytes[sizeof format]);
    std::memcpy(bytes.data(), &format, sizeof format);
    return bytes;
}

bool loadBinary(GLuint program, std::string_view bytes) {
    GLenum format = 0;
    if (bytes.size() <= sizeof format) return false;
    std::memcpy(&format, bytes.data(), sizeof format);
    glProgramBinary(program, format, &bytes[sizeof format], static_cast<GLsizei>(bytes.size() - sizeof format));
    if (!isLinked(program)) glGetError();  // the format may be one that this driver does not know
    return isLinked(program);
}

}  // namespace

Program::Program(std::initializer_list<Stage> stages) : id_(glCreateProgram()) {
    std::vector<ShaderSource> sources;
    std::string key = driverName();
    for (const auto& [stage, code] : stages) key += sources.emplace_back(assemble(code, glslVersion())).text;
    // Mesa captures sources for a debugger only as it compiles them.
    const bool mayLoad = std::getenv("MESA_SHADER_CAPTURE_PATH") == nullptr;
    if (mayLoad && loadBinary(id_, cache::read("programs", key).value_or(""))) return;

    std::string complaints;
    for (size_t i = 0; i < stages.size(); ++i) complaints += attach(id_, std::data(stages)[i].first, sources[i]);
    glProgramParameteri(id_, GL_PROGRAM_BINARY_RETRIEVABLE_HINT, GL_TRUE);
    glLinkProgram(id_);
    if (isLinked(id_)) {
        if (const std::string binary = binaryOf(id_); !binary.empty()) cache::write("programs", key, binary);
        return;
    }
    std::array<char, 4096> log{};
    glGetProgramInfoLog(id_, log.size(), nullptr, log.data());
    glDeleteProgram(id_);
    checkErrors("compiling a shader");
    throw RefusedShader("the driver refused a shader: {}", complaints.empty() ? log.data() : complaints);
}

void Program::dispatchIndirect(GLuint buffer, size_t offset) const {
    use();
    glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, buffer);
    glDispatchComputeIndirect(static_cast<GLintptr>(offset));
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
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
