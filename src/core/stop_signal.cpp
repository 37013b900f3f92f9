#include "core/stop_signal.h"

#include <array>
#include <csignal>

#include "core/stopwatch.h"

namespace lucida {
namespace {

#ifdef SIGHUP
constexpr std::array stopSignals{SIGINT, SIGTERM, SIGHUP};
#else
constexpr std::array stopSignals{SIGINT, SIGTERM};
#endif

std::atomic<int> firstSignal = 0;
std::atomic<double> firstRequestAt = 0;
const Stopwatch sinceStart;
std::array<void (*)(int), stopSignals.size()> earlierHandlers;

void onSignal(int number) {
    // `timeout` and job schedulers signal both the process and its group, which must count as once.
    if (int none = 0; firstSignal.compare_exchange_strong(none, number)) firstRequestAt = sinceStart.seconds();
    const bool insists = sinceStart.seconds() - firstRequestAt > 1;
    std::signal(number, insists ? SIG_DFL : onSignal);
    if (insists) std::raise(number);
}

}  // namespace

StopSignal::StopSignal() {
    for (size_t i = 0; i < stopSignals.size(); ++i) {
        earlierHandlers[i] = std::signal(stopSignals[i], onSignal);
        // Under `nohup` a hang-up is ignored, and must stay so.
        const bool isHangUp = stopSignals[i] != SIGINT && stopSignals[i] != SIGTERM;
        if (isHangUp && earlierHandlers[i] == SIG_IGN) std::signal(stopSignals[i], SIG_IGN);
    }
}

StopSignal::~StopSignal() {
    for (size_t i = 0; i < stopSignals.size(); ++i) std::signal(stopSignals[i], earlierHandlers[i]);
    firstSignal = 0;
}

int StopSignal::number() {
    return firstSignal;
}

}  // namespace lucida
