// Finds which objects and which materials share each pixel, and how much of it each covers, for Cryptomatte. It follows
// the path tracer's own camera rays. A layer holds two pairs of a number, counted from 1, and its coverage.
#include "transport/layer_kernel.glsl"

// Adds a sample to the six pairs from the layer `first` on. A seventh number in one pixel is left out.
void addToRanks(int first, uvec2 pixel, float number) {
    float share = 1.0 / float(frame.samplesTaken + 1u);
    for (int layer = first; layer < first + 3; ++layer) {
        vec4 pairs = frame.samplesTaken == 0u ? vec4(0.0) : imageLoad(layers, ivec3(pixel, layer));
        pairs.yw *= 1.0 - share;
        for (int i = 0; i < 4; i += 2) {
            if (number == 0.0 || (pairs[i] != number && pairs[i] != 0.0)) continue;
            pairs[i] = number;
            pairs[i + 1] += share;
            number = 0.0;
        }
        imageStore(layers, ivec3(pixel, layer), pairs);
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
