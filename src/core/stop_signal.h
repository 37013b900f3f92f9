#pragma once

#include "core/error.h"
#include "core/task.h"

namespace lucida {

// A signal has ended a command before all its work was done.
class Stopped : public Error {
    using Error::Error;
};

// While it lives, Ctrl+C, SIGTERM or a closed terminal only asks the program to stop, so that it can save its work and
// end its helpers. A second signal ends it at once.
class StopSignal {
public:
    StopSignal();
    StopSignal(const StopSignal&) = delete;
    StopSignal& operator=(const StopSignal&) = delete;
    ~StopSignal();

    static bool raised() { return number() != 0; }
    static int number();  // of the first signal that came
};

// Waits for a task, and calls `meanwhile` twenty times a second. A stop signal cancels the task, and throws Stopped.
template <class Result, class Meanwhile>
Result takeUnlessStopped(Task<Result> task, const Meanwhile& meanwhile) {
    while (!task.isReady(0.05) && !StopSignal::raised()) meanwhile(task);
    if (StopSignal::raised()) throw Stopped("stopped");
    return task.take();
}

}  // namespace lucida
