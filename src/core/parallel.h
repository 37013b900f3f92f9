#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

#include "core/progress.h"

namespace lucida {

// Runs `work` on a new thread that belongs to the caller's task: it is cancelled with it, but reports no progress.
template <class Work>
std::future<void> startHelper(const Work& work) {
    TaskContext context = currentTask();
    context.length = 0;
    return std::async(std::launch::async, [context, &work] {
        const ProgressStep step(context);
        work();
    });
}

// Calls `work(i)` for each i below `count`, on all cores. An exception from `work` reaches the caller.
template <class Work>
void parallelFor(size_t count, const Work& work) {
    std::atomic<size_t> next = 0;
    const auto drain = [&] {
        for (size_t i = next++; i < count; i = next++) {
            const ProgressStep step(i, count);
            work(i);
        }
    };
    std::vector<std::future<void>> helpers;
    for (size_t i = 1; i < std::min<size_t>(count, std::thread::hardware_concurrency()); ++i) {
        helpers.push_back(startHelper(drain));
    }
    drain();
    for (auto& helper : helpers) helper.get();
}

// Runs both halves of a divided job, side by side if its `size` repays a thread.
template <class First, class Second>
void forkJoin(size_t size, const First& first, const Second& second) {
    if (size < 50'000) {
        first();
        second();
        return;
    }
    throwIfCancelled();
    auto helper = startHelper(first);
    second();
    helper.get();
}

}  // namespace lucida
