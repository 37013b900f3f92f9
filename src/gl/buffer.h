#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "gl/handles.h"

namespace lucida::gl {

class Buffer {
public:
    void allocate(size_t bytes, GLenum usage = GL_DYNAMIC_DRAW);  // the contents are undefined
    void clear();
    void write(size_t offset, std::span<const std::byte> bytes);
    void copyFrom(const Buffer& source, size_t bytes, size_t from = 0, size_t to = 0);
    void read(std::span<std::byte> bytes) const;  // waits for the shaders that write it

    template <class T>
    void assign(std::span<const T> values) {
        if (values.size_bytes() != size_) allocate(values.size_bytes());
        write(0, std::as_bytes(values));
    }
    template <class T>
    void store(const T& value) {
        assign(std::span(&value, 1));
    }
    template <class T>
    T load() const {
        T value{};
        read(std::as_writable_bytes(std::span(&value, 1)));
        return value;
    }

    GLuint id() const { return handle_.id(); }
    size_t size() const { return size_; }
    const ShaderWrites& writes() const { return writes_; }

private:
    void bindForTransfer(GLenum target) const;

    BufferHandle handle_;
    ShaderWrites writes_;
    size_t size_ = 0;
};

// An array that shaders read as a texture buffer: of uvec4s, or of single uints.
class Table {
public:
    // `name` is for messages and must outlive the table.
    explicit Table(std::string_view name, GLenum format = GL_RGBA32UI);

    // Makes room for `bytes`, keeping the first `kept`. Throws if the device cannot address that many.
    void reserve(size_t bytes, size_t kept = 0);

    template <class T>
    void write(size_t first, const std::vector<T>& values) {
        buffer_.write(first * sizeof(T), std::as_bytes(std::span(values)));
    }
    template <class T>
    void assign(const std::vector<T>& values) {
        end_ = 0;
        append(values);
    }
    // Adds records after those that are there, so that several kinds of record can share one texture unit. Returns the
    // index of the first, counted in records of its own size.
    template <class T>
    GLuint append(const std::vector<T>& values) {
        const size_t first = (end_ + sizeof(T) - 1) / sizeof(T);
        reserve((first + values.size()) * sizeof(T), end_);
        write(first, values);
        end_ = (first + values.size()) * sizeof(T);
        return static_cast<GLuint>(first);
    }

    // Drops what was appended after the table had this many bytes.
    void truncate(size_t bytes) { end_ = bytes; }
    size_t bytes() const { return end_; }
    void clear() { buffer_.clear(); }

    GLuint id() const { return texture_.id(); }
    GLenum format() const { return format_; }
    const ShaderWrites& writes() const { return buffer_.writes(); }

private:
    std::string_view name_;
    GLenum format_;
    size_t end_ = 0;
    Buffer buffer_;
    TextureHandle texture_;
};

}  // namespace lucida::gl
