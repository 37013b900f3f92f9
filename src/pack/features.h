#pragma once

#include <bitset>
#include <initializer_list>

#include "core/gpu.h"

namespace lucida {

// A set of gpu::FEATURE_* values. It says which optional code is compiled into a kernel.
class Features {
public:
    Features() = default;
    Features(std::initializer_list<uint> features) {
        for (const uint feature : features) add(feature);
    }
    static Features all() {
        Features features;
        features.bits_.set();
        return features.remove(gpu::FEATURE_PHOTON_KERNEL);
    }

    Features& add(uint feature, bool isNeeded = true) {
        if (isNeeded) bits_.set(feature);
        return *this;
    }
    Features& add(const Features& others) {
        bits_ |= others.bits_;
        return *this;
    }
    Features& remove(uint feature) {
        bits_.reset(feature);
        return *this;
    }
    bool has(uint feature) const { return bits_.test(feature); }

    bool operator==(const Features&) const = default;

private:
    std::bitset<gpu::FEATURE_COUNT> bits_;
};

}  // namespace lucida
