#include "core/progress.h"

#include <utility>

namespace lucida {
namespace {

thread_local TaskContext task;

void advanceTo(float shareOfStep) {
    if (task.status == nullptr || task.length == 0) return;
    const float reached = task.from + task.length * shareOfStep;
    if (reached > task.status->fraction.load(std::memory_order_relaxed))
        task.status->fraction.store(reached, std::memory_order_relaxed);
}

}  // namespace

std::string TaskStatus::activity() const {
    const std::scoped_lock lock(mutex_);
    return activity_;
}

std::string TaskStatus::exchangeActivity(std::string activity) {
    const std::scoped_lock lock(mutex_);
    return std::exchange(activity_, std::move(activity));
}

TaskContext currentTask() {
    return task;
}

FilesRead* exchangeFilesRead(FilesRead* files) {
    return std::exchange(task.filesRead, files);
}

ProgressStep::ProgressStep(const TaskContext& context) : outer_(std::exchange(task, context)) {}

ProgressStep::ProgressStep(size_t index, size_t count) : outer_(task) {
    throwIfCancelled();
    task.length /= static_cast<float>(count);
    task.from += task.length * static_cast<float>(index);
}

ProgressStep::~ProgressStep() {
    advanceTo(1);
    task = outer_;
}

Activity::Activity(std::string text) {
    if (task.status != nullptr) outer_ = task.status->exchangeActivity(std::move(text));
}

Activity::~Activity() {
    if (task.status != nullptr) task.status->exchangeActivity(std::move(outer_));
}

void throwIfCancelled() {
    if (task.status != nullptr && task.status->isCancelled.load(std::memory_order_relaxed)) throw Cancelled();
}

void reportProgress(size_t done, size_t total) {
    throwIfCancelled();
    advanceTo(static_cast<float>(done) / static_cast<float>(total));
}

}  // namespace lucida
