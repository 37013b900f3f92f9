#pragma once

#include <glad/gl.h>

#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

#include "core/error.h"
#include "gl/shader_source.h"

namespace lucida::gl {

class RefusedShader : public Error {
    using Error::Error;
};

// A stage and its code, which may #include the built-in shaders.
using Stage = std::pair<GLenum, std::string>;

// A program that the driver has been asked for, and that nobody has waited for yet. A driver with threads of its own
// works on all of them at once. The binary is cached on disk for the next run.
class Compilation {
public:
    explicit Compilation(std::initializer_list<Stage> stages);
    explicit Compilation(const std::string& computeCode) : Compilation({{GL_COMPUTE_SHADER, computeCode}}) {}
    Compilation(const Compilation&) = delete;
    Compilation& operator=(const Compilation&) = delete;
    ~Compilation() { glDeleteProgram(program_); }

    // Waits for the driver, and hands the linked program over to the caller.
    GLuint finish();

private:
    struct Shader {
        GLuint id;
        ShaderSource source;
    };

    std::string complaints() const;

    GLuint program_;
    std::string cacheKey_;
    std::vector<Shader> shaders_;  // none if the binary came from the cache
};

}  // namespace lucida::gl
