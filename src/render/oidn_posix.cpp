#include "render/oidn.h"

#include <dlfcn.h>

#include <cstdlib>
#include <memory>

#include "core/error.h"

namespace lucida::oidn {
namespace {

// From its C interface, whose handles are opaque pointers.
using Handle = void*;
constexpr int cpuDevice = 1;
constexpr int float3Format = 3;

void* library() {
    static void* const loaded = [] {
        if (const char* named = std::getenv("LUCIDA_OIDN")) return dlopen(named, RTLD_NOW);
        void* beside = dlopen("$ORIGIN/oidn/lib/libOpenImageDenoise.so.2", RTLD_NOW);
        return beside != nullptr ? beside : dlopen("libOpenImageDenoise.so.2", RTLD_NOW);
    }();
    return loaded;
}

template <class Result = void, class... Arguments>
Result call(const char* name, Arguments... arguments) {
    void* function = dlsym(library(), name);
    if (function == nullptr) throw Error("the Open Image Denoise that was found has no {}", name);
    return reinterpret_cast<Result (*)(Arguments...)>(function)(arguments...);
}

void check(Handle device) {
    const char* message = nullptr;
    if (call<int>("oidnGetDeviceError", device, &message) != 0)
        throw Error("Open Image Denoise failed: {}", message != nullptr ? message : "it gave no reason");
}

std::shared_ptr<void> owned(Handle handle, const char* release) {
    return {handle, [release](Handle each) { call(release, each); }};
}

}  // namespace

bool isInstalled() {
    return library() != nullptr;
}

void require() {
    if (!isInstalled()) {
        throw Error(
            "Open Image Denoise 2 is not installed, or did not load; set LUCIDA_OIDN to its "
            "libOpenImageDenoise.so.2, or use the denoiser `builtin`");
    }
}

Raster<vec4> denoise(Raster<vec4> light, Raster<vec4> albedo, Raster<vec4> normal, bool hasCleanSurfaces) {
    require();
    const auto device = owned(call<Handle>("oidnNewDevice", cpuDevice), "oidnReleaseDevice");
    check(device.get());
    call("oidnSetDeviceBool", device.get(), "setAffinity", false);  // the driver's threads share the cores
    call("oidnCommitDevice", device.get());
    const auto filter = owned(call<Handle>("oidnNewFilter", device.get(), "RT"), "oidnReleaseFilter");
    check(device.get());
    const auto share = [&](const char* role, Raster<vec4>& image) {
        call("oidnSetSharedFilterImage", filter.get(), role, static_cast<void*>(image.pixels.data()), float3Format,
             static_cast<size_t>(image.width), static_cast<size_t>(image.height), size_t{0}, sizeof(vec4), size_t{0});
    };
    share("color", light);
    share("albedo", albedo);
    share("normal", normal);
    share("output", light);
    call("oidnSetFilterBool", filter.get(), "hdr", true);
    call("oidnSetFilterBool", filter.get(), "cleanAux", hasCleanSurfaces);
    call("oidnSetFilterInt", filter.get(), "maxMemoryMB", 512);  // or a 4K picture takes gigabytes
    call("oidnCommitFilter", filter.get());
    call("oidnExecuteFilter", filter.get());
    check(device.get());
    return light;
}

}  // namespace lucida::oidn
