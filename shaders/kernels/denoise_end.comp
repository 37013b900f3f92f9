// Takes only as much of a denoiser's change as the noise around the pixel explains: the rest would be lost detail.
// This is the shrinkage of James and Stein (1961), and it makes either denoiser fade out as the picture converges.
#include "develop/step.glsl"

// Scales the estimate of the noise. With few samples it is too low, because the rare paths that hold most of the noise
// have seldom been seen. With many it is too high, because stratified samples cancel more noise than their halves show.
float benefitOfDoubt(float samples) {
    float fewness = 8.0 / max(samples, 8.0);
    return max(8.0 * sqrt(fewness) + 24.0 * square(fewness), 0.5);
}

// The built-in filter's result has the albedo divided out, which is multiplied back in here. The second input is
// the light that was spared.
vec3 denoisedAt(ivec2 pixel, int lacksColor) {
    return at(firstInput, pixel).rgb * (lacksColor != 0 ? surfaceColor(pixel) : vec3(1.0)) + at(secondInput, pixel).rgb;
}

vec4 develop(ivec2 pixel, int lacksColor) {
    float noise = 0.0;
    float change = 0.0;
    for (int i = 0; i < 49; ++i) {
        ivec2 other = pixel + ivec2(i % 7, i / 7) - 3;
        vec3 denoised = denoisedAt(other, lacksColor);
        vec3 light = at(lightLayer, other).rgb;
        float scale = 1.0 / (meanOf(denoised + light) + 1e-18);
        vec3 error = scale * errorAt(other);
        vec3 changed = scale * (denoised - light);
        noise += dot(error, error);
        change += dot(changed, changed);
    }
    vec4 light = at(lightLayer, pixel);
    float share = saturate(benefitOfDoubt(light.a) * noise / (change + 1e-30));
    return vec4(mix(light.rgb, denoisedAt(pixel, lacksColor), share), light.a);
}
