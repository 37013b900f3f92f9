#pragma once

#include <glad/gl.h>

#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

#include "core/error.h"
#include "core/vectors.h"

namespace lucida::gl {

class RefusedShader : public Error {
    using Error::Error;
};

// A linked program. Its binary is cached on disk for the next run.
class Program {
public:
    // A stage and its code, which may #include the built-in shaders.
    using Stage = std::pair<GLenum, std::string>;

    // Something that the program takes from outside. Shaders give no binding numbers: each program counts its own
    // texture units, image units and block bindings from 0, and gl/dispatch.h binds by name.
    struct Input {
        enum class Kind { Sampler, Image, UniformBlock, StorageBlock, Constant };

        std::string name;
        Kind kind = Kind::Constant;
        GLenum target = 0;
        GLuint slot = 0;  // its unit or binding point; for a constant, its location
    };

    explicit Program(std::initializer_list<Stage> stages);
    explicit Program(const std::string& computeCode) : Program({{GL_COMPUTE_SHADER, computeCode}}) {}
    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;
    ~Program() { glDeleteProgram(id_); }

    const std::vector<Input>& inputs() const { return inputs_; }
    // The size of a storage block, counting one element of an array that has no size.
    size_t storageBlockSize(const char* name) const;

    GLuint id() const { return id_; }

private:
    void link(std::initializer_list<Stage> stages);

    GLuint id_;
    std::vector<Input> inputs_;
};

// Code that consists of one of the built-in shaders.
std::string include(std::string_view path);

}  // namespace lucida::gl
