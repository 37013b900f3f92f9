#include "viewer/render_context.h"

#include "gl/device.h"

#include <GLFW/glfw3.h>

#include <memory>
#include <utility>

namespace lucida {
namespace {

// What one context has issued comes before what the next one will.
void switchTo(GLFWwindow* context) {
    GLsync issued = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();
    glfwMakeContextCurrent(context);
    glWaitSync(issued, 0, GL_TIMEOUT_IGNORED);
    glDeleteSync(issued);
}

}  // namespace

// The hints are still those of the window, as sharing needs.
RenderContext::RenderContext() : window_(glfwGetCurrentContext()) {
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    own_ = glfwCreateWindow(1, 1, "", nullptr, window_);
    if (own_ == nullptr) throw Error("the driver gives no second OpenGL context");
}

RenderContext::~RenderContext() {
    if (aside_.valid()) aside_.wait();
    glfwDestroyWindow(own_);
}

void RenderContext::run(const std::function<void()>& work) {
    if (glfwGetCurrentContext() == own_) return work();
    if (aside_.valid()) aside_.get();
    {
        const std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> back(window_, switchTo);
        switchTo(own_);
        work();
    }
    if (!next_) return;
    aside_ = std::async(std::launch::async, [this, next = std::exchange(next_, {})] {
        glfwMakeContextCurrent(own_);
        const std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> released(
            own_, [](GLFWwindow* /*own*/) { glfwMakeContextCurrent(nullptr); });
        next();
    });
}

bool RenderContext::isAside() const {
    return aside_.valid() && aside_.wait_for(std::chrono::seconds(0)) != std::future_status::ready;
}

}  // namespace lucida
