// Tests a ray against the eight children of a compressed wide BVH node (Ylitie, Karras and Laine 2017).
#include "geometry/shapes.glsl"

// A set of nodes or primitives that are still to be tested, as a base index and a bit mask. For primitives, bit i
// stands for index first + i. For nodes, the top byte marks the children that the ray hit, with the nearest in the
// highest bit, and the low byte is the parent's mask of which children are inner nodes.
struct Group {
    uint first;
    uint bits;
};

const Group NO_GROUP = Group(0u, 0u);
const uint NODE_BITS = 0xff000000u;

bool hasNodes(Group nodes) {
    return (nodes.bits & NODE_BITS) != 0u;
}
Group rootGroup(uint root) {
    return Group(root, 0x80000000u);
}

// Children are assigned to slots by their direction from the node's centre, so XORing a slot with the ray's octant
// gives an approximate order along the ray.
uint octantOf(PreparedRay ray) {
    uvec3 isNegative = floatBitsToUint(ray.inverse) >> 31;
    return 7u - (4u * isNegative.x + 2u * isNegative.y + isNegative.z);
}

uint takeNearestNode(inout Group nodes, uint octant) {
    uint bit = uint(findMSB(nodes.bits | 0x01000000u));
    nodes.bits ^= 1u << bit;
    uint slot = (bit - 24u) ^ octant;
    return nodes.first + uint(bitCount(nodes.bits & ((1u << slot) - 1u)));
}

// A GPU converts a byte of a word to a float in one instruction, but NVIDIA's compiler does not see one in a shift and
// a mask.
uvec4 bytesOf(uint word) {
    return uvec4(bitfieldExtract(word, 0, 8), bitfieldExtract(word, 8, 8), bitfieldExtract(word, 16, 8),
                 bitfieldExtract(word, 24, 8));
}
vec4 gridOf(uint word) {
    return vec4(ivec4(bytesOf(word)));
}

// Along each axis, the ray crosses plane i of the node's quantisation grid at the distance start + i * stride.
struct Slabs {
    vec3 stride;
    vec3 nearStart;
    vec3 farStart;
};

// Returns the distances as float bits. Comparing them as integers orders positive floats correctly, and avoids the NaN
// handling of floating-point min and max.
ivec4 crossings(uint word, float stride, float start) {
    return floatBitsToInt(fma(gridOf(word), vec4(stride), vec4(start)));
}

// The Group bits of those among four children that are `met`.
uint bitsOf(bvec4 met, uint meta, uint octant) {
    uint isInner = ((meta & (meta << 1)) >> 4) & 0x01010101u;
    uvec4 bits = bytesOf((meta >> 5) & 0x07070707u) << bytesOf((meta ^ (isInner * octant)) & 0x1f1f1f1fu);
    return (met.x ? bits.x : 0u) | (met.y ? bits.y : 0u) | (met.z ? bits.z : 0u) | (met.w ? bits.w : 0u);
}

// Tests four of the children, and returns the Group bits of those that the ray hits.
uint testFour(Slabs s, uvec3 near, uvec3 far, uint meta, uint octant, float reach) {
    ivec4 enter = max(max(crossings(near.x, s.stride.x, s.nearStart.x), crossings(near.y, s.stride.y, s.nearStart.y)),
                      max(crossings(near.z, s.stride.z, s.nearStart.z), 0));
    ivec4 leave = min(min(crossings(far.x, s.stride.x, s.farStart.x), crossings(far.y, s.stride.y, s.farStart.y)),
                      min(crossings(far.z, s.stride.z, s.farStart.z), floatBitsToInt(reach)));
    return bitsOf(lessThanEqual(enter, leave), meta, octant);
}

void testNode(BvhNode node, PreparedRay ray, uint octant, float reach, out Group nodes, out Group primitives) {
    vec3 cell = uintBitsToFloat(bytesOf(node.exponentsAndInnerMask).xyz << 23);
    vec3 offset = node.origin - ray.origin;
    // The margin exceeds the rounding error here and in the triangle test, so no hit is lost at the edge of a box.
    vec3 margin = 4.0 * ULP * maxOf(abs(offset) + 255.0 * cell) * abs(ray.inverse);
    Slabs slabs = Slabs(cell * ray.inverse, offset * ray.inverse - margin, offset * ray.inverse + margin);

    uvec4 x = ray.inverse.x < 0.0 ? uvec4(node.highX, node.lowX) : uvec4(node.lowX, node.highX);
    uvec4 y = ray.inverse.y < 0.0 ? uvec4(node.highY, node.lowY) : uvec4(node.lowY, node.highY);
    uvec4 z = ray.inverse.z < 0.0 ? uvec4(node.highZ, node.lowZ) : uvec4(node.lowZ, node.highZ);
    uint bits = testFour(slabs, uvec3(x[0], y[0], z[0]), uvec3(x[2], y[2], z[2]), node.meta[0], octant, reach) |
                testFour(slabs, uvec3(x[1], y[1], z[1]), uvec3(x[3], y[3], z[3]), node.meta[1], octant, reach);
    nodes = Group(node.firstChild, (bits & NODE_BITS) | (node.exponentsAndInnerMask >> 24));
    primitives = Group(node.firstPrimitive, bits & ~NODE_BITS);
}

// Finds the children that overlap a box, in the order of octant 0.
void testNode(BvhNode node, vec3 low, vec3 high, out Group nodes, out Group primitives) {
    vec3 cell = uintBitsToFloat(bytesOf(node.exponentsAndInnerMask).xyz << 23);
    low = (low - node.origin) / cell;
    high = (high - node.origin) / cell;
    uint bits = 0u;
    for (int i = 0; i < 2; ++i) {
        vec4 gap = max(max(gridOf(node.lowX[i]) - high.x, low.x - gridOf(node.highX[i])),
                       max(gridOf(node.lowY[i]) - high.y, low.y - gridOf(node.highY[i])));
        gap = max(gap, max(gridOf(node.lowZ[i]) - high.z, low.z - gridOf(node.highZ[i])));
        bits |= bitsOf(lessThanEqual(gap, vec4(0.0)), node.meta[i], 0u);
    }
    nodes = Group(node.firstChild, (bits & NODE_BITS) | (node.exponentsAndInnerMask >> 24));
    primitives = Group(node.firstPrimitive, bits & ~NODE_BITS);
}
