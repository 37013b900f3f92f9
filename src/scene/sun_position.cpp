#include "scene/sun_position.h"

#include <fmt/format.h>

#include <regex>

namespace lucida {

std::optional<LocalTime> LocalTime::parse(const std::string& text) {
    static const std::regex form(
        R"( *(\d{4})-(\d\d)-(\d\d)[Tt ](\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d{1,9})?)? ?(?:[Zz]|([-+])(\d\d)(?::?(\d\d))?) *)");
    constexpr size_t longest = 64;
    std::smatch parts;
    if (text.size() > longest || !std::regex_match(text, parts, form)) return std::nullopt;
    const auto at = [&](int i) { return parts[i].matched ? std::stoi(parts[i]) : 0; };
    const LocalTime time{std::chrono::year(at(1)) / at(2) / at(3), at(4) + at(5) / 60.0 + at(6) / 3600.0,
                         (parts[7] == "-" ? -1 : 1) * (60 * at(8) + at(9))};
    return time.date.ok() && time.hours <= 24 && at(5) < 60 && at(8) < 24 ? std::optional(time) : std::nullopt;
}

std::string LocalTime::text() const {
    const auto minutes = static_cast<int>(std::lround(60 * hours));
    return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}{}{:02}:{:02}", static_cast<int>(date.year()),
                       static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()), minutes / 60,
                       minutes % 60, minutesAhead < 0 ? '-' : '+', std::abs(minutesAhead) / 60,
                       std::abs(minutesAhead) % 60);
}

// The solar coordinates of low accuracy in Meeus, Astronomical Algorithms (1998), which are good to 0.01 degrees.
vec2 anglesOf(const Sun& sun) {
    using namespace std::chrono;
    const std::optional<LocalTime> time = LocalTime::parse(sun.time);
    if (!time) return {sun.elevation, sun.azimuth};
    const auto sine = [](double degrees) { return std::sin(glm::radians(degrees)); };
    const auto cosine = [](double degrees) { return std::cos(glm::radians(degrees)); };
    const double sinceEpoch = static_cast<double>((sys_days(time->date) - sys_days(2000y / 1 / 1)).count()) +
                              (time->hours - 12 - time->minutesAhead / 60.0) / 24;  // in days
    const double centuries = sinceEpoch / 36525;
    const double anomaly = 357.52911 + 35999.05029 * centuries;
    const double longitude = 280.46646 - 0.00569 + 36000.76983 * centuries +
                             (1.914602 - 0.004817 * centuries) * sine(anomaly) + 0.019993 * sine(2 * anomaly);
    const double obliquity = 23.439291 - 0.0130042 * centuries;
    const double sidereal = 280.46061837 + 360.98564736629 * sinceEpoch + sun.longitude;
    const glm::dvec3 equatorial(cosine(longitude), cosine(obliquity) * sine(longitude),
                                sine(obliquity) * sine(longitude));
    const double toMeridian = equatorial.x * cosine(sidereal) + equatorial.y * sine(sidereal);
    const double east = equatorial.y * cosine(sidereal) - equatorial.x * sine(sidereal);
    const double north = equatorial.z * cosine(sun.latitude) - toMeridian * sine(sun.latitude);
    const double up = equatorial.z * sine(sun.latitude) + toMeridian * cosine(sun.latitude);
    const double elevation = glm::degrees(std::atan2(up, std::hypot(east, north)));
    const double seen = std::max(elevation, -1.0);
    const double refraction = 1.02 / 60 / std::tan(glm::radians(seen + 10.3 / (seen + 5.11)));  // Saemundsson 1986
    return {elevation + refraction, glm::mod(glm::degrees(std::atan2(east, north)), 360.0)};
}

}  // namespace lucida
