#pragma once

#include <glad/gl.h>

#include <utility>

namespace lucida::gl {

// Owns one OpenGL object. `generate` and `release` are glad's pointers to glGen* and glDelete*.
template <auto& generate, auto& release>
class Handle {
public:
    Handle() { generate(1, &id_); }
    Handle(const Handle&) = delete;
    Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, 0)) {}
    Handle& operator=(const Handle&) = delete;
    Handle& operator=(Handle&& other) noexcept {
        std::swap(id_, other.id_);
        return *this;
    }
    ~Handle() { release(1, &id_); }

    GLuint id() const { return id_; }

private:
    GLuint id_ = 0;
};

using BufferHandle = Handle<glGenBuffers, glDeleteBuffers>;
using TextureHandle = Handle<glGenTextures, glDeleteTextures>;
using FramebufferHandle = Handle<glGenFramebuffers, glDeleteFramebuffers>;
using QueryHandle = Handle<glGenQueries, glDeleteQueries>;
using VertexArray = Handle<glGenVertexArrays, glDeleteVertexArrays>;

}  // namespace lucida::gl
