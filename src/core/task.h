#pragma once

#include <future>
#include <memory>

#include "core/progress.h"

namespace lucida {

// Work that runs on another thread, and can be watched and cancelled from this one. A task that is destroyed before
// its result was taken is cancelled and waited for, so its work may refer to whatever outlives the task.
template <class Result>
class Task {
public:
    Task() = default;
    Task(std::shared_ptr<TaskStatus> status, std::future<Result> result)
        : status_(std::move(status)), result_(std::move(result)) {}
    Task(Task&&) noexcept = default;
    Task& operator=(Task&& other) noexcept {
        abandon();
        status_ = std::move(other.status_);
        result_ = std::move(other.result_);
        return *this;
    }
    ~Task() { abandon(); }

    // Whether there is a result still to be taken, ready or not.
    bool isPending() const { return result_.valid(); }
    // Waits for at most `seconds`.
    bool isReady(double seconds = 0) const {
        return isPending() && result_.wait_for(std::chrono::duration<double>(seconds)) == std::future_status::ready;
    }
    void wait() const { result_.wait(); }
    // Waits for the result, or throws what the work has thrown.
    Result take() { return result_.get(); }
    // The work throws Cancelled when it next reports progress, unless it finishes first.
    void cancel() {
        if (isPending()) status_->isCancelled = true;
    }

    bool isCancelled() const { return isPending() && status_->isCancelled; }
    float fraction() const { return isPending() ? status_->fraction.load() : 0; }
    std::string activity() const { return isPending() ? status_->activity() : ""; }

private:
    void abandon() {
        cancel();
        if (isPending()) result_.wait();
    }

    std::shared_ptr<TaskStatus> status_;
    std::future<Result> result_;
};

// Wraps `work` so that it reports to `status`, on whichever thread calls it.
template <class Work>
auto reportingTo(const std::shared_ptr<TaskStatus>& status, Work work) {
    return [status, work = std::move(work)]() mutable {
        const ProgressStep whole({status.get()});
        throwIfCancelled();
        return work();
    };
}

// Runs `work` on a thread of its own.
template <class Work>
Task<std::invoke_result_t<Work>> startTask(Work work) {
    const auto status = std::make_shared<TaskStatus>();
    return {status, std::async(std::launch::async, reportingTo(status, std::move(work)))};
}

}  // namespace lucida
