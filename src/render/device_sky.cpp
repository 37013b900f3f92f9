#include "render/device_sky.h"

#include <utility>

#include "pack/sky.h"
#include "scene/daylight.h"

namespace lucida {

std::optional<std::vector<gpu::CdfStep>> DeviceSky::update(const Sky& sky, const gl::Device& device,
                                                           gpu::SceneBlock& block, Warnings& warnings) {
    std::optional<std::vector<gpu::CdfStep>> steps;
    if (std::exchange(sun_, sky.sun) != sky.sun)
        daylight_ = sky.sun ? std::make_shared<Image>(daylightImage(*sky.sun)) : nullptr;
    const std::shared_ptr<const Image>& image = sky.sun ? daylight_ : sky.image;
    if (image != source_) {
        source_.reset();
        irradiance_ = 0;
        steps = image ? upload(*image, device, warnings) : std::vector<gpu::CdfStep>();
        source_ = image;
    }
    const float turn = glm::radians(sky.rotation);
    block.skyScale = sky.emission * (image ? vec3(1) : vec3(sky.color));
    block.skyHasImage = image ? 1 : 0;
    block.skyTurn = {std::cos(turn), std::sin(turn)};
    block.skyCells = density_.size();
    return steps;
}

std::vector<gpu::CdfStep> DeviceSky::upload(const Image& image, const gl::Device& device, Warnings& warnings) {
    const int side = std::min(device.textureSide, 16384);  // twice as wide as high, that is 1.5 GiB
    ivec2 size = glm::min(image.size(), {side, side / 2});
    for (bool fits = false; !fits;) {
        try {
            image_ = gl::Texture(GL_RGB32F, size.x, size.y);
            fits = true;
        } catch (const gl::OutOfDeviceMemory&) {  // Intel's driver, for one, refuses more than 1 GiB
            if (size.x <= 1024) throw;
            size = (size + 1) / 2;
        }
    }
    if (size == ivec2(image.width, image.height)) {
        image_.write(image);
    } else {
        warnings.push_back(fmt::format("the sky was reduced from {} x {} to {} x {} pixels to fit the device",
                                       image.width, image.height, size.x, size.y));
        image_.write(shrunk(image, size.x, size.y));
    }
    SkyDistribution distribution = packSky(image, device.tableTexels);
    density_ = gl::Texture(GL_R32F, distribution.density.width, distribution.density.height);
    density_.write(distribution.density);
    irradiance_ = distribution.irradiance;
    peak_ = distribution.peak;
    image_.repeatHorizontally();
    density_.repeatHorizontally();
    return std::move(distribution.steps);
}

}  // namespace lucida
