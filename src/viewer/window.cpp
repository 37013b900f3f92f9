#include "viewer/window.h"

#include "core/error.h"
#include "gl/context_request.h"
#include "gl/device.h"
#include "viewer/style.h"

#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include <algorithm>
#include <array>
#include <utility>

namespace lucida {
namespace {

constexpr int settlingFrames = 3;  // that ImGui needs after input
constexpr double quickestFrame = 1.0 / 60;

// From 1.87 on ImGui has a queue of its own, which its backend fills.
constexpr bool imGuiQueuesInput = IMGUI_VERSION_NUM >= 18700;

void tellImGui([[maybe_unused]] const InputEvent& event) {
#if IMGUI_VERSION_NUM < 18700
    ImGuiIO& io = ImGui::GetIO();
    switch (event.kind) {
        case InputEvent::Kind::Move: io.MousePos = {event.amount.x, event.amount.y}; break;
        case InputEvent::Kind::Scroll: ImGui_ImplGlfw_ScrollCallback(nullptr, event.amount.x, event.amount.y); break;
        case InputEvent::Kind::Character: io.AddInputCharacter(event.code); break;
        case InputEvent::Kind::Button:
            if (event.code < ImGuiMouseButton_COUNT) io.MouseDown[event.code] = event.isDown;
            break;
        case InputEvent::Kind::Key:
            ImGui_ImplGlfw_KeyCallback(nullptr, event.code, 0, event.isDown ? GLFW_PRESS : GLFW_RELEASE, 0);
    }
#endif
}

// An older backend asks GLFW where the pointer is now, which would overtake the events that are still waiting.
void beginBackendFrame() {
    ImGuiIO& io = ImGui::GetIO();
    const ImVec2 pointer = io.MousePos;
    const auto buttons = std::to_array(io.MouseDown);
    ImGui_ImplGlfw_NewFrame();
    if (imGuiQueuesInput) return;
    io.MousePos = pointer;
    std::ranges::copy(buttons, io.MouseDown);
}

bool holdsButton(GLFWwindow* window) {
    return std::ranges::any_of(std::array{GLFW_MOUSE_BUTTON_LEFT, GLFW_MOUSE_BUTTON_RIGHT, GLFW_MOUSE_BUTTON_MIDDLE},
                               [&](int button) { return glfwGetMouseButton(window, button) == GLFW_PRESS; });
}

std::string glfwProblem() {
    const char* description = nullptr;
    glfwGetError(&description);
    return description != nullptr ? description : "no reason given";
}

}  // namespace

Window::Window(ivec2 size) {
    if (glfwInit() == GLFW_FALSE)
        throw Error("cannot open a window ({}); `lucida render` needs no display", glfwProblem());
    try {
        create(size);
    } catch (const Error&) {
        glfwTerminate();
        throw;
    }
    glfwSwapInterval(1);
    listen();
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui_ImplGlfw_InitForOpenGL(window_, imGuiQueuesInput);
    ImGui_ImplOpenGL3_Init("#version 430 core");
    followScale();
}

// On Wayland a window learns its scale only once it is on a screen.
void Window::followScale() {
    vec2 scales(1);
    int width = 0;
    glfwGetWindowContentScale(window_, &scales.x, nullptr);
    glfwGetWindowSize(window_, &width, nullptr);
    if (width > 0)
        scales.y = std::max(std::round(8.0F * static_cast<float>(pixels().x) / static_cast<float>(width)) / 8, 1.0F);
    if (std::exchange(scales_, scales) == scales) return;
    ImGui_ImplOpenGL3_DestroyDeviceObjects();
    applyStyle(scales.x, scales.y);
}

void Window::create(ivec2 size) {
    size = glm::min(size, 16384);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    window_ = gl::bestContext([&](gl::ContextRequest request) {
        glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, request.minorVersion);
        glfwWindowHint(GLFW_CONTEXT_ROBUSTNESS,
                       request.reportsResets ? GLFW_LOSE_CONTEXT_ON_RESET : GLFW_NO_ROBUSTNESS);
        return glfwCreateWindow(size.x, size.y, "Lucida", nullptr, nullptr);
    });
    if (window_ == nullptr) {  // an older context cannot render, but it can say what the device is
        glfwDefaultWindowHints();
        glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
        window_ = glfwCreateWindow(size.x, size.y, "Lucida", nullptr, nullptr);
    }
    if (window_ == nullptr)
        throw Error("compute shaders need OpenGL 4.3, but this display has no OpenGL ({})", glfwProblem());
    glfwMakeContextCurrent(window_);
    gl::loadFunctions(glfwGetProcAddress);
    glfwShowWindow(window_);
}

// Before ImGui installs its own callbacks, which then call these.
void Window::listen() {
    using Kind = InputEvent::Kind;
    glfwSetWindowUserPointer(window_, this);
    glfwSetKeyCallback(window_, [](GLFWwindow* window, int key, int scancode, int action, int modifiers) {
        if (action != GLFW_REPEAT) of(window).queue_.add({Kind::Key, key, action == GLFW_PRESS, modifiers, scancode});
    });
    glfwSetCharCallback(window_, [](GLFWwindow* window, uint character) {
        of(window).queue_.add({Kind::Character, static_cast<int>(character)});
    });
    glfwSetMouseButtonCallback(window_, [](GLFWwindow* window, int button, int action, int modifiers) {
        of(window).queue_.add({Kind::Button, button, action == GLFW_PRESS, modifiers});
    });
    glfwSetCursorPosCallback(window_, [](GLFWwindow* window, double x, double y) {
        of(window).queue_.add({.kind = Kind::Move, .amount = {x, y}});
    });
    glfwSetScrollCallback(window_, [](GLFWwindow* window, double x, double y) {
        of(window).queue_.add({.kind = Kind::Scroll, .amount = {x, y}});
    });
    // Once the pointer has left, nothing is under it. A drag goes on reporting moves, also outside the window.
    glfwSetCursorEnterCallback(window_, [](GLFWwindow* window, int hasEntered) {
        if (hasEntered == GLFW_FALSE && !holdsButton(window))
            of(window).queue_.add({.kind = Kind::Move, .amount = vec2(-FLT_MAX)});
    });
    glfwSetFramebufferSizeCallback(
        window_, [](GLFWwindow* window, int /*width*/, int /*height*/) { of(window).framesSinceInput_ = 0; });
    glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
        of(window).input_.dropped.assign(paths, paths + count);
    });
    glfwSetWindowCloseCallback(window_, [](GLFWwindow* window) {
        of(window).input_.wantsToClose = true;
        glfwRestoreWindow(window);  // there may be a question to answer
    });
}

Window& Window::of(GLFWwindow* window) {
    return *static_cast<Window*>(glfwGetWindowUserPointer(window));
}

void Window::takeEvents() {
    // Events that had to wait happened in less time than their frames take, and two clicks must stay a double click.
    if (isBehind_) ImGui::GetIO().DeltaTime = std::min(ImGui::GetIO().DeltaTime, static_cast<float>(quickestFrame));
    for (const InputEvent& event : queue_.takeFrame()) {
        framesSinceInput_ = 0;
        if (!imGuiQueuesInput) tellImGui(event);
        if (event.kind == InputEvent::Kind::Key) onKey(event);
        if (event.kind != InputEvent::Kind::Button || !event.isDown) continue;
        input_.controlClicked = (event.modifiers & GLFW_MOD_CONTROL) != 0;
        input_.shiftClicked = (event.modifiers & GLFW_MOD_SHIFT) != 0;
    }
    isBehind_ = !queue_.isEmpty();
}

void Window::onKey(const InputEvent& event) {
    int key = event.code;
    const bool control = (event.modifiers & GLFW_MOD_CONTROL) != 0;
    if (!event.isDown && flying_.contains(key)) flying_[key] = false;
    if (!event.isDown) return;
    if (!control) flying_[key] = true;
    // GLFW's codes are places on a US keyboard.
    const char* name = glfwGetKeyName(key, event.scancode);
    if (name != nullptr && name[0] >= 'a' && name[0] <= 'z') key = GLFW_KEY_A + (name[0] - 'a');
    input_.keys.push_back({key, control, (event.modifiers & GLFW_MOD_SHIFT) != 0});
}

// A tap that is shorter than a frame counts for that frame.
vec3 Window::takeFlight() {
    const auto axis = [&](int less, int more) {
        return (flying_.contains(more) ? 1.0F : 0) - (flying_.contains(less) ? 1.0F : 0);
    };
    const vec3 flight(axis(GLFW_KEY_A, GLFW_KEY_D), axis(GLFW_KEY_Q, GLFW_KEY_E), axis(GLFW_KEY_S, GLFW_KEY_W));
    std::erase_if(flying_, [](const auto& entry) { return !entry.second; });
    return flight;
}

Window::~Window() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
    glfwTerminate();
}

// Drawing the same again would take the processors of a software driver away from the renderer.
void Window::awaitNews(const std::function<bool(double)>& awaitPicture) {
    constexpr double glance = 0.003;  // seconds between two looks at the input
    // What a drag in the picture changes shows only with the next picture.
    const bool dragsInPicture = ImGui::IsAnyMouseDown() && !ImGui::GetIO().WantCaptureMouse;
    do {
        glfwPollEvents();
        const bool isActive = !dragsInPicture && (framesSinceInput_ < settlingFrames || hasInputWaiting());
        if (glfwGetTime() - lastFrameAt_ >= (isActive ? quickestFrame : 1.0 / 12)) break;
    } while (!awaitPicture(glance));
    lastFrameAt_ = glfwGetTime();
    ++framesSinceInput_;
}

bool Window::beginFrame(Load load, const std::function<bool(double)>& awaitPicture) {
    if (std::exchange(waitsForScreen_, load != Load::Still) != (load != Load::Still))
        glfwSwapInterval(waitsForScreen_ ? 1 : 0);
    idleFrames_ = load == Load::Idle && !hasInputWaiting() ? idleFrames_ + 1 : 0;
    if (idleFrames_ > settlingFrames) {
        constexpr double nap = 0.3;  // seconds; the caller has files to watch
        const double start = glfwGetTime();
        glfwWaitEventsTimeout(nap);
        if (glfwGetTime() - start >= nap && !hasInputWaiting()) return false;
        idleFrames_ = 0;
    }
    awaitNews(awaitPicture);
    if (glfwGetWindowAttrib(window_, GLFW_ICONIFIED) == GLFW_TRUE || pixels().x == 0 || pixels().y == 0) {
        if (load != Load::Still) glfwWaitEventsTimeout(0.1);
        return false;
    }
    input_.flight = takeFlight();
    followScale();
    ImGui_ImplOpenGL3_NewFrame();
    beginBackendFrame();
    takeEvents();
    ImGui::NewFrame();
    return true;
}

void Window::endFrame() {
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    input_ = {.controlClicked = input_.controlClicked, .shiftClicked = input_.shiftClicked};
    glfwSwapBuffers(window_);
}

ivec2 Window::pixels() const {
    ivec2 size;
    glfwGetFramebufferSize(window_, &size.x, &size.y);
    return size;
}

ivec2 Window::size() const {
    return glm::max(ivec2(vec2(pixels()) / scales_.x), 1);
}

void Window::setTitle(const std::string& title) {
    if (title != title_) glfwSetWindowTitle(window_, title.c_str());
    title_ = title;
}

}  // namespace lucida
