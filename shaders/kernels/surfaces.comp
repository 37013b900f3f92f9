// Renders the features that guide the denoisers. It follows the path tracer's own camera rays through mirrors and
// glass, to the first surface that is neither. The albedo layer holds that surface's mean albedo and the number of
// samples; the normal layer holds its normal and the length of the path to it.
#include "transport/layer_kernel.glsl"

const uint MOST_MIRRORS = HAS(FEATURE_NESTING) ? 12u : 6u;
const float SHARP_PDF = 30.0;  // a lobe with a higher density still shows a recognisable image

// Emission counts as albedo, scaled to at most 1, so that a denoiser keeps the outline of a lamp.
vec3 asAlbedo(vec3 radiance) {
    return radiance / max(maxOf(radiance), 1.0);
}

void main() {
    uvec2 pixel;
    if (!findOwnPixel(pixel)) return;
    Path path = start(pixel, 0u);
    vec3 color = vec3(0.0);
    vec4 shape = vec4(0.0);
    for (; path.bounces <= MOST_MIRRORS; ++path.bounces) {
        Query query = rayQuery(path);
        if (HAS(FEATURE_NESTING)) query.kind = RAY_CAMERA_SKIPS_MEDIA;
        Hit hit = hitOf(query);
        float shining = path.bounces > 0u || frame.aperture > 0.0 ? 1.0 : 0.0;  // see Darkroom::begin
        if (hit.instance == NONE) {
            gatherDistant(path, path.ray.direction);
            color = asAlbedo(shining * path.radiance);
            break;
        }
        Surface s = surfaceAt(path.ray, hit);
        roundEdges(s, hit, -path.ray.direction);
        shape = vec4(s.shading[2], shape.w + hit.distance);
        if (path.bounces == 0u && s.catchesShadows) break;
        Crossing crossing = crossingAt(path.interior, s);
        s.material.dispersion = 0.0;
        if (HAS(FEATURE_NESTING) && crossing.neighbour != 0u) s.material.ior /= materialOf(crossing.neighbour).ior;
        Bsdf bsdf = bsdfAt(s, -path.ray.direction);
        path.flags |= frame.seesThroughGlass == 0u ? PATH_SCATTERED : 0u;
        if (crossing.isNullSurface || nullAndSubsurfaceChances(bsdf).x > 0.5) {
            shape.w -= hit.distance;
            path.hit = hit;
            passThrough(path, crossing);
            continue;
        }
        color = path.throughput * asAlbedo(albedo(bsdf) + shining * s.material.emission);

        vec3 wi = sampleBsdf(bsdf, vec3(draw(path, FOR_BSDF), draw(path, FOR_CHOICES).y));
        Scatter scatter = bsdf.isDelta ? Scatter(SHARP_PDF * deltaWeight(bsdf, wi), SHARP_PDF) : evalBsdf(bsdf, wi);
        if (wi == NO_DIRECTION || scatter.pdf < SHARP_PDF || diffuseShare(bsdf) > 0.4) break;
        path.throughput *= asAlbedo(scatter.value / scatter.pdf);
        vec3 direction = normalize(s.shading * wi);
        path.interior = wi.z < 0.0 ? crossing.after : crossing.before;
        sendFrom(path, s, direction);
        if (scatters(mediumOf(uvec4(ownerOf(path.interior), 0u, 0u, 0u)))) break;
    }
    float count;
    if (!addCountedSample(LAYER_ALBEDO, pixel, color, sumOf(shape), count)) return;
    addToLayer(LAYER_NORMAL, pixel, shape, count);
}
