#pragma once

#include "core/image.h"
#include "gl/handles.h"

namespace lucida::gl {

// A texture of one level, filtered linearly and clamped at its edges.
class Texture {
public:
    Texture(GLenum format, int width, int height) : Texture(GL_TEXTURE_2D, format, glm::ivec3{width, height, 1}) {}
    Texture(GLenum target, GLenum format, glm::ivec3 size);

    // A 2D texture that shares its pixels with one slice of this array texture.
    Texture viewOfSlice(int slice) const { return {*this, slice}; }

    void repeatHorizontally();
    void fill(vec4 value);  // the channels that glColorMask allows
    void stretchFrom(const Texture& source);
    // Copies this texture over a rectangle of the framebuffer that is bound for drawing.
    void stretchOver(Region target, GLenum filter) const;

    // Row 0 of the raster is row 0 of the texture.
    template <class Pixel>
    void write(const Raster<Pixel>& raster, glm::ivec3 corner = glm::ivec3(0)) {
        write(corner, raster.size(), layoutOf<Pixel>(), typeOf<Pixel>(), raster.pixels.data());
    }
    template <class Pixel>
    Raster<Pixel> read() const {
        Raster<Pixel> raster(size_.x, size_.y);
        read({{0, 0}, size_}, layoutOf<Pixel>(), typeOf<Pixel>(), raster.pixels.data());
        return raster;
    }

    vec4 readPixel(ivec2 pixel) const;

    GLuint id() const { return handle_.id(); }
    ivec2 size() const { return size_; }
    GLenum format() const { return format_; }
    const ShaderWrites& writes() const { return writes_; }

private:
    Texture(const Texture& array, int slice);
    void bindForTransfer() const;
    void read(Region region, GLenum layout, GLenum type, void* pixels) const;
    void write(glm::ivec3 corner, ivec2 size, GLenum layout, GLenum type, const void* pixels);

    template <class Pixel>
    static constexpr GLenum layoutOf() {
        return std::is_same_v<Pixel, float> ? GL_RED : std::is_same_v<Pixel, vec3> ? GL_RGB : GL_RGBA;
    }
    template <class Pixel>
    static constexpr GLenum typeOf() {
        return std::is_same_v<Pixel, glm::u8vec4>    ? GL_UNSIGNED_BYTE
               : std::is_same_v<Pixel, glm::u16vec4> ? GL_UNSIGNED_SHORT
                                                     : GL_FLOAT;
    }

    TextureHandle handle_;
    ShaderWrites writes_;
    GLenum target_;
    GLenum format_;
    ivec2 size_;
};

// Makes a texture the GL_READ_FRAMEBUFFER or the GL_DRAW_FRAMEBUFFER while it lives.
class BoundFramebuffer {
public:
    BoundFramebuffer(GLenum target, const Texture& texture);
    BoundFramebuffer(const BoundFramebuffer&) = delete;
    BoundFramebuffer& operator=(const BoundFramebuffer&) = delete;
    ~BoundFramebuffer();

private:
    FramebufferHandle handle_;
    GLenum target_;
    GLint previous_ = 0;
};

// Directs drawing into a texture while it lives.
class DrawTarget {
public:
    explicit DrawTarget(const Texture& texture);
    DrawTarget(const DrawTarget&) = delete;
    DrawTarget& operator=(const DrawTarget&) = delete;
    ~DrawTarget();

private:
    BoundFramebuffer framebuffer_;
    glm::ivec4 previousViewport_{0};
};

}  // namespace lucida::gl
