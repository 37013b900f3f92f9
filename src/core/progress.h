#pragma once

#include <atomic>
#include <cstddef>
#include <exception>
#include <mutex>
#include <string>

// How a long task tells of its progress and learns that it is cancelled. Code deep inside the task does both without
// being handed anything, because each thread knows which task it works for. Outside a task, all of this does nothing.
namespace lucida {

// Unwinds a task that has been cancelled. It is no Error, so that code which turns errors into warnings lets it by.
class Cancelled : public std::exception {
public:
    const char* what() const noexcept override { return "it was cancelled"; }
};

// What a task shares with the thread that waits for it.
class TaskStatus {
public:
    std::atomic<float> fraction = 0;
    std::atomic<bool> isCancelled = false;

    std::string activity() const;
    std::string exchangeActivity(std::string activity);

private:
    mutable std::mutex mutex_;
    std::string activity_;
};

class FilesRead;

// The task that a thread works for, and the stretch of that task's progress bar which the current step fills.
struct TaskContext {
    TaskStatus* status = nullptr;
    FilesRead* filesRead = nullptr;
    float from = 0;
    float length = 1;
};

TaskContext currentTask();
FilesRead* exchangeFilesRead(FilesRead* files);  // for FilesRead::Recording

// Narrows the thread's context while it lives. When it ends, its stretch of the progress bar counts as filled.
class ProgressStep {
public:
    explicit ProgressStep(const TaskContext& context);
    // Part `index` of `count` equal parts of the current step.
    ProgressStep(size_t index, size_t count);
    ProgressStep(const ProgressStep&) = delete;
    ProgressStep& operator=(const ProgressStep&) = delete;
    ~ProgressStep();

private:
    TaskContext outer_;
};

// Names what the task is busy with while it lives, in words for a status line.
class Activity {
public:
    explicit Activity(std::string text);
    Activity(const Activity&) = delete;
    Activity& operator=(const Activity&) = delete;
    ~Activity();

private:
    std::string outer_;
};

void throwIfCancelled();

// Reports how much of the current step is done, and throws if the task is cancelled. The bar never moves back.
void reportProgress(size_t done, size_t total);

}  // namespace lucida
