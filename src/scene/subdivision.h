#pragma once

#include <optional>

#include "scene/model.h"

// Subdivision surfaces, through OpenSubdiv.
namespace lucida {

// The polygons that control a surface.
struct Cage {
    static constexpr uint hole = std::numeric_limits<uint>::max();

    // An edge, or a corner if both points are the same.
    struct Crease {
        uvec2 points;
        float sharpness = 0;
    };

    Mesh vertices;             // without triangles
    std::vector<uint> points;  // for each vertex, a number that it shares with its copies along seams
    // For each polygon:
    std::vector<uint> cornerCounts;
    std::vector<uint> materials;  // or `hole`, for one that shapes the surface and is not shown
    std::vector<uint> parts;      // may be empty

    std::vector<uint> corners;  // the vertices of one polygon after another
    std::vector<Crease> creases;
    bool isLoop = false;          // Loop's scheme for triangles, in place of Catmull and Clark's
    bool hasSharpCorners = true;  // where a boundary turns within one polygon
    int linearUvs = 2;            // OpenSubdiv's FVarLinearInterpolation
};

// How often to subdivide each of the model's meshes that is to be. Without `wanted`, those are the ones that have a
// cage, and they get enough to look smooth. Throws if the result would pass the limit on triangles.
std::map<const Mesh*, int> planSubdivision(const Model& model, std::optional<int> wanted);
Mesh subdivided(const Mesh& mesh, int levels);

}  // namespace lucida
