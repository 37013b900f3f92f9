// Finds which objects and which materials share each pixel, and how much of it each covers, for Cryptomatte. It follows
// the path tracer's own camera rays. A layer holds two pairs of a number, counted from 1, and its coverage.
#include "transport/layer_kernel.glsl"

// The pair takes the sample if it has the same number, or none yet. `number` then becomes 0, so that no other does.
vec2 addedToPair(vec2 pair, inout float number, float share) {
    pair.y *= 1.0 - share;
    if (number == 0.0 || (pair.x != number && pair.x != 0.0)) return pair;
    pair = vec2(number, pair.y + share);
    number = 0.0;
    return pair;
}

// Adds a sample to the six pairs from the layer `first` on. A seventh number in one pixel is left out.
void addToRanks(int first, uvec2 pixel, float number) {
    float share = 1.0 / float(frame.samplesTaken + 1u);
    for (int layer = first; layer < first + 3; ++layer) {
        vec4 pairs = frame.samplesTaken == 0u ? vec4(0.0) : imageLoad(layers, ivec3(pixel, layer));
        vec2 former = addedToPair(pairs.xy, number, share);
        vec2 latter = addedToPair(pairs.zw, number, share);
        imageStore(layers, ivec3(pixel, layer), vec4(former, latter));
    }
}

void main() {
    uvec2 pixel;
    if (!findOwnPixel(pixel)) return;
    Query query = rayQuery(start(pixel, 0u));
    query.kind = RAY_CAMERA_SKIPS_MEDIA;
    Hit hit = hitOf(query);
    uvec2 numbers = uvec2(0u);
    if (hit.instance != NONE) {
        Instance instance = instanceAt(hit.instance);
        numbers = 1u + uvec2(instance.flags >> INSTANCE_OWNER_SHIFT,
                             materialIndex(instance, loadPrimitive(primitiveTable, hit.primitive)));
    }
    addToRanks(LAYER_OBJECTS0, pixel, float(numbers.x));
    addToRanks(LAYER_MATERIALS0, pixel, float(numbers.y));
}
