#pragma once

#include <string>

#include "core/vectors.h"

struct GLFWwindow;

namespace lucida {

// A GLFW window with an OpenGL 4.3 context and Dear ImGui on it.
class Window {
public:
    // Throws, naming what it found, if there is no display or no OpenGL 4.3.
    explicit Window(ivec2 size);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    // Takes in the input. Returns false, after a wait, while there is nothing to draw into.
    bool beginFrame();
    void endFrame();

    bool isOpen() const;
    ivec2 pixels() const;
    void setTitle(const std::string& title);

private:
    void create(ivec2 size);

    GLFWwindow* window_ = nullptr;
    std::string title_;
};

}  // namespace lucida
