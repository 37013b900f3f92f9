#pragma once

#include <functional>
#include <future>

struct GLFWwindow;

namespace lucida {

// The renderer's own OpenGL context, which shares its textures with the window's. So it can go to another thread while
// kernels compile, and the window stays alive. (Compiling in a third context would not do: a driver may compile only
// at the first dispatch, and again for each context.)
class RenderContext {
public:
    RenderContext();  // with the window's context current
    RenderContext(const RenderContext&) = delete;
    RenderContext& operator=(const RenderContext&) = delete;
    ~RenderContext();

    // On this thread. It first waits for work that is aside, and throws what that has thrown.
    void run(const std::function<void()>& work);
    // Takes effect once the outermost `run` has ended.
    void runAside(std::function<void()> work) { next_ = std::move(work); }
    bool isAside() const;

private:
    GLFWwindow* window_;
    GLFWwindow* own_;
    std::function<void()> next_;
    std::future<void> aside_;
};

}  // namespace lucida
