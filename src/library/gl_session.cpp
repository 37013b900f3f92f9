#include "library/gl_session.h"

#include <array>
#include <future>

#include "gl/device.h"

namespace lucida {
namespace {

// A thread has one current context, so ours lives on a thread that is not the caller's.
void aside(const std::function<void()>& work) {
    std::async(std::launch::async, work).get();
}

// While it lives, what bears on copying pixels and on drawing a quad is as in a new context.
class DefaultState {
public:
    DefaultState() {
        for (int i = 0; i < 8 && glGetError() != GL_NO_ERROR;) ++i;  // the caller's are not ours to report
        for (size_t i = 0; i < switches.size(); ++i) {
            wasOn_[i] = glIsEnabled(switches[i]) == GL_TRUE;
            glDisable(switches[i]);
        }
        for (size_t i = 0; i < stores.size(); ++i) {
            glGetIntegerv(stores[i], &stored_[i]);
            glPixelStorei(stores[i], i < 2 ? 4 : 0);
        }
        glGetIntegerv(GL_VIEWPORT, viewport_.data());
        glGetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &reader_);
        glGetBooleanv(GL_COLOR_WRITEMASK, mask_.data());
        glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
        glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
        for (GLuint unit = 0; unit < 32; ++unit) glBindSampler(unit, 0);
    }
    DefaultState(const DefaultState&) = delete;
    DefaultState& operator=(const DefaultState&) = delete;

    ~DefaultState() {
        for (size_t i = 0; i < switches.size(); ++i) {
            if (wasOn_[i]) glEnable(switches[i]);
        }
        for (size_t i = 0; i < stores.size(); ++i) glPixelStorei(stores[i], stored_[i]);
        glViewport(viewport_[0], viewport_[1], viewport_[2], viewport_[3]);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, reader_);
        glColorMask(mask_[0], mask_[1], mask_[2], mask_[3]);
    }

private:
    static constexpr std::array<GLenum, 5> switches{GL_BLEND, GL_SCISSOR_TEST, GL_CULL_FACE, GL_RASTERIZER_DISCARD,
                                                    GL_COLOR_LOGIC_OP};
    static constexpr std::array<GLenum, 8> stores{GL_PACK_ALIGNMENT,    GL_UNPACK_ALIGNMENT,  GL_PACK_ROW_LENGTH,
                                                  GL_UNPACK_ROW_LENGTH, GL_PACK_SKIP_ROWS,    GL_UNPACK_SKIP_ROWS,
                                                  GL_PACK_SKIP_PIXELS,  GL_UNPACK_SKIP_PIXELS};
    std::array<bool, switches.size()> wasOn_{};
    std::array<GLint, stores.size()> stored_{};
    std::array<GLint, 4> viewport_{};
    std::array<GLboolean, 4> mask_{};
    GLint reader_ = 0;
};

}  // namespace

GlSession::GlSession(std::optional<int> device) {
    aside([&] { own_.emplace(device).release(); });
}

GlSession::GlSession(PathTracer::GlLoader loader) {
    gl::loadFunctions(loader);
}

GlSession::~GlSession() {
    if (own_) aside([&] { own_.reset(); });
}

void GlSession::run(const std::function<void()>& work) const {
    if (!own_) {
        const DefaultState defaults;
        return work();
    }
    aside([&] {
        own_->makeCurrent();
        const std::unique_ptr<const gl::HeadlessContext, void (*)(const gl::HeadlessContext*)> held(
            &*own_, [](const gl::HeadlessContext* context) { context->release(); });
        work();
    });
}

}  // namespace lucida
