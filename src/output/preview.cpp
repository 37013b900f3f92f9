#include "output/preview.h"

#include "render/overview.h"

namespace lucida {

const gl::Texture& renderPreview(Renderer& renderer, Darkroom& darkroom, Scene scene, Warnings& warnings) {
    constexpr int samples = 64;
    scene.camera = plainCamera(scene.camera, scene.film.size());
    scene.film.width = std::clamp(static_cast<int>(Overview::rows * scene.film.aspect()), 1, 8 * Overview::rows);
    scene.film.height = Overview::rows;
    renderer.update(scene, warnings);
    while (renderer.progress().samples < samples && !renderer.isFinished())
        renderer.sample(1, samples - renderer.progress().samples);
    while (!renderer.catchUp(1)) continue;
    darkroom.begin(renderer.layers(), scene, Denoiser::None);
    darkroom.advance(infinity);
    return darkroom.picture(renderer.layers());
}

}  // namespace lucida
