#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/error.h"

namespace lucida::gl {

// What EGL tells of a device before it is opened.
struct DeviceTraits {
    bool isSoftware = false;
    bool isCuda = false;           // EGL_NV_device_cuda
    std::optional<int> cudaIndex;  // among the GPUs that CUDA_VISIBLE_DEVICES leaves
};

// The devices to try, by their place in the list. Where GPUs are allotted, as by Slurm, the others' are left alone.
std::vector<int> preferredOrder(const std::vector<DeviceTraits>& devices, bool isAllotted);

// An OpenGL context without a window or a display, current on this thread while it lives.
class HeadlessContext {
public:
    // `device` is an index into deviceNames(). Without one, hardware is preferred.
    explicit HeadlessContext(std::optional<int> device = std::nullopt);
    HeadlessContext(const HeadlessContext&) = delete;
    HeadlessContext& operator=(const HeadlessContext&) = delete;
    ~HeadlessContext();

    // That it had to fall back on a software driver, and why.
    const Warnings& warnings() const { return warnings_; }

    // Opens each device in turn, so call it while no context is in use.
    static std::vector<std::string> deviceNames();

private:
    void open(void* display);
    void close();

    void* display_ = nullptr;
    void* context_ = nullptr;
    Warnings warnings_;
};

}  // namespace lucida::gl
