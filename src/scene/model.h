#pragma once

#include <functional>
#include <string>

#include "scene/camera.h"
#include "scene/light.h"
#include "scene/mesh.h"

namespace lucida {

// The contents of a model file, in a form that is the same for all file formats.
struct Model {
    static constexpr uint noPart = std::numeric_limits<uint>::max();

    // A node of the file's hierarchy. Parts are listed in depth-first order, so each is followed by its descendants.
    struct Part {
        std::string name;
        uint parent = noPart;
        glm::dvec3 origin{0};  // the pivot for rotating and scaling the part, in model space
        // These two are set by finishParts.
        std::string key;  // identifies the part: its name, or a path if that name is not unique
        uint end = 0;     // the index just past its last descendant
    };

    // One instance of a mesh in the model.
    struct Piece {
        std::shared_ptr<const Mesh> mesh;
        glm::dmat4 modelFromMesh{1};
        uint part = noPart;
    };
    struct NamedMaterial {
        std::string name;  // unique within the model
        Material material;
    };

    // A camera that is stored in the file.
    struct View {
        Camera camera;
        float aspect = 0;  // the aspect ratio that the camera was set up for; 0 if it has none

        Camera in(const glm::dmat4& worldFromModel, float filmAspect) const {
            return showingFilm(camera, aspect, filmAspect).transformed(worldFromModel);
        }
    };
    // The light that surrounds the model in its file.
    struct Dome {
        Color color{1};
        float emission = 1;
        float rotation = 0;                          // as a sky's
        std::shared_ptr<const std::string> picture;  // the bytes of an image file, if `color` tints one
    };
    struct Animation {
        std::string name;
        float seconds = 0;
    };

    std::vector<Piece> pieces;
    std::vector<Part> parts;
    std::vector<NamedMaterial> materials;
    std::map<std::string, uint> formerNames;  // of materials, which scenes of earlier releases may use
    std::optional<Dome> dome;
    // Of a mesh from arrays that has lost triangles with no area. They may get one when its vertices are moved.
    std::vector<uvec3> givenTriangles;
    bool isImported = false;  // by a helper program
    std::vector<View> cameras;
    std::vector<Light> lights;
    std::vector<uint> partsOfLights;    // for each light, the part that it belongs to; may be empty
    std::vector<std::string> variants;  // names of the other sets of materials that the file offers
    std::vector<Animation> animations;
    // Returns the model posed at a time in one of its animations. It is set only if there are animations. Meshes that
    // have not deformed since the previous pose are shared with that pose.
    std::function<Model(size_t animation, float seconds)> posed;
};

}  // namespace lucida
