#include "viewer/shared_session.h"

#include <GLFW/glfw3.h>

namespace lucida {
namespace {

// The hints are still those of the window, as sharing needs.
GLFWwindow* createSharedContext() {
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    GLFWwindow* hidden = glfwCreateWindow(1, 1, "", nullptr, glfwGetCurrentContext());
    if (hidden == nullptr) throw Error("the driver gives no second OpenGL context");
    return hidden;
}

std::shared_ptr<void> makeCurrent(GLFWwindow* window) {
    glfwMakeContextCurrent(window);
    return {window, [](GLFWwindow* /*current*/) { glfwMakeContextCurrent(nullptr); }};
}

}  // namespace

SharedSession::SharedSession()
    : hiddenWindow_(createSharedContext(), glfwDestroyWindow),
      session_(std::make_unique<Session>([this] { return makeCurrent(hiddenWindow_.get()); })) {}

const gl::Texture& Canvas::begin(ivec2 size) {
    if (!texture_ || texture_->size() != size) texture_ = std::make_shared<gl::Texture>(GL_RGBA8, size.x, size.y);
    lastDrawing_.wait();
    return *texture_;
}

std::shared_ptr<gl::Texture> Canvas::finish() {
    gl::Fence().wait();
    return std::move(texture_);
}

}  // namespace lucida
