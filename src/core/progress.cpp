#include "core/progress.h"

#include <utility>

namespace lucida {
namespace {

thread_local ProgressStretch stretch;

}  // namespace

ProgressStep::ProgressStep(std::atomic<float>& fraction) : outer_(std::exchange(stretch, {&fraction})) {}

ProgressStep::ProgressStep(size_t index, size_t count) : outer_(stretch) {
    stretch.length /= static_cast<float>(count);
    stretch.from += stretch.length * static_cast<float>(index);
}

ProgressStep::~ProgressStep() {
    reportProgress(1, 1);
    stretch = outer_;
}

void reportProgress(size_t done, size_t total) {
    if (stretch.fraction == nullptr) return;
    const float reached = stretch.from + stretch.length * static_cast<float>(done) / static_cast<float>(total);
    if (reached > stretch.fraction->load(std::memory_order_relaxed))
        stretch.fraction->store(reached, std::memory_order_relaxed);
}

}  // namespace lucida
