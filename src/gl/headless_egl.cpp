#include "gl/headless.h"

#include "core/error.h"
#include "gl/device.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <algorithm>
#include <array>
#include <utility>

namespace lucida::gl {
namespace {

template <class Function>
Function extension(const char* name) {
    return reinterpret_cast<Function>(eglGetProcAddress(name));
}

// Hardware first. Mesa's surfaceless platform stands in where devices cannot be listed.
std::vector<EGLDisplay> displays() {
    const auto queryDevices = extension<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT");
    const auto queryString = extension<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT");
    std::vector<EGLDeviceEXT> devices(64);
    EGLint count = 0;
    if (queryDevices != nullptr && queryString != nullptr)
        queryDevices(static_cast<EGLint>(devices.size()), devices.data(), &count);
    devices.resize(count);
    std::stable_partition(devices.begin(), devices.end(), [&](EGLDeviceEXT device) {
        const char* extensions = queryString(device, EGL_EXTENSIONS);
        return extensions == nullptr || std::string_view(extensions).find("device_software") == std::string_view::npos;
    });

    std::vector<EGLDisplay> found(devices.size());
    std::ranges::transform(devices, found.begin(), [](EGLDeviceEXT device) {
        return eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
    });
    if (found.empty()) found.push_back(eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr));
    return found;
}

EGLContext createContext(EGLDisplay display) {
    const std::array<EGLint, 9> attributes{EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY,
                                           EGL_LOSE_CONTEXT_ON_RESET,
                                           EGL_CONTEXT_MAJOR_VERSION,
                                           4,
                                           EGL_CONTEXT_MINOR_VERSION,
                                           3,
                                           EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                           EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                           EGL_NONE};
    // Not every driver can report a reset. An older context cannot render, but it can say what the device is.
    for (const size_t skipped : {0, 2, 8}) {
        EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, &attributes[skipped]);
        if (context != EGL_NO_CONTEXT) return context;
    }
    return EGL_NO_CONTEXT;
}

}  // namespace

HeadlessContext::HeadlessContext(std::optional<int> device) {
    std::vector<EGLDisplay> candidates = displays();
    if (device) {
        if (*device < 0 || *device >= std::ssize(candidates))
            throw Error("there is no device {}; `lucida info` lists them", *device);
        candidates = {candidates[*device]};
    }
    for (size_t i = 0; context_ == nullptr; ++i) {
        try {
            open(candidates[i]);
        } catch (const Error&) {
            close();
            if (i + 1 == candidates.size()) throw;
        }
    }
}

HeadlessContext::~HeadlessContext() {
    close();
}

void HeadlessContext::open(void* display) {
    if (eglInitialize(display, nullptr, nullptr) == EGL_FALSE) {
        throw Error("found no OpenGL 4.3 driver for EGL (error {:#x}); install the GPU's driver or Mesa",
                    eglGetError());
    }
    display_ = display;
    eglBindAPI(EGL_OPENGL_API);
    context_ = createContext(display);
    if (context_ == EGL_NO_CONTEXT || eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_FALSE) {
        throw Error("the EGL driver of {} gives no OpenGL 4.3 context (error {:#x})",
                    eglQueryString(display, EGL_VENDOR), eglGetError());
    }
    loadFunctions(eglGetProcAddress);
}

// The display stays initialised: it is shared with any other context of this process.
void HeadlessContext::close() {
    if (context_ == nullptr) return;
    release();
    eglDestroyContext(display_, std::exchange(context_, nullptr));
}

void HeadlessContext::release() const {
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglReleaseThread();
}

void HeadlessContext::makeCurrent() const {
    eglBindAPI(EGL_OPENGL_API);
    if (eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_FALSE)
        throw Error("the OpenGL context is lost (EGL error {:#x})", eglGetError());
}

std::vector<std::string> HeadlessContext::deviceNames() {
    std::vector<std::string> names(displays().size());
    for (int i = 0; i < std::ssize(names); ++i) {
        try {
            const HeadlessContext context(i);
            names[i] = currentDevice().name;
        } catch (const Error& error) {
            names[i] = fmt::format("unusable: {}", error.what());
        }
    }
    return names;
}

}  // namespace lucida::gl
