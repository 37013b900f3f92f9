#pragma once

#include <glad/gl.h>

#include <initializer_list>
#include <string>
#include <utility>

#include "core/error.h"
#include "core/vectors.h"

namespace lucida::gl {

class RefusedShader : public Error {
    using Error::Error;
};

// Its binary is cached for the next run.
class Program {
public:
    // A stage and its code, which may #include the built-in shaders.
    using Stage = std::pair<GLenum, std::string>;

    explicit Program(std::initializer_list<Stage> stages);
    explicit Program(const std::string& computeCode) : Program({{GL_COMPUTE_SHADER, computeCode}}) {}
    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;
    ~Program() { glDeleteProgram(id_); }

    void use() const { glUseProgram(id_); }
    // What it writes is visible to whatever comes next.
    void dispatch(GLuint groupsX, GLuint groupsY = 1, GLuint groupsZ = 1) const;
    // As many groups as three numbers in a buffer say.
    void dispatchIndirect(GLuint buffer, size_t offset) const;
    // For work groups of 8 x 8.
    void dispatchOver(ivec2 pixels) const { dispatch((pixels.x + 7) / 8, (pixels.y + 7) / 8); }
    // The size of a storage block, counting one element of an array that has no size.
    size_t storageBlockSize(const char* name) const;

    GLuint id() const { return id_; }

private:
    GLuint id_;
};

// Code that consists of one of the built-in shaders.
std::string include(std::string_view path);

}  // namespace lucida::gl
