#pragma once

#include <chrono>

#include "scene/scene.h"

namespace lucida {

// A time as ISO 8601 writes it, such as 2026-06-21T17:30+02:00.
struct LocalTime {
    std::chrono::year_month_day date;
    double hours = 0;
    int minutesAhead = 0;  // of UTC

    // Nothing if the text is no such time, or lacks its offset.
    static std::optional<LocalTime> parse(const std::string& text);
    std::string text() const;  // to the minute
};

// The sun's elevation, with the air's refraction, and its azimuth, in degrees.
vec2 anglesOf(const Sun& sun);

}  // namespace lucida
