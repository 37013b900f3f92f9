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

    // On the session's thread. Returns the texture, ready for the window.
    std::shared_ptr<gl::Texture> fill(ivec2 size, const std::function<void(const gl::Texture&)>& draw);

private:
    std::shared_ptr<gl::Texture> texture_;
    gl::Fence lastDrawing_;
};

}  // namespace lucida
