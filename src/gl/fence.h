#pragma once

#include <glad/gl.h>

#include <memory>

namespace lucida::gl {

// Marks the commands that one context has issued so far, so that a context which shares its objects can wait for them.
class Fence {
public:
    Fence() : sync_(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0), [](GLsync sync) { glDeleteSync(sync); }) {
        glFlush();
    }

    // After a reset of the device, this returns at once.
    void wait() const {
        constexpr GLuint64 second = 1'000'000'000;
        while (glClientWaitSync(sync_.get(), 0, second) == GL_TIMEOUT_EXPIRED) {
        }
    }

private:
    std::shared_ptr<std::remove_pointer_t<GLsync>> sync_;
};

}  // namespace lucida::gl
