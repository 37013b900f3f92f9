#include "pack/area_boxes.h"

#include "core/bounds.h"

namespace lucida {
namespace {

void addBoxes(std::vector<gpu::AreaBox>& boxes, std::span<gpu::AreaBox> leaves) {
    constexpr size_t fewestToBound = 4;  // testing fewer lights costs no more than testing boxes
    if (leaves.size() < fewestToBound) return void(boxes.insert(boxes.end(), leaves.begin(), leaves.end()));
    Bounds bounds;
    for (const gpu::AreaBox& leaf : leaves) bounds.grow(Bounds{leaf.low, leaf.high});
    const vec3 size = bounds.size();
    const int axis = size.x == maxComponent(size) ? 0 : size.y >= size.z ? 1 : 2;
    const size_t half = leaves.size() / 2;
    std::ranges::nth_element(leaves, leaves.begin() + static_cast<std::ptrdiff_t>(half), {},
                             [&](const gpu::AreaBox& leaf) { return leaf.low[axis] + leaf.high[axis]; });
    const size_t own = boxes.size();
    boxes.push_back({bounds.min, 0, bounds.max, gpu::NONE});
    addBoxes(boxes, leaves.first(half));
    addBoxes(boxes, leaves.subspan(half));
    boxes[own].end = static_cast<uint>(boxes.size());
}

}  // namespace

std::vector<gpu::AreaBox> buildAreaBoxes(std::span<const gpu::Light> lights) {
    std::vector<gpu::AreaBox> leaves;
    for (uint i = 0; i < lights.size(); ++i) {
        const vec3 reach = glm::abs(lights[i].b) + glm::abs(lights[i].c);
        if (lights[i].kind == gpu::LIGHT_AREA) leaves.push_back({lights[i].a - reach, 0, lights[i].a + reach, i});
    }
    std::vector<gpu::AreaBox> boxes;
    addBoxes(boxes, leaves);
    return boxes;
}

}  // namespace lucida
