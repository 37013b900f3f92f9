#include "pack/object_details.h"

namespace lucida {
namespace {

gpu::Label packLabel(const PlacedLabel& placed, std::span<const gpu::Material> materials) {
    const Label& label = placed.label;
    const mat3 axes = label.axes();
    const vec3 middle = vec3(label.position) * axes;
    const bool wraps = label.projection == LabelProjection::Cylindrical;
    return {.right = {axes[0], -middle.x},
            .up = {axes[1], -middle.y},
            .outward = {axes[2], wraps ? 0 : -middle.z},
            .size = label.size(),
            .depth = label.depth.value_or(label.width),
            .radius = wraps ? middle.z : 0,
            .map = materials[placed.imageMaterial].firstMap,
            .material = placed.ownMaterial.value_or(gpu::NONE),
            .parts = placed.parts};
}

}  // namespace

PackedObjectDetails packObjectDetails(const Layout& layout, std::span<const gpu::Material> materials) {
    PackedObjectDetails packed;
    for (const auto& [frame, radius, firstLabel, labelCount, catcher, unlitBy] : layout.objectDetails) {
        const mat4 rows = glm::transpose(frame);
        packed.objectDetails.push_back({rows[0], rows[1], rows[2], radius, firstLabel, labelCount, unlitBy,
                                        catcher.strength, catcher.reflection, catcher.roughness,
                                        catcher.fade.value_or(1e30F)});
        packed.features.add(gpu::FEATURE_CATCHER_REFLECTION, catcher.reflection > 0)
            .add(gpu::FEATURE_LIGHT_LINKS, unlitBy != 0);
    }
    for (const PlacedLabel& label : layout.labels) packed.labels.push_back(packLabel(label, materials));
    for (size_t i = 0; i < layout.placements.size() && !layout.objectDetails.empty(); ++i) {
        const Placement& placement = layout.placements[i];
        const bool isCard = layout.materials[placement.material].hidesFromCamera && !placement.usesMeshMaterials;
        if (!placement.catchesShadows && !placement.light && !isCard) packed.subject.grow(placement.bounds());
    }
    const bool hasMaps = std::ranges::any_of(layout.materials, [](const Material& m) { return !m.maps.empty(); });
    packed.features.add(gpu::FEATURE_OBJECT_DETAILS, hasMaps || !layout.labels.empty())
        .add(gpu::FEATURE_LABELS, !layout.labels.empty());
    return packed;
}

}  // namespace lucida
