#include "scene/layout.h"

#include <glm/gtc/matrix_transform.hpp>

#include <utility>

#include "core/error.h"
#include "core/input_limits.h"
#include "scene/daylight.h"
#include "scene/light_groups.h"
#include "scene/light_links.h"
#include "scene/maps.h"
#include "scene/parts.h"

namespace lucida {
namespace {

using Kind = Placement::Kind;

// Rays are taken into an instance's space by the inverse transform, so a transform that flattens its object is given a
// tiny thickness to make it invertible. Returns nothing if it collapses the object to a line or a point.
std::optional<mat4> invertible(mat4 transform) {
    const glm::dmat3 m(transform);
    const glm::dmat3 cofactors(glm::cross(m[1], m[2]), glm::cross(m[2], m[0]), glm::cross(m[0], m[1]));
    const auto norm = [](const glm::dmat3& a) { return glm::length(a[0]) + glm::length(a[1]) + glm::length(a[2]); };
    if (!(norm(cofactors) > 1e-30)) return std::nullopt;
    constexpr double thinnest = 1e-6;
    if (std::abs(glm::determinant(m)) < 0.1 * thinnest * norm(m) * norm(cofactors)) {
        for (int i = 0; i < 3; ++i) transform[i] += vec4(cofactors[i] * (thinnest * norm(m) / norm(cofactors)), 0);
    }
    return transform;
}

Point originNear(const Point& place) {
    constexpr double step = 1024;  // snapping to a grid keeps the origin fixed during small camera moves
    return glm::length(place.exact()) < Point::nearby ? glm::dvec3(0) : step * glm::round(place.exact() / step);
}

// Throws if the scene would exceed the limit on instances. It only counts, so that it can run before any are allocated.
void checkInstances(const Scene& scene) {
    std::uint64_t count = 0;
    for (size_t i = 0; i < scene.objects.size(); ++i) {
        const Object& object = scene.objects[i];
        if (object.hidden) continue;
        count += object.model                  ? object.model->pieces.size() + object.model->lights.size()
                 : object.shape == Shape::Box  ? 12
                 : object.shape == Shape::Quad ? 2
                                               : 1;
        if (count > limits::instances)
            throw Error("objects.{}: with {} there are more than the limit of {} instances", i,
                        object.model ? object.file : "it", limits::instances);
    }
}

class LayoutBuilder {
public:
    LayoutBuilder(const Scene& scene, const Point& origin) : scene_(scene), layout_{origin} {
        checkInstances(scene);
        layout_.lightGroups = lightGroupsOf(scene);
        for (const auto& [name, material] : scene.materials) named_[{name, true}] = add(material, name);
        for (const Object& object : scene.objects) {
            object_ = &object;
            if (!object.hidden) within(fmt::format("objects.{}", owner_), [&] { addObject(object); });
            ++owner_;
        }
        object_ = nullptr;
        uint links = 0;
        for (const Light& light : scene.lights) {
            const std::optional<uint> link = isLinked(light) ? std::optional(links++) : std::nullopt;
            if (!light.hidden) addLight(light.transformed(fromWorld()), link);
            ++owner_;
        }
        if (scene.sky.sun) addLight(sunlightOf(scene.sky));
    }

    Layout take() { return std::move(layout_); }

private:
    glm::dmat4 fromWorld() const { return glm::translate(glm::dmat4(1), -layout_.origin.exact()); }

    uint add(const Material& material, const std::string& name = "default", bool hasUvs = true) {
        layout_.materialNames.push_back(name);
        layout_.materials.push_back(withMapsAsTextures(material, hasUvs));
        return static_cast<uint>(layout_.materials.size() - 1);
    }

    void add(Placement placement) {
        const Bounds bounds = placement.bounds();
        const vec3 reach = glm::max(glm::abs(bounds.min), glm::abs(bounds.max));
        if (placement.kind != Kind::Plane && !glm::all(glm::lessThanEqual(reach, vec3(4 * limits::coordinate)))) {
            throw Error("it reaches further than {:g} units from the origin", limits::coordinate);
        }
        placement.owner = owner_;
        placement.catchesShadows = object_ != nullptr && object_->shadowCatcher;
        if (object_ != nullptr && !placement.light) addDetails(placement);
        layout_.placements.push_back(std::move(placement));
    }

    void addDetails(Placement& placement) {
        const auto hasMaps = [](const auto& entry) { return !entry.second.maps.empty(); };
        const bool isMapped = placement.usesMeshMaterials ? std::ranges::any_of(object_->overrides, hasMaps)
                                                          : !layout_.materials[placement.material].maps.empty();
        const uint unlitBy = unlit_.empty() ? 0 : unlit_[placement.part == Model::noPart ? 0 : 1 + placement.part];
        if (!isMapped && object_->labels.empty() && !object_->catcher && unlitBy == 0) return;
        const glm::dmat4 frameFromWorld =
            glm::inverse(glm::dmat4(invertible(fromWorld() * object_->worldFromFrame()).value_or(mat4(1))));
        Placement inFrame = placement;
        inFrame.worldFromObject = frameFromWorld * glm::dmat4(placement.worldFromObject);
        for (vec3& vertex : inFrame.vertices) vertex = transformPoint(inFrame.worldFromObject, vertex);
        const Bounds bounds = placement.kind == Kind::Plane ? Bounds{vec3(-1), vec3(1)} : inFrame.bounds();
        const vec3 reach = glm::max(glm::abs(bounds.min), glm::abs(bounds.max));
        placement.details = static_cast<uint>(layout_.objectDetails.size());
        layout_.objectDetails.push_back({inFrame.worldFromObject, std::max(reach.x, reach.z), firstLabel_,
                                         static_cast<uint>(object_->labels.size()),
                                         object_->catcher.value_or(Catcher()), unlitBy});
    }

    // Returns the index of one of the scene's named materials. A map's default projection depends on whether the
    // surface has UVs, so a material with maps may be added once for each case.
    uint namedMaterial(const std::string& name, bool hasUvs) {
        const Material& material = scene_.materials.at(name);
        const auto [entry, isNew] = named_.try_emplace({name, hasUvs || material.maps.empty()});
        if (isNew) entry->second = add(material, name, hasUvs);
        return entry->second;
    }

    // Returns the index of a shape's material, or of a fallback if it names none. A shadow catcher with settings falls
    // back to mid grey, because a bright floor would dominate the reflections in a metal object above it.
    uint shapeMaterial(const Object& object) {
        if (!object.material.empty()) return namedMaterial(object.material, object.shape == Shape::Quad);
        const bool isDim = object.shadowCatcher && object.catcher;
        std::optional<uint>& fallback = fallbacks_[isDim ? 2 : object.colors ? 1 : 0];
        if (!fallback)
            fallback = add(isDim ? Material{.color = Color(0.18F)} : fallbackMaterial(object.colors.has_value()));
        return *fallback;
    }

    // Adds the model's materials as a consecutive range, unless they are there already, and returns the first index.
    // All objects that use the same model without overrides share one range.
    uint modelMaterials(const Object& object, bool hasUvs) {
        const auto first = static_cast<uint>(layout_.materials.size());
        const uint known = object.overrides.empty() ? shared_.try_emplace(object.model.get(), first).first->second
                                                    : overridden_.try_emplace(hasUvs, first).first->second;
        if (known != first) return known;
        for (const auto& [name, material] : object.model->materials) {
            const auto changed = object.overrides.find(name);
            add(changed == object.overrides.end() ? material : changed->second, name, hasUvs);
        }
        return first;
    }

    void addLabels(const Object& object) {
        firstLabel_ = static_cast<uint>(layout_.labels.size());
        for (const Label& label : object.labels) {
            const Texture image{.image = label.image, .wrapU = Wrap::Clamp, .wrapV = Wrap::Clamp};
            layout_.labels.push_back({label, add(Material{.textures = {{Slot::Color, image}}})});
            if (!label.material.empty()) layout_.labels.back().ownMaterial = namedMaterial(label.material, false);
            if (label.part.empty() || !object.model) continue;
            const uint part = within("its label's part", [&] { return findPart(*object.model, label.part); });
            layout_.labels.back().parts = {part, object.model->parts[part].end - 1};
        }
    }

    void addObject(const Object& object) {
        const glm::dmat4 transform = fromWorld() * object.worldFromObject();
        overridden_.clear();
        if (hasLinks_) unlit_ = unlitMasksOf(scene_, object);
        addLabels(object);
        if (object.shape == Shape::Model) return addModel(object, transform);
        // A shape may have large coordinates of its own. To keep its floats precise, they are made relative to an
        // anchor near one of its points, and the anchor is moved into the transform in double precision.
        const Point own = object.shape == Shape::Box        ? object.box.min
                          : object.shape == Shape::Triangle ? object.vertices[0]
                                                            : object.point;
        const Point anchor = originNear(own);
        const Placement base{.material = shapeMaterial(object),
                             .worldFromObject = glm::translate(transform, anchor.exact()),
                             .colors = object.colors};
        const vec3 p = own - anchor;
        switch (object.shape) {
            case Shape::Sphere: return addSphere(base, p, object.radius);
            case Shape::Plane: return addPlane(base, p, object.normal);
            case Shape::Quad: return addQuad(base, {p, p + object.u, p + object.u + object.v, p + object.v});
            case Shape::Box: return addBox(base, object.box.from(anchor));
            default: return addTriangle(base, {p, object.vertices[1] - anchor, object.vertices[2] - anchor});
        }
    }

    void addModel(const Object& object, const glm::dmat4& transform) {
        const Model& model = *object.model;
        const std::vector<PartState> states = partStates(object);
        const auto stateOf = [&](uint part) { return part < states.size() ? states[part] : PartState(); };
        for (const auto& [mesh, modelFromMesh, part] : model.pieces) {
            const PartState state = stateOf(part);
            const auto where = invertible(transform * state.changedFromModel * modelFromMesh);
            if (!where || state.hidden || mesh->triangles.empty()) continue;
            const std::string& name = state.material != nullptr ? *state.material : object.material;
            const bool hasUvs = !mesh->uvs[0].empty();
            const uint material = name.empty() ? modelMaterials(object, hasUvs) : namedMaterial(name, hasUvs);
            add({.kind = Kind::Mesh,
                 .material = material,
                 .usesMeshMaterials = name.empty(),
                 .worldFromObject = *where,
                 .mesh = mesh,
                 .part = part});
        }
        for (size_t i = 0; i < model.lights.size(); ++i) {
            const PartState state = stateOf(model.partsOfLights.empty() ? Model::noPart : model.partsOfLights[i]);
            if (!state.hidden) addLight(model.lights[i].transformed(transform * state.changedFromModel));
        }
    }

    void addSphere(Placement sphere, vec3 center, float radius) {
        const auto placed = invertible(glm::scale(glm::translate(sphere.worldFromObject, center), vec3(radius)));
        if (!placed) return;
        sphere.kind = Kind::Sphere;
        sphere.worldFromObject = *placed;
        add(sphere);
    }

    void addPlane(Placement plane, vec3 point, vec3 normal) {
        const auto placed = invertible(plane.worldFromObject);
        const vec3 z = placed ? normalizeOrZero(glm::dvec3(normal) * glm::inverse(glm::dmat3(*placed))) : vec3(0);
        if (z == vec3(0)) return;
        const vec3 x = glm::normalize(glm::cross(std::abs(z.y) > 0.5F ? vec3(0, 0, -1) : vec3(0, 1, 0), z));
        plane.kind = Kind::Plane;
        plane.worldFromObject = {vec4(x, 0), vec4(glm::cross(z, x), 0), vec4(z, 0), *placed * vec4(point, 1)};
        add(plane);
    }

    void addBox(const Placement& base, const Bounds& corners) {
        const Bounds box{glm::min(corners.min, corners.max), glm::max(corners.min, corners.max)};
        constexpr std::array<std::array<int, 4>, 6> faces{
            {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}}};
        for (const auto& [a, b, c, d] : faces)
            addQuad(base, {box.corner(a), box.corner(b), box.corner(c), box.corner(d)});
    }

    void addQuad(Placement base, const std::array<vec3, 4>& corners) {
        base.uvs = {vec2(0, 1), vec2(1, 1), vec2(1, 0)};
        addTriangle(base, {corners[0], corners[1], corners[2]});
        base.uvs = {vec2(0, 1), vec2(1, 0), vec2(0, 0)};
        addTriangle(base, {corners[0], corners[2], corners[3]});
    }

    void addTriangle(Placement triangle, const Triple& vertices) {
        const mat4 transform = std::exchange(triangle.worldFromObject, mat4(1));
        auto& v = triangle.vertices;
        for (int i = 0; i < 3; ++i) v[i] = transformPoint(transform, vertices[i]);
        if (glm::determinant(glm::dmat3(transform)) < 0) {  // mirroring reverses the winding, so restore it
            std::swap(v[1], v[2]);
            if (triangle.colors) std::swap((*triangle.colors)[1], (*triangle.colors)[2]);
            if (triangle.uvs) std::swap((*triangle.uvs)[1], (*triangle.uvs)[2]);
        }
        if (areaVector(v[0], v[1], v[2]) != glm::dvec3(0)) add(triangle);
    }

    void addLight(const Light& source, std::optional<uint> link = std::nullopt) {
        PlacedLight light{source, std::nullopt, link};
        if (light.image) {
            const Wrap round = light.type == LightType::Area ? Wrap::Clamp : Wrap::Repeat;
            light.imageMaterial = add(
                Material{.textures = {{Slot::Color, {.image = light.image, .wrapU = round, .wrapV = Wrap::Clamp}}}});
        }
        // A spherical light that is too small for floats to resolve at its position becomes a point light.
        if (light.radius < 1e-5F * glm::length(vec3(light.position)) + 1e-7F || light.type == LightType::Sun ||
            light.type == LightType::Area)
            light.radius = 0;
        if (light.radius > 0) {
            const vec3 radiance = light.strength() / (pi * light.radius * light.radius);
            const uint material = add(Material{
                .color = Color(0), .emission = radiance, .hidesFromCamera = !light.visible, .group = light.group});
            addSphere({.material = material, .light = static_cast<uint>(layout_.lights.size())}, light.position,
                      light.radius);
        }
        layout_.lights.push_back(light);
    }

    const Scene& scene_;
    Layout layout_;
    uint owner_ = 0;  // Placement::owner of the object or light that is being added
    const Object* object_ = nullptr;
    uint firstLabel_ = 0;
    bool hasLinks_ = std::ranges::any_of(scene_.lights, isLinked);
    std::vector<uint> unlit_;  // of the current object, if there are links
    // These four remember where materials already are in layout_.materials.
    std::map<std::pair<std::string, bool>, uint> named_;  // keyed by name and by whether the surface has UVs
    std::map<bool, uint> overridden_;                     // for the current object, keyed by whether the mesh has UVs
    std::map<const Model*, uint> shared_;
    std::array<std::optional<uint>, 3> fallbacks_;
};

}  // namespace

// Uses whichever of the camera's position and target is closer to the world's origin. Either can be far from the
// subject: the position when the lens is long, and the target when it only serves to give a direction.
Point originOf(const Camera& camera) {
    return originNear(glm::length(camera.target.exact()) < glm::length(camera.position.exact()) ? camera.target
                                                                                                : camera.position);
}

Bounds Placement::bounds() const {
    Bounds result;
    if (kind == Kind::Mesh) return mesh->bounds.transformed(worldFromObject);
    if (kind == Kind::Triangle) {
        for (const vec3 vertex : vertices) result.grow(vertex);
    } else if (kind == Kind::Sphere) {
        const mat3 rows = glm::transpose(mat3(worldFromObject));
        const vec3 reach(glm::length(rows[0]), glm::length(rows[1]), glm::length(rows[2]));
        result = {vec3(worldFromObject[3]) - reach, vec3(worldFromObject[3]) + reach};
    }
    return result;
}

Extent Layout::bounds() const {
    const bool affordable = meshTriangles() <= 10'000'000;
    Bounds result;
    for (const Placement& placement : placements) {
        if (placement.light) continue;
        if (placement.kind != Kind::Mesh || !affordable) {
            result.grow(placement.bounds());
            continue;
        }
        for (size_t i = 0; i < placement.mesh->triangles.size(); ++i) {
            for (const vec3 corner : placement.mesh->corners(i))
                result.grow(transformPoint(placement.worldFromObject, corner));
        }
    }
    return Extent::of(result, origin);
}

std::uint64_t Layout::meshTriangles() const {
    std::uint64_t count = 0;
    for (const Placement& placement : placements) count += placement.mesh ? placement.mesh->triangles.size() : 0;
    return count;
}

Layout layOut(const Scene& scene) {
    return LayoutBuilder(scene, originOf(scene.camera)).take();
}

Extent boundsOf(const Scene& scene, const Layout& layout) {
    const Extent rough = layout.bounds();
    if (rough.empty() || glm::length(rough.center() - layout.origin) < Point::nearby) return rough;
    return LayoutBuilder(scene, originNear(rough.center())).take().bounds();
}

}  // namespace lucida
