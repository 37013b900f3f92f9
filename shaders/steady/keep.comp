// Keeps what later frames need of a denoised frame: its rough light and its catchers' shadows, and the albedo and
// normal of what it shows.
#include "history/frames.glsl"

layout(rgba32f) uniform restrict image2D denoised;
layout(rgba32f) uniform restrict image2D shadows;
uniform sampler2DArray refinedParts;
layout(rgba32f) uniform writeonly image2DArray keptLight;
layout(rgba16f) uniform writeonly image2DArray keptSurfaces;

void main() {
    ivec2 pixel = ownPixel();
    vec3 light = imageLoad(denoised, pixel).rgb;
    vec3 tint = at(cueLayers, LAYER_FINE_TINT, pixel).rgb + 0.01;
    vec3 rough = light - at(refinedParts, LAYER_EMISSION, pixel).rgb;
    float lit = hasMatte ? imageLoad(shadows, pixel).r : 1.0;
    imageStore(keptLight, ivec3(pixel, 0), vec4(rough, lit));
    imageStore(keptSurfaces, ivec3(pixel, TINT), vec4(tint, 0.0));
    imageStore(keptSurfaces, ivec3(pixel, SHAPE), vec4(at(cueLayers, LAYER_SHAPE, pixel).xyz, 0.0));
    // From here on, the alpha of these two is the summed weight of the frames in them.
    imageStore(denoised, pixel, vec4(light, 1.0));
    if (hasMatte) imageStore(shadows, pixel, vec4(vec3(lit), 1.0));
}
