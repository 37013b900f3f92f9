#pragma once

#include <string_view>

#include "core/stop_signal.h"
#include "core/stopwatch.h"

namespace lucida {

bool errorsGoToTerminal();
// What the system needs before anything else runs.
void prepareProcess();

void printWarnings(const Warnings& warnings);

// On standard error: a bar that redraws itself on a terminal, and a line now and then in a log.
class ProgressBar {
public:
    explicit ProgressBar(bool quiet) : quiet_(quiet) {}
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar();

    void show(double fraction, std::string_view status);

private:
    bool quiet_;
    bool redraws_ = errorsGoToTerminal();
    Stopwatch stopwatch_;
    double nextShowing_ = 0;
};

// Waits for a task that loads something, with a bar once that has taken a second. A stop signal cancels it.
template <class Result>
Result whileLoading(bool quiet, Task<Result> task) {
    const Stopwatch waited;
    ProgressBar bar(quiet);
    return takeUnlessStopped(std::move(task), [&](const Task<Result>& running) {
        if (waited.seconds() > 1) bar.show(running.fraction(), "loading");
    });
}

}  // namespace lucida
