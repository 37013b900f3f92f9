#include "generate/motifs.h"

namespace lucida {
namespace {

constexpr float goldenAngle = 2.3999632F;

float share(int i, int count) {
    return static_cast<float>(i) / static_cast<float>(count);
}

// Places on the ground, each with the radius of what stands there.
class Crowd {
public:
    // The largest ball that can rest at `place`: two of radii r and R touch at a distance of 2 sqrt(r R).
    float roomAt(vec2 place) const {
        float room = infinity;
        for (const vec3 other : taken_) {
            const vec2 apart = place - vec2(other);
            room = std::min(room, glm::dot(apart, apart) / (4 * other.z));
        }
        return room;
    }
    void add(vec2 place, float radius) { taken_.emplace_back(place, radius); }

private:
    std::vector<vec3> taken_;
};

vec2 inDisc(Dice& dice, float radius) {
    const float reach = radius * std::sqrt(dice.between(0, 1));
    return reach * onCircle(dice.angle());
}

void scatter(Stage& stage, Crowd& crowd, int tries, float reach, float largest) {
    for (int i = 0; i < tries; ++i) {
        const vec2 place = inDisc(stage.dice, reach);
        const float radius = std::min(crowd.roomAt(place), largest * stage.dice.between(0.35F, 1));
        if (radius < 0.3F * largest) continue;
        crowd.add(place, radius);
        stage.ball(place, radius, stage.any(stage.dice.between(0, 1)));
    }
}

// A large ball in a bed of ever smaller ones.
Viewpoint pebbles(Stage& stage) {
    Dice& dice = stage.dice;
    Crowd crowd;
    crowd.add({0, 0}, 0.9F);
    stage.ball({0, 0}, 0.9F, stage.jewel());
    const float turn = dice.angle();
    for (int i = 0; i < 3; ++i) {
        const vec2 place = dice.between(1.9F, 2.6F) * onCircle(turn + 2.1F * static_cast<float>(i));
        crowd.add(place, 0.5F);
        stage.pyramid(place, 0.5F, 0.85F, 3, turn, i == 0 ? stage.lamp() : stage.jewel());
    }
    scatter(stage, crowd, 30, 4, 0.5F);
    scatter(stage, crowd, dice.among({60, 500}), 5, 0.2F);
    return {{0, 0.6F, 0}, 1.9F, {14, 42}};
}

// Seeds as a sunflower sets them (Vogel 1979), ringed by petals.
Viewpoint sunflower(Stage& stage) {
    Dice& dice = stage.dice;
    const int arms = dice.among({0, 0, 5, 8, 13});
    const int count = dice.from(140, 260);
    stage.ball({0, 0}, 0.55F, stage.jewel());
    for (int i = count / 14; i < count; ++i) {
        const float t = share(i, count);
        const float radius = 1.9F / std::sqrt(static_cast<float>(count)) * (0.55F + 0.45F * std::sin(pi * t));
        const vec2 place = 2.5F * std::sqrt(t) * onCircle(goldenAngle * static_cast<float>(i));
        stage.ball(place, radius, stage.any(arms == 0 ? 1 - t : share(i % arms, arms)));
    }
    const int petals = dice.among({21, 34});
    for (int i = 0; i < petals; ++i) {
        const auto at = [&](float step, float reach, float height) {
            return above(reach * onCircle(2 * pi * (static_cast<float>(i) + step) / static_cast<float>(petals)),
                         height);
        };
        const Triple petal{at(0, 2.7F, 0.01F), at(0.9F, 2.7F, 0.01F), at(0.9F, 3.6F, 0.3F)};
        i % 3 == 0 ? stage.glowingTriangle(petal)
                   : stage.triangle(petal, stage.paint(0.3F * static_cast<float>(i % 3)));
    }
    return {{0, 0.2F, 0}, dice.between(1.5F, 2.5F), {30, 65}};
}

// A lattice whose sizes and tones follow a ripple.
Viewpoint ripple(Stage& stage) {
    constexpr int side = 21;
    constexpr float pitch = 0.5F;
    Dice& dice = stage.dice;
    const float frequency = dice.between(1.1F, 2.2F);
    const bool hasSpikes = dice.chance(0.5F);
    stage.ball({0, 0}, 0.75F, stage.jewel());
    for (int i = 0; i < side * side; ++i) {
        const vec2 place = pitch * vec2(ivec2(i % side, i / side) - side / 2);
        const float reach = glm::length(place);
        if (reach < 0.8F || reach > pitch * side / 2) continue;
        const float wave = 0.5F - 0.5F * std::cos(frequency * (reach - 0.8F));
        const std::string material = stage.any(wave);
        if (hasSpikes == (i % 7 == 0)) {
            stage.ball(place, 0.07F + 0.17F * wave, material);
        } else if (hasSpikes) {
            stage.pyramid(place, 0.3F, 0.12F + 0.55F * wave, 4, pi / 4, material);
        } else {
            stage.pyramid(place, 0.2F, 0.3F, 3, 0, material);
        }
    }
    return {{0, 0.45F, 0}, 2, {22, 48}};
}

// Sails that wind around a ball, some of them alight.
Viewpoint sails(Stage& stage) {
    Dice& dice = stage.dice;
    const int count = dice.from(9, 22);
    const float lean = dice.between(0.1F, 0.7F);
    const int litEvery = dice.from(1, 4);
    Crowd crowd;
    crowd.add({0, 0}, 0.8F);
    stage.ball({0, 0}, 0.8F, stage.jewel());
    for (int i = 0; i < count; ++i) {
        const float t = share(i, count - 1);
        const float angle = pi * (0.85F + 1.3F * t);
        const float height = 0.7F + 1.5F * std::sin(pi * t * t);
        const Triple sail{above(1.5F * onCircle(angle), 0), above(2.5F * onCircle(angle + 0.3F), 0),
                          above(2.2F * onCircle(angle + lean), height)};
        i % litEvery == 0 ? stage.glowingTriangle(sail) : stage.triangle(sail, stage.paint(t));
        crowd.add(2.0F * onCircle(angle + 0.15F), 0.8F);
    }
    scatter(stage, crowd, 45, 3.6F, 0.26F);
    return {{0, 0.85F, 0}, 1.75F, {6, 24}, 25};
}

// A range of peaks in rows that pale with distance, under a moon.
Viewpoint mountains(Stage& stage) {
    Dice& dice = stage.dice;
    Crowd crowd;
    for (int row = 0; row < 5; ++row) {
        const auto depth = static_cast<float>(row);
        for (int i = -4; i <= 4; ++i) {
            const vec2 place{(static_cast<float>(i) + dice.between(-0.4F, 0.4F)) * (1.1F + 0.3F * depth),
                             -1.3F * depth + dice.between(-0.9F, -0.5F)};
            const float height = dice.between(0.5F, 1) * (0.8F + 0.42F * depth);
            const float turn = dice.angle();
            const bool isSpecial = row < 2 && std::abs(i) < 3 && dice.chance(0.3F);
            const std::string material = !isSpecial ? stage.paint(depth / 4.5F) : row == 0 ? stage.lamp() : "mirror";
            stage.pyramid(place, 0.8F * height, height, dice.from(3, 5), turn, material);
            crowd.add(place, height);
        }
    }
    stage.sphere({dice.between(-3, 3), 2.7F, -8}, 1.1F, stage.lamp());
    const vec2 place{dice.between(-1.2F, 1.2F), 1.1F};
    crowd.add(place, 0.5F);
    stage.ball(place, 0.5F, stage.jewel());
    scatter(stage, crowd, 30, 3, 0.16F);
    return {{0, 0.9F, 0.9F}, 1.5F, {2, 9}, 12};
}

// A twisted ribbon, edged with beads, that arches over a ball.
Viewpoint ribbon(Stage& stage) {
    Dice& dice = stage.dice;
    const int count = dice.from(30, 56);
    const float twists = dice.between(1, 2.5F);
    const float sway = dice.between(-1.2F, 1.2F);
    const int litEvery = dice.from(1, 5);
    const auto edge = [&](int i, float side) {
        const float t = share(i, count);
        const vec2 outward = onCircle(pi * t);
        const vec2 across = side * 0.42F * onCircle(2 * pi * twists * t);
        return vec3((vec2(2.7F, 1.8F) + across.x) * outward + vec2(0, 0.1F), across.y + sway * std::sin(2 * pi * t));
    };
    for (int i = 0; i < count; ++i) {
        const float t = share(i, count);
        const Triple blade{edge(i, 0.8F), edge(i + 1, 0.8F), edge(i, -0.9F)};
        i % litEvery == 0 ? stage.glowingTriangle(blade) : stage.triangle(blade, stage.paint(t));
        stage.sphere(edge(i, -1.1F), 3.2F / static_cast<float>(count), stage.any(t));
    }
    Crowd crowd;
    crowd.add({0, 0}, 0.62F);
    stage.ball({0, 0}, 0.62F, stage.jewel());
    scatter(stage, crowd, 16, 2.1F, 0.24F);
    return {{0, 1.05F, 0}, 1.85F, {5, 20}, 30};
}

// Towers of balanced balls, before a triangle that glows.
Viewpoint cairns(Stage& stage) {
    Dice& dice = stage.dice;
    const int count = dice.from(3, 6);
    Crowd crowd;
    for (int i = 0; i < count; ++i) {
        const float t = share(i, count - 1);
        const vec2 place{4.2F * (t - 0.5F), dice.between(-0.5F, 0.5F)};
        float radius = dice.between(0.26F, 0.38F) + 0.08F * std::sin(pi * t);
        crowd.add(place, radius);
        vec3 center = above(place, radius);
        const int levels = dice.from(2, 5);
        for (int level = 0; level < levels; ++level) {
            stage.sphere(center, radius, dice.chance(0.25F) ? stage.jewel() : stage.paint(share(level, 4)));
            const float next = radius * dice.between(0.6F, 0.85F);
            center += (radius + next) * glm::normalize(vec3(dice.between(-0.2F, 0.2F), 1, 0));
            radius = next;
        }
    }
    const float apex = dice.between(-1, 1);
    stage.glowingTriangle({vec3(apex - 1.5F, 0, -2.2F), vec3(apex + 1.5F, 0, -2.2F), vec3(apex, 2.5F, -2.2F)});
    scatter(stage, crowd, 18, 3, 0.13F);
    return {{0, 1, 0}, 1.6F, {3, 14}, 20};
}

}  // namespace

Viewpoint buildMotif(Stage& stage) {
    return stage.dice.among({pebbles, sunflower, ripple, sails, mountains, ribbon, cairns})(stage);
}

}  // namespace lucida
