#include "gl/headless.h"

#include "gl/context_request.h"
#include "gl/device.h"

#include <windows.h>

#include <array>
#include <future>
#include <thread>
#include <utility>

namespace lucida::gl {
namespace {

// WGL draws only through a window, and a window dies with its thread and needs it to answer messages.
class HiddenWindow {
public:
    HiddenWindow() {
        std::promise<HWND> made;
        std::future<HWND> ready = made.get_future();
        thread_ = std::thread(serve, std::move(made));
        window_ = ready.get();
        surface_ = GetDC(window_);
    }
    HiddenWindow(const HiddenWindow&) = delete;
    HiddenWindow& operator=(const HiddenWindow&) = delete;
    ~HiddenWindow() {
        if (window_ != nullptr) PostMessageW(window_, WM_QUIT, 0, 0);
        thread_.join();
    }

    HDC surface() const { return surface_; }

private:
    static void serve(std::promise<HWND> made) {
        const WNDCLASSW kind{.style = CS_OWNDC,
                             .lpfnWndProc = DefWindowProcW,
                             .hInstance = GetModuleHandleW(nullptr),
                             .lpszClassName = L"Lucida"};
        RegisterClassW(&kind);
        HWND window =
            CreateWindowW(kind.lpszClassName, L"", WS_POPUP, 0, 0, 1, 1, nullptr, nullptr, kind.hInstance, nullptr);
        made.set_value(window);
        for (MSG message; window != nullptr && GetMessageW(&message, nullptr, 0, 0) > 0;) DispatchMessageW(&message);
        DestroyWindow(window);
    }

    std::thread thread_;
    HWND window_ = nullptr;
    HDC surface_ = nullptr;
};

// WGL knows only the functions that came after OpenGL 1.1.
GLADapiproc findFunction(const char* name) {
    const PROC old = GetProcAddress(GetModuleHandleW(L"opengl32.dll"), name);
    return reinterpret_cast<GLADapiproc>(old != nullptr ? old : wglGetProcAddress(name));
}

// Needs an older context to be current. The numbers are those of WGL_ARB_create_context and its _robustness.
HGLRC createCoreContext(HDC surface) {
    const auto create =
        reinterpret_cast<HGLRC(WINAPI*)(HDC, HGLRC, const int*)>(findFunction("wglCreateContextAttribsARB"));
    if (create == nullptr) return nullptr;
    return bestContext([&](ContextRequest request) {
        const std::array<int, 9> attributes{0x2091,
                                            4,
                                            0x2092,
                                            request.minorVersion,  // the version
                                            0x9126,
                                            1,  // the core profile
                                            request.reportsResets ? 0x8256 : 0,
                                            0x8252,  // lose the context on a reset
                                            0};
        return create(surface, nullptr, attributes.data());
    });
}

}  // namespace

HeadlessContext::HeadlessContext(std::optional<int> device) {
    if (device.value_or(0) != 0)
        throw Error("there is no device {}; Windows chooses the GPU, under Settings, Display, Graphics", *device);
    try {
        open(new HiddenWindow);
    } catch (const Error&) {
        close();
        throw;
    }
}

HeadlessContext::~HeadlessContext() {
    close();
}

void HeadlessContext::open(void* display) {
    display_ = display;
    HDC surface = static_cast<HiddenWindow*>(display)->surface();
    const PIXELFORMATDESCRIPTOR format{
        .nSize = sizeof format, .nVersion = 1, .dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL, .cColorBits = 24};
    SetPixelFormat(surface, ChoosePixelFormat(surface, &format), &format);
    const auto makeCurrent = [&] {
        if (wglMakeCurrent(surface, static_cast<HGLRC>(context_)) == 0)
            throw Error("the OpenGL context is lost (error {})", GetLastError());
    };
    context_ = wglCreateContext(surface);
    if (context_ == nullptr) throw Error("found no OpenGL driver (error {}); install the GPU's", GetLastError());
    makeCurrent();
    // Without it, the older one can at least say what the device is.
    if (HGLRC core = createCoreContext(surface)) {
        wglMakeCurrent(nullptr, nullptr);
        wglDeleteContext(static_cast<HGLRC>(std::exchange(context_, core)));
        makeCurrent();
    }
    loadFunctions(findFunction);
}

void HeadlessContext::close() {
    wglMakeCurrent(nullptr, nullptr);
    if (context_ != nullptr) wglDeleteContext(static_cast<HGLRC>(std::exchange(context_, nullptr)));
    delete static_cast<HiddenWindow*>(std::exchange(display_, nullptr));
}

std::vector<std::string> HeadlessContext::deviceNames() {
    try {
        const HeadlessContext context;
        return {currentDevice().name};
    } catch (const Error& error) {
        return {fmt::format("unusable: {}", error.what())};
    }
}

}  // namespace lucida::gl
