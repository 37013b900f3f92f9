#include "gl/texture.h"

#include "core/error.h"
#include "gl/device.h"

namespace lucida::gl {

Texture::Texture(GLenum format, int width, int height, int depth)
    : target_(depth > 1 ? GL_TEXTURE_3D : GL_TEXTURE_2D), format_(format), size_(width, height) {
    bind(0);
    if (depth > 1) {
        glTexStorage3D(target_, 1, format, width, height, depth);
    } else {
        glTexStorage2D(target_, 1, format, width, height);
    }
    checkErrors(fmt::format("making an image of {} x {} pixels", width, height));
    glTexParameteri(target_, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R})
        glTexParameteri(target_, axis, GL_CLAMP_TO_EDGE);
}

void Texture::bind(GLuint unit) const {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(target_, id());
}

void Texture::bindImage(GLuint unit, GLenum access) const {
    glBindImageTexture(unit, id(), 0, target_ == GL_TEXTURE_3D ? GL_TRUE : GL_FALSE, 0, access, format_);
}

void Texture::repeatHorizontally() {
    bind(0);
    glTexParameteri(target_, GL_TEXTURE_WRAP_S, GL_REPEAT);
}

void Texture::fill(vec4 value) {
    const DrawTarget target(*this);
    glClearBufferfv(GL_COLOR, 0, &value.x);
}

FramebufferHandle Texture::bindForReading() const {
    FramebufferHandle reader;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, reader.id());
    glFramebufferTexture(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, id(), 0);
    return reader;
}

vec4 Texture::readPixel(ivec2 pixel) const {
    const FramebufferHandle reader = bindForReading();
    vec4 value(0);
    glReadPixels(pixel.x, pixel.y, 1, 1, GL_RGBA, GL_FLOAT, &value);
    return value;
}

void Texture::stretchFrom(const Texture& source) {
    const FramebufferHandle reader = source.bindForReading();
    const DrawTarget target(*this);
    glBlitFramebuffer(0, 0, source.size_.x, source.size_.y, 0, 0, size_.x, size_.y, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

DrawTarget::DrawTarget(const Texture& texture) {
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &previous_);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer_.id());
    glFramebufferTexture(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture.id(), 0);
    glViewport(0, 0, texture.size().x, texture.size().y);
}

DrawTarget::~DrawTarget() {
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, previous_);
}

}  // namespace lucida::gl
