#include "gl/compilation.h"

#include <cstdlib>
#include <cstring>
#include <sstream>

#include "core/cache.h"
#include "gl/device.h"

namespace lucida::gl {
namespace {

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

// The log of a shader or a program, without its warnings. NVIDIA gives so many that they would bury the error.
std::string errorsOf(GLuint object, PFNGLGETSHADERIVPROC getParameter, PFNGLGETSHADERINFOLOGPROC getLog) {
    GLint length = 0;
    getParameter(object, GL_INFO_LOG_LENGTH, &length);
    std::vector<char> log(length + 1);
    getLog(object, length, nullptr, log.data());
    std::istringstream lines(log.data());
    std::string errors;
    for (std::string line; std::getline(lines, line);) {
        if (line.find("warning") == std::string::npos) errors += line + '\n';
    }
    return errors;
}

}  // namespace

// Nothing here asks how the compiling went, since the driver would have to finish it to answer.
Compilation::Compilation(std::initializer_list<Stage> stages) : cacheKey_(driverName()) {
    std::vector<ShaderSource> sources;
    for (const auto& [stage, code] : stages) cacheKey_ += sources.emplace_back(assemble(code, glslVersion())).text;
    program_ = glCreateProgram();
    // Mesa captures sources for a debugger only as it compiles them.
    const bool mayLoad = std::getenv("MESA_SHADER_CAPTURE_PATH") == nullptr;
    if (mayLoad && loadBinary(program_, cache::read("programs", cacheKey_).value_or(""))) return;

    constexpr GLuint asManyAsItLikes = ~0U;
    if (GLAD_GL_ARB_parallel_shader_compile != 0) glMaxShaderCompilerThreadsARB(asManyAsItLikes);
    for (size_t i = 0; i < stages.size(); ++i) {
        const GLuint shader = glCreateShader(std::data(stages)[i].first);
        const char* text = sources[i].text.c_str();
        glShaderSource(shader, 1, &text, nullptr);
        glCompileShader(shader);
        glAttachShader(program_, shader);
        glDeleteShader(shader);  // It lives on for as long as the program does.
        shaders_.push_back({shader, std::move(sources[i])});
    }
    glProgramParameteri(program_, GL_PROGRAM_BINARY_RETRIEVABLE_HINT, GL_TRUE);
    glLinkProgram(program_);
}

GLuint Compilation::finish() {
    if (!isLinked(program_)) {
        checkErrors("compiling a shader");
        throw RefusedShader("the driver refused a shader: {}", complaints());
    }
    if (!shaders_.empty()) {
        if (const std::string binary = binaryOf(program_); !binary.empty()) cache::write("programs", cacheKey_, binary);
    }
    return std::exchange(program_, 0);
}

std::string Compilation::complaints() const {
    for (const auto& [shader, source] : shaders_) {
        GLint isCompiled = 0;
        glGetShaderiv(shader, GL_COMPILE_STATUS, &isCompiled);
        if (isCompiled != 0) continue;
        std::string message = errorsOf(shader, glGetShaderiv, glGetShaderInfoLog);
        for (size_t i = 1; i < source.files.size(); ++i) message += fmt::format("{} is {}; ", i, source.files[i]);
        return message;
    }
    return errorsOf(program_, glGetProgramiv, glGetProgramInfoLog);
}

}  // namespace lucida::gl
