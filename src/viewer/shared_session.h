#pragma once

#include "gl/fence.h"
#include "render/session.h"

struct GLFWwindow;

namespace lucida {

// A session whose context shares its textures with the window's, which must be current when this is made.
class SharedSession {
public:
    SharedSession();

    Session* operator->() const { return session_.get(); }

private:
    std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> hiddenWindow_;  // which has the context
    std::unique_ptr<Session> session_;
};

// A texture on its way from the window to a session, which draws a frame into it. Each context waits until the other is
// done with the texture before it uses that.
class Canvas {
public:
    // On the window's thread. `spare` may be null.
    explicit Canvas(std::shared_ptr<gl::Texture> spare) : texture_(std::move(spare)) {}

    // These are for the session's thread. The first returns the texture to draw into, and the second returns it once it
    // is ready for the window.
    const gl::Texture& begin(ivec2 size);
    std::shared_ptr<gl::Texture> finish();

private:
    std::shared_ptr<gl::Texture> texture_;
    gl::Fence lastDrawing_;
};

}  // namespace lucida
