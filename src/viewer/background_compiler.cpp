#include "viewer/background_compiler.h"

#include "io/scene/material_json.h"
#include "pack/materials.h"

namespace lucida {

const KernelOptions& needsOfPresets() {
    static const KernelOptions needs = [] {
        // These come from what a material does in a scene: it overlaps a solid, throws a caustic, shines, or has its
        // maps projected.
        KernelOptions all{{gpu::FEATURE_NESTING, gpu::FEATURE_CAUSTICS, gpu::FEATURE_TRIANGLE_LIGHTS,
                           gpu::FEATURE_SPHERE_LIGHTS, gpu::FEATURE_DEEP_LIGHT_TREE, gpu::FEATURE_OBJECT_DETAILS}};
        for (const Preset& preset : presets()) {
            all.features.add(featuresOf(preset.material));
            for (const auto& entry : preset.material.maps) all.slots |= bitOf(entry.first);
        }
        return all;
    }();
    return needs;
}

BackgroundCompiler::BackgroundCompiler() {
    if (servesDevice(gl::currentDevice())) session_.emplace();
}

void BackgroundCompiler::request(std::optional<KernelOrder> order) {
    if (!session_ || (order && order_ && order->options == order_->options)) return;
    task_.cancel();
    order_ = std::move(order);
    isWaiting_ = order_.has_value();
}

std::optional<KernelSet> BackgroundCompiler::poll() {
    if (task_.isReady()) {
        try {
            return task_.take();
        } catch (const Cancelled&) {
            return std::nullopt;
        } catch (const Error&) {
            return std::nullopt;  // The renderer does without. If the device is at fault, it will say so.
        }
    }
    if (session_ && order_ && !task_.isPending() && std::exchange(isWaiting_, false)) {
        task_ = (*session_)->start([order = *order_](Pipeline& /*pipeline*/) { return order.compile(); });
    }
    return std::nullopt;
}

}  // namespace lucida
