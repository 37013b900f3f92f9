#pragma once

#include "scene/scene.h"

namespace lucida {

// The world is rendered about this point, near the camera, so that floats do for all that is laid out.
Point originOf(const Camera& camera);

// One surface as rays meet it, relative to the origin. Quads and boxes have become triangles, and models their meshes.
struct Placement {
    enum class Kind { Triangle, Mesh, Sphere, Plane };

    Kind kind = Kind::Triangle;
    uint material = 0;               // in Layout::materials
    bool usesMeshMaterials = false;  // each triangle adds its own index to `material`
    // Of the mesh; of the unit sphere; or of the plane z = 0, whose front is +Z and whose axes stay orthonormal.
    mat4 worldFromObject{1};
    std::shared_ptr<const Mesh> mesh;
    Triple vertices{};
    std::optional<ColorTriple> colors;
    std::optional<uint> light;  // in Layout::lights, if this is the bulb of one
    uint owner = 0;             // its place among the scene's objects, which are followed by the scene's lights
    uint part = Model::noPart;
    bool catchesShadows = false;
    std::optional<uint> details;             // in Layout::dressings
    std::optional<std::array<vec2, 3>> uvs;  // of a triangle

    Bounds bounds() const;  // empty for a plane
    bool operator==(const Placement&) const = default;
};

// What a placement has only if it takes maps or labels, or is a catcher with settings.
struct ObjectDetails {
    mat4 frameFromPlacement{1};  // into its object's frame
    float radius = 1;            // about the frame's Y
    uint firstLabel = 0;
    uint labelCount = 0;
    Catcher catcher;
};

struct PlacedLabel {
    Label label;
    uint ink = 0;               // a material whose colour texture is the image
    std::optional<uint> stock;  // the label's own material
};

// A scene with its names resolved, its transforms applied and its hidden and degenerate shapes left out.
struct Layout {
    Point origin;
    std::vector<Placement> placements;
    std::vector<Material> materials;
    std::vector<Light> lights;  // the scene's and its models'
    std::vector<ObjectDetails> objectDetails;
    std::vector<PlacedLabel> labels;

    Extent bounds() const;                // of the finite geometry, to the vertex where that is affordable
    std::uint64_t meshTriangles() const;  // counting each instance
};

Layout layOut(const Scene& scene);

// Its bounds, exact also if the camera is nowhere near. `layout` is the scene's.
Extent boundsOf(const Scene& scene, const Layout& layout);
inline Extent boundsOf(const Scene& scene) {
    return boundsOf(scene, layOut(scene));
}

}  // namespace lucida
