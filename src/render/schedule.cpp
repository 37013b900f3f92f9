#include "render/schedule.h"

#include "core/cache.h"
#include "core/text.h"

namespace lucida {

std::string_view nameOf(Schedule schedule) {
    return schedule == Schedule::Single ? "single" : "wavefront";
}

std::optional<Schedule> forcedSchedule() {
    const auto named = choiceInEnvironment("LUCIDA_SCHEDULE", {nameOf(schedules[0]), nameOf(schedules[1])});
    return named ? std::optional(schedules[*named]) : std::nullopt;
}

// Layered materials make a megakernel too large to run well, and walks in media take a wavefront too many rounds.
// Other features matter less, and each further kind of scene would cost another trial.
Workload::Workload(const gl::Device& device, const Features& features)
    : key(fmt::format("{}, {}, {}, {}, {}", device.name, device.version, device.takesSoftwareKernels,
                      features.has(gpu::FEATURE_PBR), features.has(gpu::FEATURE_SCATTERING))) {}

std::optional<Schedule> knownSchedule(const Workload& workload) {
    const std::optional<std::string> remembered = cache::read("schedules", workload.key);
    for (const Schedule schedule : schedules) {
        if (remembered == nameOf(schedule)) return schedule;
    }
    return std::nullopt;
}

// Where the choice cannot be stored, every run would pay for the trial again, so there is none. What is stored to find
// that out names no schedule, so a trial that is interrupted decides nothing.
Schedule chooseSchedule(const Workload& workload, const std::function<double(Schedule, double seconds)>& measure) {
    constexpr double trialSeconds = 0.4;
    if (!cache::write("schedules", workload.key, "undecided")) return Schedule::Single;
    const double wavefrontRate = measure(Schedule::Wavefront, trialSeconds);
    const Schedule faster =
        wavefrontRate > measure(Schedule::Single, trialSeconds) ? Schedule::Wavefront : Schedule::Single;
    rememberSchedule(workload, faster);
    return faster;
}

bool rememberSchedule(const Workload& workload, Schedule schedule) {
    return cache::write("schedules", workload.key, nameOf(schedule));
}

}  // namespace lucida
