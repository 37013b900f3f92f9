#pragma once

#include "lucida/lucida.h"
#include "render/prober.h"

namespace lucida {

// Finds the ground truth of a scene, from single rays. In each call, `uploaded` must hold `scene`.
class Surveyor {
public:
    Labels labelPixels(const DeviceScene& uploaded, const Scene& scene);
    Labels labelRays(const DeviceScene& uploaded, const Scene& scene, const std::vector<double>& origins,
                     const std::vector<double>& directions);
    std::map<int, std::vector<std::uint32_t>> amodalPixels(const DeviceScene& uploaded, const Scene& scene);
    Flow flow(const DeviceScene& uploaded, const Scene& scene, const Scene& later);

    Prober prober;

private:
    std::unique_ptr<DeviceScene> later_;
};

}  // namespace lucida
