#include "gl/headless.h"

#include "core/error.h"
#include "core/process.h"
#include "gl/context_request.h"
#include "gl/device.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <numeric>
#include <utility>

namespace lucida::gl {
namespace {

// The library is loaded at first use, so that Lucida starts on a machine without a driver, and can say what it lacks.
struct Egl {
    SharedLibrary library{"libEGL.so.1"};
    decltype(eglBindAPI)* bindAPI = library.find<decltype(eglBindAPI)>("eglBindAPI");
    decltype(eglCreateContext)* createContext = library.find<decltype(eglCreateContext)>("eglCreateContext");
    decltype(eglDestroyContext)* destroyContext = library.find<decltype(eglDestroyContext)>("eglDestroyContext");
    decltype(eglGetError)* getError = library.find<decltype(eglGetError)>("eglGetError");
    decltype(eglGetPlatformDisplay)* getPlatformDisplay =
        library.find<decltype(eglGetPlatformDisplay)>("eglGetPlatformDisplay");
    decltype(eglGetProcAddress)* getProcAddress = library.find<decltype(eglGetProcAddress)>("eglGetProcAddress");
    decltype(eglInitialize)* initialize = library.find<decltype(eglInitialize)>("eglInitialize");
    decltype(eglMakeCurrent)* makeCurrent = library.find<decltype(eglMakeCurrent)>("eglMakeCurrent");
    decltype(eglQueryString)* queryString = library.find<decltype(eglQueryString)>("eglQueryString");
    decltype(eglReleaseThread)* releaseThread = library.find<decltype(eglReleaseThread)>("eglReleaseThread");
};

constexpr std::string_view driverAdvice =
    "install the GPU's driver or Mesa: libegl1, libegl-mesa0 and libgl1-mesa-dri on Debian and Ubuntu, or mesa-libEGL "
    "and mesa-dri-drivers on Fedora";

const Egl& egl() {
    static const Egl loaded;
    if (loaded.getPlatformDisplay == nullptr) throw Error("found no libEGL.so.1 of EGL 1.5; {}", driverAdvice);
    return loaded;
}

template <class Function>
Function extension(const char* name) {
    return reinterpret_cast<Function>(egl().getProcAddress(name));
}

struct Candidate {
    EGLDisplay display;
    DeviceTraits traits;
};

Candidate candidateOf(EGLDeviceEXT device) {
    const char* listed = extension<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT")(device, EGL_EXTENSIONS);
    const std::string extensions = listed != nullptr ? listed : "";
    Candidate candidate{egl().getPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr),
                        {.isSoftware = extensions.find("device_software") != std::string::npos}};
    candidate.traits.isCuda = extensions.find("EGL_NV_device_cuda") != std::string::npos;
    EGLAttrib index = -1;
    if (candidate.traits.isCuda)
        extension<PFNEGLQUERYDEVICEATTRIBEXTPROC>("eglQueryDeviceAttribEXT")(device, EGL_CUDA_DEVICE_NV, &index);
    if (index >= 0) candidate.traits.cudaIndex = static_cast<int>(index);
    return candidate;
}

// Hardware first. Mesa's surfaceless platform stands in where devices cannot be listed.
std::vector<Candidate> candidates() {
    const auto queryDevices = extension<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT");
    std::vector<EGLDeviceEXT> devices(64);
    EGLint count = 0;
    if (queryDevices != nullptr) queryDevices(static_cast<EGLint>(devices.size()), devices.data(), &count);
    std::vector<Candidate> found(count);
    std::transform(devices.begin(), devices.begin() + count, found.begin(), candidateOf);
    std::ranges::stable_sort(found, {}, [](const Candidate& each) { return each.traits.isSoftware; });
    if (found.empty()) found.push_back({egl().getPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr)});
    return found;
}

EGLContext createContext(EGLDisplay display) {
    EGLContext best = bestContext([&](ContextRequest request) {
        const std::array<EGLint, 9> attributes{
            EGL_CONTEXT_MAJOR_VERSION,
            4,
            EGL_CONTEXT_MINOR_VERSION,
            request.minorVersion,
            EGL_CONTEXT_OPENGL_PROFILE_MASK,
            EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
            request.reportsResets ? EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY : EGL_NONE,
            EGL_LOSE_CONTEXT_ON_RESET,
            EGL_NONE};
        return egl().createContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
    });
    // An older context cannot render, but it can say what the device is.
    return best != EGL_NO_CONTEXT ? best : egl().createContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, nullptr);
}

}  // namespace

std::vector<int> preferredOrder(const std::vector<DeviceTraits>& devices, bool isAllotted) {
    std::vector<int> order(devices.size());
    std::iota(order.begin(), order.end(), 0);
    // Without CUDA's library, as in some containers, the driver numbers none.
    if (!isAllotted ||
        std::ranges::none_of(devices, [](const DeviceTraits& each) { return each.cudaIndex.has_value(); }))
        return order;
    std::erase_if(order, [&](int i) { return devices[i].isCuda && !devices[i].cudaIndex; });
    std::ranges::stable_sort(order, {},
                             [&](int i) { return devices[i].cudaIndex.value_or(std::numeric_limits<int>::max()); });
    return order;
}

HeadlessContext::HeadlessContext(std::optional<int> device) {
    const std::vector<Candidate> all = candidates();
    if (device && (*device < 0 || *device >= std::ssize(all)))
        throw Error("there is no device {}; `lucida info` lists them", *device);
    std::vector<DeviceTraits> traits(all.size());
    std::ranges::transform(all, traits.begin(), &Candidate::traits);
    const std::vector<int> order =
        device ? std::vector{*device} : preferredOrder(traits, std::getenv("CUDA_VISIBLE_DEVICES") != nullptr);

    std::string problem;
    for (const int i : order) {
        try {
            open(all[i].display);
        } catch (const Error& error) {
            close();
            problem = error.what();
            continue;
        }
        if (all.size() > 1 && !traits[i].isSoftware) problem = "the GPU's own driver did not load";
        if (!device && !problem.empty() && currentDevice().isSoftware)
            warnings_.push_back(fmt::format("rendering in software, which is slow, because {}", problem));
        return;
    }
    throw Error("{}", problem);
}

HeadlessContext::~HeadlessContext() {
    close();
}

void HeadlessContext::open(void* display) {
    if (egl().initialize(display, nullptr, nullptr) == EGL_FALSE) {
        throw Error("found no OpenGL 4.3 driver for EGL (error {:#x}); {}", egl().getError(), driverAdvice);
    }
    display_ = display;
    egl().bindAPI(EGL_OPENGL_API);
    context_ = createContext(display);
    if (context_ == EGL_NO_CONTEXT ||
        egl().makeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_FALSE) {
        throw Error("the EGL driver of {} gives no OpenGL 4.3 context (error {:#x})",
                    egl().queryString(display, EGL_VENDOR), egl().getError());
    }
    loadFunctions(egl().getProcAddress);
}

// The display stays initialised: it is shared with any other context of this process.
void HeadlessContext::close() {
    if (context_ == nullptr) return;
    egl().makeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    egl().releaseThread();
    egl().destroyContext(display_, std::exchange(context_, nullptr));
}

std::vector<std::string> HeadlessContext::deviceNames() {
    std::vector<std::string> names(candidates().size());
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
