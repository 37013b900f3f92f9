#include "render/oidn.h"

#include <cstdlib>
#include <memory>

#include "core/error.h"
#include "core/process.h"

namespace lucida::oidn {
namespace {

// These mirror the library's C API, whose handles are opaque pointers.
using Handle = void*;
constexpr int fastestDevice = 0;
constexpr int cpuDevice = 1;
constexpr int float3Format = 3;

const SharedLibrary& library() {
    static const SharedLibrary loaded = [] {
        if (const char* named = std::getenv("LUCIDA_OIDN")) return SharedLibrary(pathFromUtf8(named));
        const SharedLibrary beside(extraFolder("oidn") / LUCIDA_OIDN_FILE);
        return beside ? beside : SharedLibrary(Path(LUCIDA_OIDN_FILE).filename());
    }();
    return loaded;
}

template <class Result = void, class... Arguments>
Result call(const char* name, Arguments... arguments) {
    auto* function = library().find<Result(Arguments...)>(name);
    if (function == nullptr) throw Error("the Open Image Denoise that was found has no {}", name);
    return function(arguments...);
}

void check(Handle device) {
    const char* message = nullptr;
    if (call<int>("oidnGetDeviceError", device, &message) != 0)
        throw Error("Open Image Denoise failed: {}", message != nullptr ? message : "it gave no reason");
}

std::shared_ptr<void> owned(Handle handle, const char* release) {
    return {handle, [release](Handle each) {
                if (each != nullptr) call(release, each);
            }};
}

// Sets up a device and a filter for one image. `run` then replaces `light` with the denoised result.
class Denoising {
public:
    Denoising(int deviceType, Raster<vec4>& light, Raster<vec4>& albedo, Raster<vec4>& normal, Options options)
        : device_(owned(call<Handle>("oidnNewDevice", deviceType), "oidnReleaseDevice")), light_(light) {
        check(device_.get());
        if (deviceInt("type") == cpuDevice)
            call("oidnSetDeviceBool", device_.get(), "setAffinity", false);  // it shares the cores with the GL driver
        call("oidnCommitDevice", device_.get());
        filter_ = owned(call<Handle>("oidnNewFilter", device_.get(), "RT"), "oidnReleaseFilter");
        check(device_.get());
        for (const auto& [role, image] : {std::pair("color", &light), {"albedo", &albedo}, {"normal", &normal}}) {
            buffers_.push_back(bufferOf(*image));
            attach(role, buffers_.back().get());
        }
        attach("output", buffers_[0].get());
        call("oidnSetFilterBool", filter_.get(), "hdr", true);
        call("oidnSetFilterBool", filter_.get(), "cleanAux", options.hasCleanSurfaces);
        if (options.inputScale) call("oidnSetFilterFloat", filter_.get(), "inputScale", *options.inputScale);
        call("oidnSetFilterInt", filter_.get(), "maxMemoryMB", 512);  // otherwise a 4K image takes gigabytes
        call("oidnCommitFilter", filter_.get());
        check(device_.get());
    }

    void run() {
        call("oidnExecuteFilter", filter_.get());
        check(device_.get());
        if (deviceInt("type") != cpuDevice)
            call("oidnReadBuffer", buffers_[0].get(), size_t{0}, bytes(), static_cast<void*>(light_.pixels.data()));
        check(device_.get());
    }

    int filterInt(const char* name) const { return call<int>("oidnGetFilterInt", filter_.get(), name); }

private:
    int deviceInt(const char* name) const { return call<int>("oidnGetDeviceInt", device_.get(), name); }
    size_t bytes() const { return light_.pixels.size() * sizeof(vec4); }

    // The CPU device works on the image in place. A GPU works on a copy, so if it fails, the image is still intact for
    // another attempt on the CPU.
    std::shared_ptr<void> bufferOf(Raster<vec4>& image) const {
        void* pixels = image.pixels.data();
        if (deviceInt("type") == cpuDevice)
            return owned(call<Handle>("oidnNewSharedBuffer", device_.get(), pixels, bytes()), "oidnReleaseBuffer");
        auto buffer = owned(call<Handle>("oidnNewBuffer", device_.get(), bytes()), "oidnReleaseBuffer");
        check(device_.get());
        call("oidnWriteBuffer", buffer.get(), size_t{0}, bytes(), static_cast<const void*>(pixels));
        return buffer;
    }

    void attach(const char* role, Handle buffer) const {
        call("oidnSetFilterImage", filter_.get(), role, buffer, float3Format, static_cast<size_t>(light_.width),
             static_cast<size_t>(light_.height), size_t{0}, sizeof(vec4), size_t{0});
    }

    std::shared_ptr<void> device_;
    Raster<vec4>& light_;
    std::vector<std::shared_ptr<void>> buffers_;
    std::shared_ptr<void> filter_;
};

}  // namespace

bool isInstalled() {
    return static_cast<bool>(library());
}

void require() {
    if (!isInstalled()) {
        throw Error(
            "Open Image Denoise 2 is not installed, or did not load; set LUCIDA_OIDN to its {}, or use the denoiser "
            "`builtin`",
            utf8(Path(LUCIDA_OIDN_FILE).filename()));
    }
}

Raster<vec4> denoise(Raster<vec4> light, Raster<vec4> albedo, Raster<vec4> normal, Options options) {
    require();
    try {
        Denoising(fastestDevice, light, albedo, normal, options).run();
    } catch (const Error&) {  // the renderer may have used up the GPU's memory
        Denoising(cpuDevice, light, albedo, normal, options).run();
    }
    return light;
}

// Asks a filter with `cleanAux` set, because that selects the network that needs the widest overlap.
Tiling tiling() {
    static const Tiling asked = [] {
        require();
        Raster<vec4> pixel(1, 1);
        const Denoising denoising(cpuDevice, pixel, pixel, pixel, {.hasCleanSurfaces = true});
        return Tiling{denoising.filterInt("tileOverlap"), std::max(denoising.filterInt("tileAlignment"), 1)};
    }();
    return asked;
}

}  // namespace lucida::oidn
