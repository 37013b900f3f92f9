#include "render/schedule.h"

#include "core/cache.h"
#include "core/text.h"

namespace lucida {
namespace {

std::string scheduleKey(const gl::Device& device) {
    return fmt::format("{}, {}, {}", device.name, device.version, device.takesSoftwareKernels);
}

}  // namespace

std::string_view nameOf(Schedule schedule) {
    return schedule == Schedule::Single ? "single" : "wavefront";
}

std::optional<Schedule> knownSchedule(const gl::Device& device) {
    if (const auto forced = choiceInEnvironment("LUCIDA_SCHEDULE", {nameOf(schedules[0]), nameOf(schedules[1])}))
        return schedules[*forced];
    const std::optional<std::string> remembered = cache::read("schedules", scheduleKey(device));
    for (const Schedule schedule : schedules) {
        if (remembered == nameOf(schedule)) return schedule;
    }
    return std::nullopt;
}

// Where the choice cannot be stored, every run would pay for the trial again, so there is none. What is stored to find
// that out names no schedule, so a trial that is interrupted decides nothing.
Schedule chooseSchedule(const gl::Device& device, const std::function<double(Schedule, double seconds)>& measure) {
    constexpr double trialSeconds = 0.4;
    if (!cache::write("schedules", scheduleKey(device), "undecided")) return Schedule::Single;
    const double wavefrontRate = measure(Schedule::Wavefront, trialSeconds);
    const Schedule faster =
        wavefrontRate > measure(Schedule::Single, trialSeconds) ? Schedule::Wavefront : Schedule::Single;
    rememberSchedule(device, faster);
    return faster;
}

bool rememberSchedule(const gl::Device& device, Schedule schedule) {
    return cache::write("schedules", scheduleKey(device), nameOf(schedule));
}

}  // namespace lucida
