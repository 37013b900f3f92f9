#pragma once

#include "core/error.h"
#include "core/gpu.h"
#include "gl/buffer.h"
#include "gl/device.h"
#include "gl/texture.h"
#include "scene/scene.h"

namespace lucida {

// The sky's image and sampling tables on the device.
class DeviceSky {
public:
    // Uploads only if the image is another one. Sets the sky's members of `block`, but for its share.
    void update(const Sky& sky, const gl::Device& device, gpu::SceneBlock& block, Warnings& warnings);
    void bind() const;

    // Of the part that shadow rays go for, at an emission of 1.
    float irradiance() const { return irradiance_; }
    float peak() const { return peak_; }  // see SkyDistribution

private:
    void upload(const Image& image, const gl::Device& device, Warnings& warnings);

    std::shared_ptr<const Image> source_;
    gl::Texture image_{GL_RGB32F, 1, 1};
    gl::Texture density_{GL_R32F, 1, 1};
    gl::Table steps_{"sky tables", UNIT_SKY_STEPS};
    float irradiance_ = 0;
    float peak_ = 0;
};

}  // namespace lucida
