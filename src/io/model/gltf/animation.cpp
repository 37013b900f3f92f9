#include "io/model/gltf/animation.h"

#include <glm/gtc/quaternion.hpp>

#include "io/model/gltf/accessor.h"

namespace lucida::gltf {
namespace {

using Value = std::vector<float>;

Value slerp(const Value& a, const Value& b, float t) {
    const auto turn = [](const Value& v) { return glm::normalize(glm::quat(v[3], v[0], v[1], v[2])); };
    const glm::quat mixed = glm::slerp(turn(a), turn(b), t);
    return {mixed.x, mixed.y, mixed.z, mixed.w};
}

// Appendix C of the glTF specification.
Value valueAt(Document& document, const JsonNode& sampler, float seconds, bool isRotation) {
    const std::vector<float> times = readFloats(document, sampler["input"]).numbers;
    const std::vector<float> numbers = readFloats(document, sampler["output"]).numbers;
    const std::string interpolation = sampler["interpolation"].stringOr("LINEAR");
    const size_t parts = interpolation == "CUBICSPLINE" ? 3 : 1;  // in-tangent, value, out-tangent
    const size_t width = times.empty() ? 0 : numbers.size() / parts / times.size();
    if (width == 0 || (isRotation && width != 4)) sampler.fail("its output does not fit its input");
    const auto part = [&](size_t key, size_t which) {
        const float* first = &numbers[(key * parts + which) * width];
        return Value(first, first + width);
    };

    const size_t next = std::ranges::find_if(times, [&](float time) { return time > seconds; }) - times.begin();
    Value value = part(next == 0 ? 0 : next - 1, parts / 2);
    if (next == 0 || next == times.size() || interpolation == "STEP") return value;
    const Value after = part(next, parts / 2);
    const float span = times[next] - times[next - 1];
    const float t = (seconds - times[next - 1]) / span;
    if (isRotation && parts == 1) return slerp(value, after, t);
    const Value leaving = part(next - 1, parts - 1);
    const Value arriving = part(next, 0);
    for (size_t i = 0; i < width; ++i) {
        value[i] = parts == 1 ? glm::mix(value[i], after[i], t)
                              : glm::mix(value[i], after[i], t * t * (3 - 2 * t)) +
                                    span * t * (1 - t) * ((1 - t) * leaving[i] - t * arriving[i]);
    }
    return value;
}

float lengthOf(Document& document, const JsonNode& animation) {
    float seconds = 0;
    for (const JsonNode& sampler : animation["samplers"].items()) {
        const JsonNode stated = sampler["input"].lookUpIn(document["accessors"])["max"];
        const Value times = stated ? Value{stated.item(0).numberOr(0)} : readFloats(document, sampler["input"]).numbers;
        for (const float time : times) seconds = std::max(seconds, time);
    }
    return seconds;
}

}  // namespace

Moment momentOf(Document& document, const JsonNode& animation, float seconds) {
    Moment moment;
    for (const JsonNode& channel : animation["channels"].items()) {
        const JsonNode target = channel["target"];
        if (!target["node"]) continue;  // an extension's
        const std::string& path = target["path"].string();
        moment[{target["node"].integer(), path}] =
            valueAt(document, channel["sampler"].lookUpIn(animation["samplers"]), seconds, path == "rotation");
    }
    return moment;
}

std::vector<Model::Animation> listAnimations(Document& document, Warnings& warnings) {
    std::vector<Model::Animation> animations;
    try {
        for (const JsonNode& animation : document["animations"].items())
            animations.push_back({animation["name"].stringOr(""), lengthOf(document, animation)});
        if (animations.size() > 1)
            animations.push_back({"all", std::ranges::max(animations, {}, &Model::Animation::seconds).seconds});
    } catch (const Error& error) {
        warnings.push_back(fmt::format("its animations are left out from {} on: {}", animations.size(), error.what()));
    }
    return animations;
}

}  // namespace lucida::gltf
