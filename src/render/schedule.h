#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string_view>

#include "gl/device.h"
#include "pack/features.h"

namespace lucida {

// The order in which the stages of paths are run: see shaders/schedule/. It never changes the picture beyond rounding.
enum class Schedule { Single, Wavefront };

inline constexpr std::array<Schedule, 2> schedules{Schedule::Single, Schedule::Wavefront};
std::string_view nameOf(Schedule schedule);

// What LUCIDA_SCHEDULE names.
std::optional<Schedule> forcedSchedule();

// What decides which schedule is faster: the device, its driver, and roughly what kind of scene it renders.
struct Workload {
    Workload(const gl::Device& device, const Features& features);

    std::string key;
};

std::optional<Schedule> knownSchedule(const Workload& workload);
// Times both schedules with `measure`, which gives samples a second, and remembers the faster one.
Schedule chooseSchedule(const Workload& workload, const std::function<double(Schedule, double seconds)>& measure);
// Returns whether it could be stored.
bool rememberSchedule(const Workload& workload, Schedule schedule);

}  // namespace lucida
