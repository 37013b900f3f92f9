#pragma once

#include <glad/gl.h>

#include <memory>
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

// OpenGL does not order a shader's stores with what comes after them, unless a memory barrier says so. This remembers
// whether a resource has had such stores, so that the others need no barrier. Views of one texture share it.
class ShaderWrites {
public:
    void note() const { *areAny_ = true; }
    bool areAny() const { return *areAny_; }
    void awaitBefore(GLbitfield use) const {
        if (areAny()) glMemoryBarrier(use);
    }

private:
    std::shared_ptr<bool> areAny_ = std::make_shared<bool>();
};

using BufferHandle = Handle<glGenBuffers, glDeleteBuffers>;
using TextureHandle = Handle<glGenTextures, glDeleteTextures>;
using FramebufferHandle = Handle<glGenFramebuffers, glDeleteFramebuffers>;
using QueryHandle = Handle<glGenQueries, glDeleteQueries>;
using VertexArray = Handle<glGenVertexArrays, glDeleteVertexArrays>;

}  // namespace lucida::gl
