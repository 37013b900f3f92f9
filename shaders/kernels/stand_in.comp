// Shades each first hit with its base colour and the sky's light, without shadows. It stands in for the path tracer
// while that compiles, so it is written to be quick to compile.
#include "geometry/first_hit.glsl"
#include "light/sky.glsl"
#include "transport/camera.glsl"

layout(local_size_x = 8, local_size_y = GROUP_ROWS) in;
layout(rgba32f) uniform writeonly image2D picture;
layout(rgba32f) uniform writeonly image2DArray layers;

// The sky's irradiance over pi is `ambient + gradient * normal`, which are its first two bands of spherical harmonics.
uniform vec3 ambient;
uniform vec3 gradient[3];
uniform vec3 solid;       // the colour of a solid background
uniform float headlight;  // stands for the scene's lamps

vec3 shaded(Material m, vec3 normal, vec3 direction) {
    float cosine = abs(dot(normal, direction));
    vec2 level = mat2(scene.skyTurn, -scene.skyTurn.y, scene.skyTurn.x) * normal.xz;
    vec3 sky = ambient + mat3(gradient[0], gradient[1], gradient[2]) * vec3(level.x, normal.y, level.y);
    // Surfaces darken towards their outlines, or a uniform sky would show no shapes at all.
    return m.emission + m.color * (scene.skyScale * max(sky, 0.2 * ambient) + headlight) * mix(0.45, 1.0, cosine);
}

void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(pixel, frame.size))) return;
    Ray ray = cameraRay(pixel, vec2(0.0), vec2(0.0));
    FirstHit first = firstHitOf(ray, depthAlong(ray.direction));
    vec3 background = frame.hidesSky != 0u ? frame.background + solid : skyRadiance(skyCoordinates(ray.direction));
    bool isBackground = first.identity.x == 0.0 || first.surface.catchesShadows;
    vec4 color = isBackground ? vec4(background, 0.0)
                              : vec4(shaded(first.surface.material, first.facing.xyz, ray.direction), 1.0);
    imageStore(picture, ivec2(pixel), color);
    imageStore(layers, ivec3(pixel, LAYER_IDENTITY), first.identity);
    imageStore(layers, ivec3(pixel, LAYER_FACING), first.facing);
}
