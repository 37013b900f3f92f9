#pragma once

#include "scene/scene.h"

namespace lucida {

// Returns the origin for camera-relative rendering. The scene stores positions as doubles. The layout stores them as
// floats relative to this point, which is chosen near the camera so that what is in view stays precise.
Point originOf(const Camera& camera);

// One surface to be ray traced, positioned relative to Layout::origin. Each becomes an instance in the top-level BVH.
// Quads and boxes have been broken into triangles, and models into their meshes.
struct Placement {
    enum class Kind { Triangle, Mesh, Sphere, Plane };

    Kind kind = Kind::Triangle;
    uint material = 0;               // index into Layout::materials
    bool usesMeshMaterials = false;  // if set, each triangle adds its own material index to `material`
    // Transforms the mesh, the unit sphere, or the plane z = 0. A plane's front faces +Z, and its transform is always
    // orthonormal. A triangle has the identity here, because its `vertices` are already transformed.
    mat4 worldFromObject{1};
    std::shared_ptr<const Mesh> mesh;
    Triple vertices{};
    std::optional<ColorTriple> colors;
    std::optional<uint> light;  // index into Layout::lights, if this is the sphere of a light with a radius
    uint owner = 0;             // index into the scene's objects, counting on into the scene's lights
    uint part = Model::noPart;
    bool catchesShadows = false;
    std::optional<uint> details;             // index into Layout::objectDetails
    std::optional<std::array<vec2, 3>> uvs;  // only for Kind::Triangle

    Bounds bounds() const;  // empty for a plane
    bool operator==(const Placement&) const = default;
};

// Extra data that a placement has only if its material has maps, its object has labels or shadow catcher settings, or
// some light leaves it out.
struct ObjectDetails {
    mat4 frameFromPlacement{1};  // into the object's frame, in which maps and labels are projected
    float radius = 1;            // for cylindrical projection about the frame's Y axis
    uint firstLabel = 0;
    uint labelCount = 0;
    Catcher catcher;
    uint unlitBy = 0;  // a bit for each linked light that leaves it dark
};

// A label (a decal) with its materials resolved to indices into Layout::materials.
struct PlacedLabel {
    Label label;
    uint imageMaterial = 0;           // a material that only carries the label's image, as its colour texture
    std::optional<uint> ownMaterial;  // the material that replaces the object's under the label, if any
    uvec2 parts{0, Model::noPart};    // the first and the last that it is printed on
};

// A light with what it refers to resolved.
struct PlacedLight : Light {
    std::optional<uint> imageMaterial;  // as a label's
    std::optional<uint> link;           // its bit in ObjectDetails::unlitBy
};

// A scene flattened for rendering: material names are resolved to indices, transforms are applied, and hidden and
// degenerate shapes are left out. This is the input of the code in src/pack.
struct Layout {
    Point origin;
    std::vector<Placement> placements;
    std::vector<Material> materials;
    NameList materialNames;  // one for each of those; they need not differ
    NameList lightGroups;
    std::vector<PlacedLight> lights;  // the scene's own lights and those in its models
    std::vector<ObjectDetails> objectDetails;
    std::vector<PlacedLabel> labels;

    // The world-space bounds of the finite geometry, without the spheres of lights. They are computed from the
    // vertices, or from each mesh's transformed box if the scene has very many triangles.
    Extent bounds() const;
    std::uint64_t meshTriangles() const;  // a mesh counts once for each of its instances
};

Layout layOut(const Scene& scene);

// Returns the scene's bounds. `layout` must be the scene's layout. If the geometry is far from that layout's origin,
// where floats are coarse, the scene is laid out again about its own centre to get precise bounds.
Extent boundsOf(const Scene& scene, const Layout& layout);
inline Extent boundsOf(const Scene& scene) {
    return boundsOf(scene, layOut(scene));
}

}  // namespace lucida
