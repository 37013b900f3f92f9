// The solids and media that a ray is inside (after Schmidt and Budge 2002). An interior lists up to four, the one that
// was entered last first. An entry is a material's index from 1, under that material's rank; 0 is none.
// The solid of the highest rank owns the space. A surface across which the owner stays the same is not seen.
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

// What the owner is made of, and the media that were entered inside it.
Medium mediumOf(uvec4 interior) {
    Medium sum = VACUUM;
    uint owner = ownerOf(interior);
    for (int i = 0; i < INTERIOR_DEPTH && interior[i] != 0u; ++i) {
        Material m = materialOf(interior[i]);
        bool isOwner = interior[i] == owner;
        if (isOwner || rankOf(interior[i]) == 0u)
            sum = mixed(sum, Medium(m.extinction, m.extinction * m.scatterAlbedo, m.scatterAnisotropy));
        if (isOwner) break;
    }
    return sum;
}

// Glass that never ends was no closed solid, and tints nothing. Fog may fill half of all space.
vec3 transmittanceInside(uvec4 interior, float distance) {
    bool isOpen = distance >= FAR && rankOf(interior.x) > 0u;
    return isOpen ? vec3(1.0) : transmittanceOver(mediumOf(interior), distance);
}

// A surface, as a ray from inside `before` meets it.
struct Crossing {
    uvec4 before;
    uvec4 after;
    uint neighbour;  // the owner on the side where the surface's own solid is not
    bool isUnseen;
};

// Meeting a solid from behind shows that the ray was inside it.
Crossing crossingAt(uvec4 interior, Surface s) {
    if (!HAS_INTERIORS || (s.material.flags & MATERIAL_SOLID) == 0u) return Crossing(interior, interior, 0u, false);
    uint entry = entryOf(s);
    bool nests = HAS(FEATURE_NESTING) && scene.nests != 0u;
    if (!nests && !s.isFront) interior = uvec4(0u);
    if (!s.isFront && all(notEqual(interior, uvec4(entry)))) interior = entered(interior, entry);
    uvec4 after = s.isFront ? entered(nests ? interior : uvec4(0u), entry) : left(interior, entry);
    if (!nests) return Crossing(interior, after, 0u, false);
    uint neighbour = ownerOf(s.isFront ? interior : after);
    bool isMatched = (s.material.flags & MATERIAL_UNSEEN) != 0u && neighbour == 0u;
    return Crossing(interior, after, neighbour, isMatched || ownerOf(interior) == ownerOf(after));
}

Bsdf bsdfAt(Surface s, vec3 view) {
    vec3 wo = view * s.shading;
    return makeBsdf(s.material, vec3(wo.xy, max(wo.z, 1e-6)), s.isFront, s.coatNormal * s.shading);
}
