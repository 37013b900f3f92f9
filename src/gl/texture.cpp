#include "gl/texture.h"

#include "core/error.h"
#include "gl/device.h"

namespace lucida::gl {
namespace {

void filterAndClamp(GLenum target) {
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R})
        glTexParameteri(target, axis, GL_CLAMP_TO_EDGE);
}

}  // namespace

Texture::Texture(GLenum target, GLenum format, glm::ivec3 size) : target_(target), format_(format), size_(size) {
    bindForTransfer();
    if (target == GL_TEXTURE_2D) {
        glTexStorage2D(target, 1, format, size.x, size.y);
    } else {
        glTexStorage3D(target, 1, format, size.x, size.y, size.z);
    }
    checkErrors(fmt::format("making an image of {} x {} pixels", size.x, size.y));
    filterAndClamp(target_);
}

void Texture::write(glm::ivec3 corner, ivec2 size, GLenum layout, GLenum type, const void* pixels) {
    bindForTransfer();
    if (target_ == GL_TEXTURE_2D)
        return glTexSubImage2D(target_, 0, corner.x, corner.y, size.x, size.y, layout, type, pixels);
    glTexSubImage3D(target_, 0, corner.x, corner.y, corner.z, size.x, size.y, 1, layout, type, pixels);
}

// A view needs a name that has never been bound.
Texture::Texture(const Texture& array, int slice)
    : writes_(array.writes_), target_(GL_TEXTURE_2D), format_(array.format_), size_(array.size_) {
    glTextureView(id(), target_, array.id(), format_, 0, 1, slice, 1);
    glBindTexture(target_, id());
    filterAndClamp(target_);
}

void Texture::bindForTransfer() const {
    writes_.awaitBefore(GL_TEXTURE_UPDATE_BARRIER_BIT);
    glBindTexture(target_, id());
}

void Texture::repeatHorizontally() {
    bindForTransfer();
    glTexParameteri(target_, GL_TEXTURE_WRAP_S, GL_REPEAT);
}

void Texture::fill(vec4 value) {
    const DrawTarget target(*this);
    glClearBufferfv(GL_COLOR, 0, &value.x);
}

// This goes through a framebuffer. On NVIDIA's driver, glGetTexImage of a view has missed what kernels had written to
// its array.
void Texture::read(Region region, GLenum layout, GLenum type, void* pixels) const {
    const BoundFramebuffer source(GL_READ_FRAMEBUFFER, *this);
    glReadPixels(region.origin.x, region.origin.y, region.size.x, region.size.y, layout, type, pixels);
}

vec4 Texture::readPixel(ivec2 pixel) const {
    vec4 value(0);
    read({pixel, {1, 1}}, GL_RGBA, GL_FLOAT, &value);
    return value;
}

void Texture::stretchFrom(const Texture& source) {
    const DrawTarget target(*this);
    source.stretchOver({{0, 0}, size_}, GL_NEAREST);
}

void Texture::stretchOver(Region target, GLenum filter) const {
    const BoundFramebuffer source(GL_READ_FRAMEBUFFER, *this);
    const ivec2 end = target.origin + target.size;
    glBlitFramebuffer(0, 0, size_.x, size_.y, target.origin.x, target.origin.y, end.x, end.y, GL_COLOR_BUFFER_BIT,
                      filter);
}

BoundFramebuffer::BoundFramebuffer(GLenum target, const Texture& texture) : target_(target) {
    texture.writes().awaitBefore(GL_FRAMEBUFFER_BARRIER_BIT);
    glGetIntegerv(target == GL_READ_FRAMEBUFFER ? GL_READ_FRAMEBUFFER_BINDING : GL_DRAW_FRAMEBUFFER_BINDING,
                  &previous_);
    glBindFramebuffer(target, handle_.id());
    glFramebufferTexture(target, GL_COLOR_ATTACHMENT0, texture.id(), 0);
}

// Deleting the framebuffer should unbind it too, but Mesa's glthread would go on reporting it as bound for reading.
BoundFramebuffer::~BoundFramebuffer() {
    glBindFramebuffer(target_, previous_);
}

DrawTarget::DrawTarget(const Texture& texture) : framebuffer_(GL_DRAW_FRAMEBUFFER, texture) {
    glGetIntegerv(GL_VIEWPORT, &previousViewport_.x);
    glViewport(0, 0, texture.size().x, texture.size().y);
}

DrawTarget::~DrawTarget() {
    glViewport(previousViewport_.x, previousViewport_.y, previousViewport_.z, previousViewport_.w);
}

}  // namespace lucida::gl
