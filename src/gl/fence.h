#pragma once

#include <memory>

#include "gl/device.h"

namespace lucida::gl {

// Marks the commands that one context has issued so far, so that it or a context which shares its objects can wait for
// them.
class Fence {
public:
    Fence() : sync_(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0), [](GLsync sync) { glDeleteSync(sync); }) {
        glFlush();
    }

    // Throws if the device is reset meanwhile, since the commands may then never end.
    void wait() const {
        constexpr GLuint64 nanosecondsAtOnce = 250'000'000;
        while (glClientWaitSync(sync_.get(), 0, nanosecondsAtOnce) == GL_TIMEOUT_EXPIRED) checkReset("rendering");
    }

private:
    std::shared_ptr<std::remove_pointer_t<GLsync>> sync_;
};

}  // namespace lucida::gl
