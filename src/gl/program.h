#pragma once

#include <glad/gl.h>

#include <initializer_list>
#include <string>
#include <utility>

namespace lucida::gl {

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
    // The size of a storage block, counting one element of an array that has no size.
    size_t storageBlockSize(const char* name) const;

    GLuint id() const { return id_; }

private:
    GLuint id_;
};

// Code that consists of one of the built-in shaders.
std::string include(std::string_view path);

}  // namespace lucida::gl
