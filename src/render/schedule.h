#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string_view>

#include "gl/device.h"

namespace lucida {

// The order in which the stages of paths are run: see shaders/schedule/. It never changes the picture beyond rounding.
enum class Schedule { Single, Wavefront };

inline constexpr std::array<Schedule, 2> schedules{Schedule::Single, Schedule::Wavefront};
std::string_view nameOf(Schedule schedule);

// What LUCIDA_SCHEDULE names, or else what was measured to be faster on this device and driver.
std::optional<Schedule> knownSchedule(const gl::Device& device);
// Times both schedules with `measure`, which gives samples a second, and remembers the faster one.
Schedule chooseSchedule(const gl::Device& device, const std::function<double(Schedule, double seconds)>& measure);
// Returns whether it could be stored.
bool rememberSchedule(const gl::Device& device, Schedule schedule);

}  // namespace lucida
