#pragma once

#include <atomic>
#include <cstddef>

// How far a long job has come. Code deep inside it reports without being handed anything: each thread has a stretch
// of its job's whole, and a step narrows that. Without a watcher, all of this does nothing.
namespace lucida {

struct ProgressStretch {
    std::atomic<float>* fraction = nullptr;
    float from = 0;
    float length = 1;
};

class ProgressStep {
public:
    // The whole job, on this thread.
    explicit ProgressStep(std::atomic<float>& fraction);
    // One of some equal parts of the step that is under way.
    ProgressStep(size_t index, size_t count);
    ProgressStep(const ProgressStep&) = delete;
    ProgressStep& operator=(const ProgressStep&) = delete;
    ~ProgressStep();

private:
    ProgressStretch outer_;
};

// Within the step that is under way. The fraction never goes back.
void reportProgress(size_t done, size_t total);

}  // namespace lucida
