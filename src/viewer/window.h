#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "viewer/input_queue.h"

struct GLFWwindow;

namespace lucida {

// A GLFW window with an OpenGL 4.3 context and Dear ImGui on it.
class Window {
public:
    struct Key {
        int code = 0;  // GLFW's, by the letter on the key where it has one
        bool control = false;
        bool shift = false;
    };

    // Since the last frame.
    struct Input {
        std::vector<Key> keys;
        std::vector<std::string> dropped;
        bool controlClicked = false;  // Ctrl was down at the latest press of a mouse button, however long ago
        bool shiftClicked = false;
        vec3 flight{0};  // right, up and forward, by the keys that lie where A, D, Q, E, S and W do on a US keyboard
        bool wantsToClose = false;
    };

    // Throws, naming what it found, if there is no display or no OpenGL 4.3.
    explicit Window(ivec2 size);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    enum class Load {
        Idle,  // there is nothing to draw until there is input, or until `wake`
        Live,
        Still,  // nothing may wait for the screen, which does not refresh a window that is out of sight
    };

    // Takes in the input, once there is something new to draw: input, or a picture, which `awaitPicture` waits for
    // during the seconds that it is given. Returns false while there is nothing to draw into.
    bool beginFrame(Load load, const std::function<bool(double)>& awaitPicture);
    void wake() { idleFrames_ = 0; }
    void endFrame();

    const Input& input() const { return input_; }
    bool hasInputWaiting() const { return !queue_.isEmpty(); }
    ivec2 pixels() const;
    ivec2 size() const;  // as the constructor takes it
    void setTitle(const std::string& title);

private:
    void create(ivec2 size);
    void listen();
    void awaitNews(const std::function<bool(double)>& awaitPicture);
    void followScale();
    static Window& of(GLFWwindow* window);
    void takeEvents();
    void onKey(const InputEvent& event);
    vec3 takeFlight();

    GLFWwindow* window_ = nullptr;
    std::string title_;
    InputQueue queue_;
    Input input_;
    std::map<int, bool> flying_;  // keys that went down without Ctrl, and whether they still are
    bool isBehind_ = false;       // whether the last frame left events in the queue
    int idleFrames_ = 0;
    int framesSinceInput_ = 0;
    double lastFrameAt_ = -1;
    bool waitsForScreen_ = true;
    vec2 scales_{0};  // as for applyStyle
};

}  // namespace lucida
