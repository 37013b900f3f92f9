#include "output/sequence.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "scene/field_at.h"
#include "scene/layout.h"
#include "scene/names.h"
#include "scene/product.h"

namespace lucida {
namespace {

bool isAnimated(const Object& object) {
    return object.model && !object.model->animations.empty();
}

// An animation may go by its number.
bool isIntegerKey(Scene scene, const KeyPath& key) {
    const std::optional<Field> field = fieldAt(scene, key);
    return field &&
           (field->key == "animation" || std::holds_alternative<int*>(field->value) ||
            std::holds_alternative<uint*>(field->value) || std::holds_alternative<std::optional<int>*>(field->value));
}

}  // namespace

Sequence::Sequence(SceneDraft base, SequenceOptions options) : options_(std::move(options)), base_(base.scene()) {
    if ((options_.animates || options_.startSeconds) && std::ranges::none_of(base_.objects, isAnimated))
        throw Error("nothing in the scene has an animation");
    sweepsIntegers_ = options_.sweep && isIntegerKey(base_, KeyPath::parse(options_.sweep->key));
    if (options_.spins) pivot_ = productBounds(base_).center();
    count_ = options_.frames.value_or(naturalCount());
    if (options_.isSequence()) holdCameraAndExposure(base);
    if (options_.sweep) {
        prepareSweep(base);
    } else {
        variants_.push_back(std::move(base));
    }
}

void Sequence::prepareSweep(const SceneDraft& base) {
    const auto listed = static_cast<int>(options_.sweep->values.size());
    if (count_ < listed) throw Error("{} frames cannot show the sweep's {} values", count_, listed);
    for (int frame = 1; frame <= count_; ++frame) {
        within(label(frame), [&] {
            if (variantOf(frame) == variants_.size()) {
                variants_.push_back(base);
                variants_.back().apply(sweepEdit(frame));
                variants_.back().scene();
            }
            if (frame == count_) scene(frame);
        });
    }
}

bool Sequence::isContinuous() const {
    constexpr int fewestFrames = 16;
    const bool jumps = options_.sweep && (!options_.sweep->values.empty() || sweepsIntegers_);
    return !jumps && count_ >= fewestFrames;
}

std::string Sequence::description() const {
    std::string text = fmt::format("{} frames", count_);
    if (options_.turns) text += " of a turntable";
    if (options_.spins) text += " of a spin";
    if (options_.arc != 360) text += fmt::format(" over {} degrees", options_.arc);
    if (options_.eases) text += " with easing";
    if (options_.animates) text += fmt::format(" at {} a second", options_.framesPerSecond);
    if (options_.shutter > 0) text += fmt::format(" with a shutter of {}", options_.shutter);
    if (options_.startSeconds) text += fmt::format(" from {} s", *options_.startSeconds);
    if (const std::optional<Sweep>& s = options_.sweep) {
        text += s->values.empty()
                    ? fmt::format(" with {}={}:{}{}", s->key, s->from, s->to, s->isLogarithmic ? ":log" : "")
                    : fmt::format(" with {}={}", s->key, fmt::join(s->values, ","));
    }
    return text;
}

std::string Sequence::plan(const StillOptions& still) const {
    const Scene first = scene(1);
    const Display& display = first.film.display;
    return fmt::format("{}, of {} samples from sample {}{}{}{}, at exposure {} through {}, with denoiser {}",
                       description(), still.samples.value_or(first.still.samples), still.firstSample,
                       still.seconds ? fmt::format(" within {} s", *still.seconds) : "",
                       still.hasLayers ? " in layers" : "",
                       still.live ? fmt::format(", live on {} of the pixels", still.live->share) : "", display.exposure,
                       nameOf(display.tonemap), nameOf(first.still.denoiser));
}

int Sequence::naturalCount() const {
    constexpr int mostFrames = 1'000'000;
    const std::optional<Sweep>& sweep = options_.sweep;
    if (sweep && !sweep->values.empty()) return static_cast<int>(sweep->values.size());
    if (options_.animates) {
        double length = 0;
        for (const Object& object : base_.objects) {
            if (isAnimated(object))
                length = std::max<double>(length, object.model->animations[animationOf(object, *object.model)].seconds);
        }
        const double steps = (length - options_.startSeconds.value_or(0)) * options_.framesPerSecond;
        return static_cast<int>(std::clamp<double>(steps + 1.001, 1, mostFrames));
    }
    if (options_.turns || options_.spins) return 72;
    if (!sweep) return 1;
    const double span = std::abs(sweep->to - sweep->from);
    return sweepsIntegers_ && !sweep->isLogarithmic && span < 32 ? static_cast<int>(span) + 1 : 6;
}

// All of the motion, from every side that it will be seen from.
Camera Sequence::framingCamera(const SceneDraft& base) const {
    constexpr int moments = 8;
    Extent bounds = options_.animates ? Extent() : boundsOf(base_);
    for (int i = 0; i <= moments && options_.animates; ++i) {
        const int frame = 1 + (count_ - 1) * i / moments;
        SceneDraft posed = base;
        pose(posed, frame);
        if (options_.sweep) posed.apply(sweepEdit(frame));
        bounds.grow(boundsOf(posed.scene()));
    }
    Camera camera = framed(base_.camera, bounds, base_.film.aspect());
    for (int i = 1; i < 4 * moments && (options_.turns || options_.spins); ++i) {
        const Camera other = turned(camera, 90.0F * static_cast<float>(i) / moments);
        const float needed = backedOff(other, bounds, base_.film.aspect()).distance() / camera.distance();
        camera.position = camera.target + std::max(needed, 1.0F) * (camera.position - camera.target);
    }
    return camera;
}

// A camera that is derived from the scene's bounds would follow whatever moves, and a metered exposure would flicker.
void Sequence::holdCameraAndExposure(SceneDraft& base) const {
    if (const Framing framing = base.framing(); framing != Framing::None) {
        const Camera camera = framing == Framing::Whole ? framingCamera(base) : base_.camera;
        for (const auto& [key, point] : {std::pair{"position", camera.position}, std::pair{"target", camera.target}})
            base.apply({{{"camera", key}}, {point.x, point.y, point.z}});
    }
    base.apply({{{"film", "exposure"}}, base_.film.display.exposure});
    base.scene();
}

double Sequence::secondsAt(double frame) const {
    return options_.startSeconds.value_or(0) + (options_.animates ? (frame - 1) / options_.framesPerSecond : 0);
}

// After a whole turn, the last frame stops a step short of the first, so that they loop.
float Sequence::degreesAt(double frame) const {
    const auto steps = static_cast<float>(isWholeTurn() ? count_ : std::max(count_ - 1, 1));
    if (!options_.eases) return options_.arc * static_cast<float>(frame - 1) / steps;
    const float share = static_cast<float>(frame - 1) / steps;
    const float turns = isWholeTurn() ? std::floor(share) : 0;
    return options_.arc * (turns + glm::smoothstep(0.0F, 1.0F, share - turns));
}

std::string Sequence::sweptValue(int frame, double moment) const {
    const Sweep& sweep = *options_.sweep;
    if (!sweep.values.empty()) return sweep.values[variantOf(frame)];
    const double t = std::clamp((frame - 1 + (sweepsIntegers_ ? 0 : moment)) / std::max(count_ - 1, 1), 0.0, 1.0);
    const double value =
        sweep.isLogarithmic ? sweep.from * std::pow(sweep.to / sweep.from, t) : std::lerp(sweep.from, sweep.to, t);
    return sweepsIntegers_ ? fmt::format("{:.0f}", value) : fmt::format("{:.7g}", value);
}

Edit Sequence::sweepEdit(int frame, double moment) const {
    return Edit::parse(KeyPath::parse(options_.sweep->key), sweptValue(frame, moment));
}

size_t Sequence::variantOf(int frame) const {
    return options_.sweep ? (frame - 1) * options_.sweep->values.size() / count_ : 0;
}

void Sequence::pose(SceneDraft& draft, double frame) const {
    for (size_t i = 0; i < base_.objects.size() && (options_.animates || options_.startSeconds); ++i) {
        const Object& object = base_.objects[i];
        const KeyPath key = KeyPath{{"objects"}} / i / "time";
        const bool isSwept = options_.sweep && KeyPath::parse(options_.sweep->key) == key;
        if (isAnimated(object) && !isSwept)
            draft.apply({key, std::max(object.time.value_or(0) + secondsAt(frame), 0.0)});
    }
}

Shutter Sequence::shutter(int frame) const {
    return {options_.shutter, [this, frame](double moment) { return scene(frame, moment); }};
}

Scene Sequence::scene(int frame, double moment) const {
    SceneDraft draft = variants_[variantOf(frame)];
    pose(draft, frame + moment);
    if (options_.sweep && options_.sweep->values.empty()) draft.apply(sweepEdit(frame, moment));
    Scene scene = draft.scene();
    if (options_.turns) scene.camera = turned(scene.camera, degreesAt(frame + moment));
    if (options_.spins) spinProduct(scene, pivot_, -degreesAt(frame + moment));  // which looks like the same turn
    return scene;
}

std::string Sequence::label(int frame) const {
    if (options_.sweep) return fmt::format("{} = {}", options_.sweep->key, sweptValue(frame));
    return options_.animates ? fmt::format("{:.2f} s", secondsAt(frame)) : fmt::format("{:.4g}°", degreesAt(frame));
}

}  // namespace lucida
