// Finds how far the edges of shadows have moved since the past frame. No motion vector tells that, since they slide
// over surfaces that stand still. Where an edge has moved a little, the surprise is its slope times its motion, which a
// least-squares fit recovers (the optical flow of Lucas and Kanade 1981).
#include "history/frames.glsl"

uniform sampler2DArray comparisons;

// The fit is damped by this share of the squared surprises, so that noise moves nothing.
const float FLOW_DAMPING = 0.12;
const float FULLY_EXPLAINED = 0.2;  // The flow counts in full if it explains this share of those squares.

vec3 pastAlong(vec2 flow, int signal, ivec2 pixel) {
    vec2 place = (vec2(pixel) + 0.5 + flow) / vec2(textureSize(comparisons, 0).xy);
    return textureLod(comparisons, vec3(place, COMPARISONS * signal + BEFORE), 0.0).rgb;
}

vec2 pastSlopeAt(int signal, ivec2 pixel) {
    int slice = COMPARISONS * signal + BEFORE;
    vec4 across = at(comparisons, slice, pixel + ivec2(1, 0)) - at(comparisons, slice, pixel - ivec2(1, 0));
    vec4 along = at(comparisons, slice, pixel + ivec2(0, 1)) - at(comparisons, slice, pixel - ivec2(0, 1));
    return 0.5 * vec2(meanOf(across.rgb), meanOf(along.rgb));
}

// Returns the offset, in pixels, at which the signal's past looks most like its present.
vec2 shadowFlowAt(int signal, ivec2 pixel) {
    vec3 normal = at(cueLayers, LAYER_SHAPE, pixel).xyz;
    mat2 slopes = mat2(0.0);
    vec2 products = vec2(0.0);
    float squares = 1e-12;
    float bumpiness = 0.0;
    for (int i = 0; i < 25; ++i) {
        ivec2 other = pixel + tapOf(i, 5);
        vec4 surprise = at(comparisons, COMPARISONS * signal + SURPRISE, other);
        vec2 slope = pastSlopeAt(signal, other);
        slopes += surprise.a * outerProduct(slope, slope);
        products += meanOf(surprise.rgb) * slope;
        squares += square(meanOf(surprise.rgb));
        bumpiness += squaredLength(at(cueLayers, LAYER_SHAPE, other).xyz - normal);
    }
    float damping = FLOW_DAMPING * squares + 0.03 * (slopes[0].x + slopes[1].y);
    vec2 flow = inverse(slopes / damping + mat2(1.0)) * (products / damping);
    // On a bumpy surface the slopes are those of its shading, which stays in place.
    return flow * smoothstep(0.0, FULLY_EXPLAINED, dot(flow, products) / squares) / (1.0 + 4.0 * bumpiness);
}
