// The photon map for caustics: light from small sources that arrives through mirrors and glass, which camera paths
// rarely or never find. Each pass traces its own photons and sums them in the cells of a randomly rotated and shifted
// grid. The cells shrink as the sample index grows (Knaus and Zwicker 2011), and passes stay independent of each other.
//
// Cells are stored in a hash table. Each holds a key, the summed flux in fixed point, and the direction and bounce
// count of one representative photon, chosen in proportion to flux. None of these depends on the order in which photons
// arrive.
#include "light/tables.glsl"

layout(r32ui) uniform uimageBuffer photonCells;

// On llvmpipe a texture fetch is much quicker than an image load. A GPU would only lose a texture unit by it.
#if FOR_SOFTWARE
uniform usamplerBuffer photonTable;
#define photonWord(index) texelFetch(photonTable, index).x
#else
#define photonWord(index) imageLoad(photonCells, index).x
#endif

const uint MOST_PROBES = 16u;
// The mean area of a plane's cross-section through the unit cube, for a random plane through a random point in the
// cube.
const float CELL_AREA = 0.94116;

// The fraction of a light's caustic that photons carry; camera paths carry the rest. `pdf` is the density of sampling
// the light from the caster next to it on the path. Photons and camera paths both know that value, so their weights sum
// to 1 and no light is counted twice. A bulb looks large from its lampshade, and yet camera paths rarely find
// that shade, so the density is scaled to what it would be from farther away than the light's `distance`.
float photonShare(float pdf, bool isDelta, float distance) {
    pdf *= square(clamp(frame.bulbDistance / (distance + 1e-30), 1.0, 1e4));
    return isDelta ? 1.0 : smoothstep(SHARP_LIGHT_PDF, 3.0 * SHARP_LIGHT_PDF, pdf);
}

float photonShare(LightSample light, vec3 caster) {
    return photonShare(light.pdf, light.isDelta, light.isDistant ? FAR : distance(light.end, caster));
}

struct Cell {
    uint key;
    uint slot;
    float side;
};

// Cells double in size from one level to the next, so that they cover about as many pixels at any distance.
float cellLevelAt(vec3 position) {
    float depth =
        frame.view == VIEW_ORTHOGRAPHIC ? 1.0 : max(distance(position, frame.eye) / frame.focusDistance, 0.25);
    return floor(log2(depth) + frame.levelShift);
}
float cellSideOf(float level) {
    return frame.cellSide * exp2(level - frame.levelShift + 0.5);
}

// On a surface, `normal` gives the two sides separate cells. In a medium, pass a zero normal: cells are then larger,
// but remain small compared with the mean free path `freePath`.
Cell cellAt(vec3 position, vec3 normal, float freePath) {
    vec3 offset = position - frame.eye;
    float level = cellLevelAt(position);
    float side = cellSideOf(level);
    if (normal == vec3(0.0)) side = min(4.0 * side, 0.25 * freePath * frame.cellShrinking);

    uvec3 place = uvec3(ivec3(floor(vec4(offset / side, 1.0) * mat3x4(frame.gridX, frame.gridY, frame.gridZ))));
    uint kind = 4u * uint(int(level)) + (normal == vec3(0.0) ? 2u : uint(dot(normal, frame.gridZ.xyz) > 0.0));
    uint key = hash(hash(hash(kind, place.x), place.y), place.z);
    return Cell(key | 1u, uint(unitFloat(hash(key, place.x)) * float(2u * frame.photons - MOST_PROBES)), side);
}

// Packs a unit vector into 16 bits with the octahedral mapping.
uint packDirection(vec3 w) {
    vec2 p = w.xy / sumOf(abs(w));
    return packSnorm4x8(vec4(w.z >= 0.0 ? p : (1.0 - abs(p.yx)) * vec2(signOf(p.x), signOf(p.y)), 0.0, 0.0));
}
vec3 unpackDirection(uint bits) {
    vec2 p = unpackSnorm4x8(bits).xy;
    float z = 1.0 - abs(p.x) - abs(p.y);
    return normalize(vec3(z >= 0.0 ? p : (1.0 - abs(p.yx)) * vec2(signOf(p.x), signOf(p.y)), z));
}

struct Photons {
    vec3 flux;
    vec3 direction;  // Points back to where the photons came from.
    uint bounces;
};

const Photons NO_PHOTONS = Photons(vec3(0.0), vec3(0.0, 0.0, 1.0), 0u);

void deposit(Cell cell, Photons photon, uint noise) {
    uvec3 amount = uvec3(min(photon.flux / frame.photonUnit, 1e8) + unitFloat(noise));
    if (amount == uvec3(0u) || !isFinite(photon.flux)) return;
    int word = int(cell.slot * PHOTON_CELL_WORDS);
    for (uint probes = 0u;; word += int(PHOTON_CELL_WORDS)) {
        uint found = imageAtomicCompSwap(photonCells, word, 0u, cell.key);
        if (found == 0u || found == cell.key) break;
        if (++probes == MOST_PROBES) return;
    }
    for (int c = 0; c < 3; ++c) imageAtomicAdd(photonCells, word + 1 + c, amount[c]);
    // Weighted reservoir sampling: each photon gets the key weight / -log(u), and the largest key wins, which selects a
    // photon in proportion to its weight (Efraimidis and Spirakis 2006).
    float speed = sumOf(vec3(amount)) / -log(unitFloat(hash(noise)) + 0.25 * ULP);
    uint rank = uint(clamp(100.0 * (log2(speed) + 5.0), 0.0, 4095.0));
    imageAtomicMax(photonCells, word + 4, rank << 20 | packDirection(photon.direction) << 4 | min(photon.bounces, 15u));
}

Photons photonsIn(Cell cell) {
    int word = int(cell.slot * PHOTON_CELL_WORDS);
    for (uint probes = 0u;; word += int(PHOTON_CELL_WORDS)) {
        uint found = photonWord(word);
        if (found == cell.key) break;
        if (found == 0u || ++probes == MOST_PROBES) return NO_PHOTONS;
    }
    vec3 amount = vec3(photonWord(word + 1), photonWord(word + 2), photonWord(word + 3));
    uint drawn = photonWord(word + 4);
    return Photons(amount * frame.photonUnit, unpackDirection(drawn >> 4), drawn & 15u);
}
