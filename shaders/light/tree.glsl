// Chooses a light by descending a four-wide light tree, taking each child in proportion to an estimate of its
// contribution to the receiver (after Conty Estevez and Kulla 2018). The distant lights (sky, suns and infinite planes)
// are not in the tree; they are a separate choice at its root.
#include "light/tables.glsl"

float importanceOf(LightCluster cluster, Receiver receiver) {
    vec3 offset = receiver.position - cluster.center;
    float distanceSquared = max(dot(offset, offset), 1e-30);
    float perDistance = inversesqrt(distanceSquared);
    // An approximate bound on how much the cosine at the emitter or at the receiver varies over the cluster.
    float slack = cluster.radius * perDistance;

    vec4 cone = unpackHalves(cluster.axisAndSpread);
    float facing = dot(cone.xyz, offset) * perDistance;
    if ((cluster.child & CLUSTER_DOUBLE_SIDED) != 0u) facing = abs(facing);
    float emitted = saturate(facing + cone.w + slack * (length(cone.xyz) + max(-cone.w, 0.0)));
    float received = receiver.normal == vec3(0.0) ? 1.0 : saturate(slack - dot(receiver.normal, offset) * perDistance);
    return cluster.intensity * emitted * received / max(distanceSquared, square(cluster.radius));
}

const bool HAS_ONLY_ROOT = !HAS(FEATURE_DEEP_LIGHT_TREE);

// Returns the probabilities of a node's children, and their summed importance in `total`. All are 0 if no child can
// light the receiver. `isRoot` should be a compile-time constant, and may be false for the root too.
vec4 childChances(uint node, bool isRoot, Receiver receiver, out uvec4 children, out float total) {
    vec4 importance;
    for (uint i = 0u; i < 4u; ++i) {
        LightCluster cluster = scene.rootClusters[i];
        if (!isRoot) cluster = loadLightCluster(lightTable, scene.firstCluster + 4u * node + i);
        importance[i] = min(importanceOf(cluster, receiver), FAR);
        children[i] = cluster.child;
    }
    total = sumOf(importance);
    return total > 0.0 ? importance / total : vec4(0.0);
}

// The share of shadow rays that lamps get, however much brighter the sky and the sun are. Under an open sky such lamps
// add little to the picture. They may be all that lights it under a roof, or once lights are linked or mixed.
float leastLocalChance() {
    return frame.isUnderOpenSky != 0u ? 0.04 : 0.2;
}

// The probability of choosing a distant light instead of descending the tree. Both irradiance estimates ignore
// occlusion, so the probability is clamped to leave each side enough samples.
float distantChance(float localIrradiance) {
    if (!HAS_DISTANT_LIGHTS || scene.distantCount == 0u) return 0.0;
    if (localIrradiance == 0.0) return 1.0;
    return clamp(scene.distantIrradiance / (scene.distantIrradiance + localIrradiance), 0.2, 1.0 - leastLocalChance());
}

float distantChance(Receiver receiver) {
    uvec4 children;
    float total = 0.0;
    if (HAS_LOCAL_LIGHTS && scene.hasLocalLights != 0u) childChances(0u, true, receiver, children, total);
    return distantChance(total);
}

uint chooseDistant(inout float u, inout float probability) {
    if (!(HAS(FEATURE_SUNS) || HAS(FEATURE_PLANE_LIGHTS))) return 0u;
    uint index = 0u;
    float share = lightAt(0u).share;
    while (u >= share && index + 1u < scene.distantCount) {
        u -= share;
        share = lightAt(++index).share;
    }
    u = min(u / share, BELOW_ONE);
    probability *= share;
    return index;
}

// Returns the index of a light, or NONE. u is rescaled to [0, 1) after each choice, and the caller can use it again.
// When the choices have consumed about 12 of its bits, it is replaced by a fresh number hashed from `spare`.
uint chooseLight(Receiver receiver, inout float u, uint spare, out float probability) {
    probability = 1.0;
    bool isDistant = !HAS_LOCAL_LIGHTS || scene.hasLocalLights == 0u;
    uint next = 0u;
    float spent = 1.0;
    while (!isDistant && (next & CLUSTER_LEAF) == 0u) {
        uvec4 children;
        float total;
        vec4 chances = childChances(next, HAS_ONLY_ROOT, receiver, children, total);
        if (HAS_DISTANT_LIGHTS && next == 0u) {
            float distant = distantChance(total);
            isDistant = choose(distant, u);
            probability = isDistant ? distant : 1.0 - distant;
            if (isDistant) break;
        }
        if (total == 0.0) return NONE;
        vec4 chosen = choose(chances, u);
        next = chosen.x > 0.0 ? children.x : chosen.y > 0.0 ? children.y : chosen.z > 0.0 ? children.z : children.w;
        probability *= dot(chosen, chances);
        if (probability < spent / 4096.0) {
            spent = probability;
            u = unitFloat(hash(spare, next));
        }
        if (HAS_ONLY_ROOT) break;
    }
    if (!isDistant) return next & ~(CLUSTER_LEAF | CLUSTER_DOUBLE_SIDED);
    return HAS_DISTANT_LIGHTS && scene.distantCount > 0u ? chooseDistant(u, probability) : NONE;
}

// The probability that chooseLight returns the light whose path through the tree is `trail` (see Light::trail).
float localChance(Receiver receiver, uint trail) {
    float probability = 1.0;
    for (uint next = 0u; (next & CLUSTER_LEAF) == 0u; trail >>= 2) {
        uvec4 children;
        float total;
        vec4 chances = childChances(next, HAS_ONLY_ROOT, receiver, children, total);
        probability *= chances[trail & 3u] * (next == 0u ? 1.0 - distantChance(total) : 1.0);
        next = children[trail & 3u];
        if (HAS_ONLY_ROOT) break;
    }
    return probability;
}
