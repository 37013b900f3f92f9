#pragma once

#include "core/error.h"
#include "core/gpu.h"
#include "gl/device.h"
#include "gl/dispatch.h"
#include "scene/scene.h"

namespace lucida {

// The sky's image and sampling tables on the device.
class DeviceSky {
public:
    // Sets the sky's members of `block`, except its share among the lights. If the image is another one, this uploads
    // it and returns its CDFs, which belong at the start of the light table.
    std::optional<std::vector<gpu::CdfStep>> update(const Sky& sky, const gl::Device& device, gpu::SceneBlock& block,
                                                    Warnings& warnings);
    void addTo(gl::Bindings& bindings) const { bindings.reads("skyImage", image_).reads("skyDensity", density_); }

    // The irradiance from the part of the sky that next-event estimation samples, at an emission of 1.
    const std::shared_ptr<const Image>& source() const { return source_; }
    float irradiance() const { return irradiance_; }
    float peak() const { return peak_; }  // see SkyDistribution

private:
    std::vector<gpu::CdfStep> upload(const Image& image, const gl::Device& device, Warnings& warnings);

    std::optional<Sun> sun_;
    std::shared_ptr<const Image> daylight_;  // of that sun
    std::shared_ptr<const Image> source_;
    gl::Texture image_{GL_RGB32F, 1, 1};
    gl::Texture density_{GL_R32F, 1, 1};
    float irradiance_ = 0;
    float peak_ = 0;
};

}  // namespace lucida
