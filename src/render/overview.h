#pragma once

#include "gl/dispatch.h"
#include "scene/scene.h"

namespace lucida {

// A small copy of a whole picture, for the parts of the finish that look beyond one pixel.
class Overview {
public:
    static constexpr int rows = 128;

    // `picture` is a Darkroom's, and shows the whole film at any size.
    void take(const gl::Texture& picture, const Film& film);
    // The stops that bring it to a middle grey.
    float meter() const;
    const gl::Texture& glow() const { return *glow_; }

private:
    std::optional<gl::Program> shrinking_;
    std::optional<gl::Program> blurring_;
    std::optional<gl::Texture> small_;
    std::optional<gl::Texture> halfBlurred_;
    std::optional<gl::Texture> glow_;
};

}  // namespace lucida
