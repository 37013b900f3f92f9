#include "io/ies.h"

#include "core/text.h"
#include "io/words.h"

namespace lucida {
namespace {

// Two neighbours in a rising list, and the weight of the second.
struct Between {
    size_t first = 0;
    size_t second = 0;
    double weight = 0;
};

Between locate(const std::vector<double>& angles, double angle) {
    const size_t after = std::ranges::upper_bound(angles, angle) - angles.begin();
    const size_t first = std::max<size_t>(after, 1) - 1;
    const size_t second = std::min(after, angles.size() - 1);
    return {first, second, first == second ? 0 : (angle - angles[first]) / (angles[second] - angles[first])};
}

struct Measurements {
    bool isTypeC = true;
    std::vector<double> vertical;
    std::vector<double> horizontal;
    std::vector<double> candela;  // all vertical angles of one plane after those of another

    // The span of the planes tells the symmetry, by which the others are left out.
    double foldedPlane(double degrees) const {
        const double first = horizontal.front();
        const double span = horizontal.back() - first;
        if (span > 180) return first + glm::mod(degrees - first, 360.0);
        return first + std::abs(std::remainder(degrees - first, span <= 90 ? 180 : 360));
    }

    // Some files count on through 360 from 0 again, and some leave out the plane that closes the circle.
    void mendPlanes() {
        for (size_t i = 1; i < horizontal.size(); ++i)
            horizontal[i] += horizontal[i] < horizontal[i - 1] - 180 ? 360 : 0;
        const double span = horizontal.back() - horizontal.front();
        if (span <= 180 || span >= 360) return;
        horizontal.push_back(horizontal.front() + 360);
        const std::vector<double> first(candela.begin(), candela.begin() + std::ssize(vertical));
        candela.insert(candela.end(), first.begin(), first.end());
    }

    double at(double fromNadir, double plane) const {
        double across = foldedPlane(plane);
        if (!isTypeC) {  // floodlights count both angles from their beam
            const glm::dvec2 angles = glm::radians(glm::dvec2(fromNadir, plane));
            across = glm::degrees(std::asin(std::sin(angles.x) * std::sin(angles.y)));
            across = horizontal.front() < 0 ? across : std::abs(across);
            fromNadir = glm::degrees(std::atan2(std::sin(angles.x) * std::cos(angles.y), std::cos(angles.x)));
            fromNadir = vertical.front() < 0 ? fromNadir : std::abs(fromNadir);
            if (horizontal.size() > 1 && (across < horizontal.front() || across > horizontal.back())) return 0;
        }
        if (fromNadir < vertical.front() || fromNadir > vertical.back()) return 0;
        const Between row = locate(vertical, fromNadir);
        const Between planes = locate(horizontal, across);
        const auto inPlane = [&](size_t i) {
            return std::lerp(candela[i * vertical.size() + row.first], candela[i * vertical.size() + row.second],
                             row.weight);
        };
        return std::lerp(inPlane(planes.first), inPlane(planes.second), planes.weight);
    }
};

std::vector<double> takeNumbers(Words& words, double count) {
    if (!(count >= 1 && count <= static_cast<double>(words.bytesLeft())))
        throw Error("it is cut short, or its counts are wrong");
    std::vector<double> numbers(static_cast<size_t>(count));
    for (double& number : numbers) {
        if (words.peek().empty()) throw Error("it is cut short");
        if (!std::isfinite(number = words.number())) throw Error("it has a number that is not finite");
    }
    return numbers;
}

Measurements readMeasurements(std::string_view text, Warnings& warnings) {
    Lines lines(text);
    std::optional<std::string_view> line;
    const auto namesTilt = [](std::string_view words) {
        return words.find('=') != std::string_view::npos &&
               lowercase(trimmed(words.substr(0, words.find('=')))) == "tilt";
    };
    while ((line = lines.next()) && !namesTilt(trimmed(*line))) continue;
    if (!line) throw Error("it has no line with TILT=, so it is no IES file");
    std::string rest(lines.rest());
    std::ranges::replace_if(
        rest, [](char c) { return c == ',' || c == '\x1A' || c == '\n' || c == '\r'; }, ' ');
    Words words(rest);
    if (lowercase(*line).find("include") != std::string::npos) takeNumbers(words, 2 * takeNumbers(words, 2)[1]);
    if (lowercase(*line).find("none") == std::string::npos)
        warnings.emplace_back("how its lamp changes when tilted is left out");
    const std::vector<double> header = takeNumbers(words, 13);
    Measurements measured{header[5] == 1, takeNumbers(words, header[3]), takeNumbers(words, header[4]),
                          takeNumbers(words, header[3] * header[4])};
    if (measured.isTypeC) measured.mendPlanes();
    if (!std::ranges::is_sorted(measured.vertical) || !std::ranges::is_sorted(measured.horizontal))
        throw Error("its angles do not rise");
    if (header[5] == 3) warnings.emplace_back("its photometry of type A is taken as type B");
    const double ballast = header[10] > 0 ? header[10] : 1;
    for (double& value : measured.candela) value = std::clamp(value * header[2] * ballast, 0.0, 65000.0 * profileUnit);
    return measured;
}

}  // namespace

TextureImage parseIes(std::string_view text, Warnings& warnings) {
    const Measurements measured = readMeasurements(text, warnings);
    Raster<vec4> image(measured.horizontal.size() == 1 && measured.isTypeC ? 1 : 360, 720);
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x)
            image.at(x, y) = {
                vec3(static_cast<float>(measured.at((y + 0.5) * 180 / image.height, (x + 0.5) * 360 / image.width)) /
                     profileUnit),
                1};
    }
    return {std::move(image)};
}

float lumensPerCandela(const Light& light) {
    if (light.type == LightType::Area) return pi;
    if (light.type == LightType::Spot) {  // between its cones, the falloff is the square of a ramp in the cosine
        const vec2 cosines = glm::cos(glm::radians(vec2(light.innerAngle, light.outerAngle)));
        return 2 * pi * (1 - cosines.x + (cosines.x - cosines.y) / 3);
    }
    if (!light.image) return 4 * pi;
    const TextureImage& profile = *light.image;
    const ivec2 size = profile.size();
    double sum = 0;
    for (int y = 0; y < size.y; ++y) {
        for (int x = 0; x < size.x; ++x) sum += profile.at(x, y).g * std::sin((y + 0.5) * pi / size.y);
    }
    return profileUnit * static_cast<float>(sum * 2 * pi * pi / static_cast<double>(profile.pixelCount()));
}

}  // namespace lucida
