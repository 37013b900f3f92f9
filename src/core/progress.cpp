#include "core/progress.h"

#include <utility>

namespace lucida {
namespace {

thread_local TaskContext taskOfThread;

void advanceTo(float shareOfStep) {
    if (taskOfThread.status == nullptr || taskOfThread.length == 0) return;
    const float reached = taskOfThread.from + taskOfThread.length * shareOfStep;
    if (reached > taskOfThread.status->fraction.load(std::memory_order_relaxed))
        taskOfThread.status->fraction.store(reached, std::memory_order_relaxed);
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
    return taskOfThread;
}

FilesRead* exchangeFilesRead(FilesRead* files) {
    return std::exchange(taskOfThread.filesRead, files);
}

ProgressStep::ProgressStep(const TaskContext& context) : outer_(std::exchange(taskOfThread, context)) {}

ProgressStep::ProgressStep(size_t index, size_t count) : outer_(taskOfThread) {
    throwIfCancelled();
    taskOfThread.length /= static_cast<float>(count);
    taskOfThread.from += taskOfThread.length * static_cast<float>(index);
}

ProgressStep::~ProgressStep() {
    advanceTo(1);
    taskOfThread = outer_;
}

Activity::Activity(std::string text) {
    if (taskOfThread.status != nullptr) outer_ = taskOfThread.status->exchangeActivity(std::move(text));
}

Activity::~Activity() {
    if (taskOfThread.status != nullptr) taskOfThread.status->exchangeActivity(std::move(outer_));
}

void throwIfCancelled() {
    if (taskOfThread.status != nullptr && taskOfThread.status->isCancelled.load(std::memory_order_relaxed))
        throw Cancelled();
}

void reportProgress(size_t done, size_t total) {
    throwIfCancelled();
    advanceTo(static_cast<float>(done) / static_cast<float>(total));
}

}  // namespace lucida
