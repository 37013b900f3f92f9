#pragma once

#include <string>
#include <vector>

#include "core/vectors.h"
#include "gl/compilation.h"

namespace lucida::gl {

// A linked program.
class Program {
public:
    // Something that the program takes from outside. Shaders give no binding numbers: each program counts its own
    // texture units, image units and block bindings from 0, and gl/dispatch.h binds by name.
    struct Input {
        enum class Kind { Sampler, Image, UniformBlock, StorageBlock, Constant };

        std::string name;
        Kind kind = Kind::Constant;
        GLenum target = 0;
        GLuint slot = 0;  // its unit or binding point; for a constant, its location
    };

    explicit Program(Compilation&& compilation);
    explicit Program(std::initializer_list<Stage> stages) : Program(Compilation(stages)) {}
    explicit Program(const std::string& computeCode) : Program(Compilation(computeCode)) {}
    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;
    ~Program() { glDeleteProgram(id_); }

    const std::vector<Input>& inputs() const { return inputs_; }
    // The size of a storage block, counting one element of an array that has no size.
    size_t storageBlockSize(const char* name) const;

    GLuint id() const { return id_; }

private:
    GLuint id_;
    std::vector<Input> inputs_;
};

// Code that consists of one of the built-in shaders.
std::string include(std::string_view path);

}  // namespace lucida::gl
