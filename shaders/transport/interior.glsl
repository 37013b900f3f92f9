// Tracks the solids and media that a ray is inside, for nested dielectrics (after Schmidt and Budge 2002).
//
// An interior is a stack of up to four entries in a uvec4, with the most recently entered first. An entry holds a
// material's rank (its priority) in the top byte, and the material's index plus 1 below that; 0 is an empty entry.
// Media have rank 0. Where solids overlap, the one with the highest rank is the owner, and fills the space. A surface
// with the same owner on both sides is a null surface, which rays pass straight through.
#include "bsdf/bsdf.glsl"
#include "bsdf/medium.glsl"
#include "geometry/query.glsl"
#include "geometry/surface.glsl"

const bool HAS_INTERIORS = HAS(FEATURE_NESTING) || HAS(FEATURE_ABSORPTION);
const int INTERIOR_DEPTH = HAS(FEATURE_NESTING) ? 4 : 1;

uint entryOf(Surface s) {
    return (s.material.flags >> MATERIAL_RANK_SHIFT << MATERIAL_RANK_SHIFT) + s.materialIndex + 1u;
}
uint rankOf(uint entry) {
    return entry >> MATERIAL_RANK_SHIFT;
}
Material materialOf(uint entry) {
    return materialAt(max(entry % (1u << MATERIAL_RANK_SHIFT), 1u) - 1u);
}

uvec4 entered(uvec4 interior, uint entry) {
    return uvec4(entry, interior.xyz);
}
uvec4 left(uvec4 i, uint entry) {
    return i.x == entry   ? uvec4(i.yzw, 0u)
           : i.y == entry ? uvec4(i.xzw, 0u)
           : i.z == entry ? uvec4(i.xyw, 0u)
                          : uvec4(i.xyz, 0u);
}

uint ownerOf(uvec4 interior) {
    uint owner = 0u;
    for (int i = 0; i < INTERIOR_DEPTH; ++i) owner = rankOf(interior[i]) > rankOf(owner) ? interior[i] : owner;
    return owner;
}

// The medium that fills the space: the owner's own, combined with any media that were entered after the owner.
Medium mediumOf(uvec4 interior) {
    Medium sum = VACUUM;
    uint owner = ownerOf(interior);
    // NVIDIA's compiler runs this loop once too often if its condition indexes the vector.
    for (int i = 0; i < INTERIOR_DEPTH; ++i) {
        uint entry = interior.x;
        interior = uvec4(interior.yzw, 0u);
        if (entry == 0u) break;
        Material m = materialOf(entry);
        bool isOwner = entry == owner;
        if (isOwner || rankOf(entry) == 0u)
            sum = mixed(sum, Medium(m.extinction, m.extinction * m.scatterAlbedo, m.scatterAnisotropy));
        if (isOwner) break;
    }
    return sum;
}

// A walk whose steps are as small as the rounding errors around `point` leaks through surfaces and is lost. Such a
// medium is thinned until they are well above that, which keeps its colour and blurs nothing that a float could show.
Medium resolvable(Medium m, vec3 point) {
    if (!scatters(m)) return m;
    float shortestStep = 16.0 * (SAME_PLACE * maxOf(abs(point)) + 2.0 * ULP * maxOf(abs(frame.eye)));
    vec3 excess = max(m.extinction * shortestStep, 1.0);
    return Medium(m.extinction / excess, m.scattering / excess, m.anisotropy);
}

// If a ray escapes to infinity from inside a solid, the solid was not closed, so its absorption is ignored. A medium
// does attenuate such a ray, because fog may fill a whole half-space.
vec3 transmittanceInside(uvec4 interior, vec3 from, float distance) {
    bool isOpen = distance >= FAR && rankOf(interior.x) > 0u;
    return isOpen ? vec3(1.0) : transmittanceOver(resolvable(mediumOf(interior), from), distance);
}

// Describes what crossing a surface does to a ray's interior.
struct Crossing {
    uvec4 before;
    uvec4 after;
    uint neighbour;      // The owner of the space just outside this surface's solid; 0 if there is none.
    bool isNullSurface;  // This is a null surface.
};

// Hitting the back of a solid proves that the ray was inside it, so the solid is added to `before` if it is missing.
Crossing crossingAt(uvec4 interior, Surface s) {
    if (!HAS_INTERIORS || (s.material.flags & MATERIAL_SOLID) == 0u) return Crossing(interior, interior, 0u, false);
    uint entry = entryOf(s);
    bool nests = HAS(FEATURE_NESTING) && scene.nests != 0u;
    if (!nests && !s.isFront) interior = uvec4(0u);
    if (!s.isFront && all(notEqual(interior, uvec4(entry)))) interior = entered(interior, entry);
    uvec4 after = s.isFront ? entered(nests ? interior : uvec4(0u), entry) : left(interior, entry);
    if (!nests) return Crossing(interior, after, 0u, false);
    uint neighbour = ownerOf(s.isFront ? interior : after);
    bool isMatched = (s.material.flags & MATERIAL_NULL_SURFACE) != 0u && neighbour == 0u;
    return Crossing(interior, after, neighbour, isMatched || ownerOf(interior) == ownerOf(after));
}

Bsdf bsdfAt(Surface s, vec3 view) {
    vec3 wo = view * s.shading;
    return makeBsdf(s.material, vec3(wo.xy, max(wo.z, 1e-6)), s.isFront, s.coatNormal * s.shading);
}
