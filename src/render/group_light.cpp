#include "render/group_light.h"

#include "gl/shader_source.h"
#include "render/layers.h"
#include "scene/light_groups.h"

namespace lucida {

// Without groups it keeps a stand-in, for the kernels that have the feature from an earlier scene.
void GroupLight::restart(const NameList& groups, ivec2 size) {
    if (groups.empty()) size = ivec2(1);
    if (array_ && groups.size() == groups_.size() && array_->size() == size) return void(groups_ = groups);
    groups_ = groups;
    array_.emplace(GL_TEXTURE_2D_ARRAY, GL_RGBA32F, glm::ivec3(size, std::max<size_t>(2 * groups.size(), 1)));
    for (int i = 0; i < std::ssize(groups); ++i) array_->viewOfSlice(i).fill(vec4(0));
}

void GroupLight::addTo(gl::Bindings& bindings) const {
    if (array_) bindings.writes("groupLight", *array_);
}

void GroupLight::remix(const Mix& mix, Layers& layers) {
    if (!remixing_) remixing_ = std::make_unique<gl::Program>(gl::include("kernels/remix.comp"));
    Image row(static_cast<int>(groups_.size()), 1);
    row.pixels = mixOf(groups_, mix);
    gl::Texture factors(GL_RGBA32F, row.width, 1);
    factors.write(row);
    gl::dispatch(*remixing_,
                 gl::Bindings()
                     .reads("groupLight", *array_)
                     .reads("factors", factors)
                     .writes("accumulation", layers[Layer::Light])
                     .writes("parts", layers.array(LayerGroup::PathParts))
                     .writes("snapshots", layers.array(LayerGroup::Snapshot))
                     .constant("partCount", layers.slicesKept(LayerGroup::PathParts))
                     .constant("snapshotCount", layers.slicesKept(LayerGroup::Snapshot)),
                 gl::groupsOver(layers.size()));
}

GroupPixels GroupLight::read() const {
    GroupPixels pixels;
    for (int i = 0; i < std::ssize(groups_); ++i) pixels[groups_[i]] = array_->viewOfSlice(i).read<vec4>();
    return pixels;
}

void GroupLight::write(const GroupPixels& saved) {
    for (int i = 0; i < std::ssize(groups_); ++i) {
        if (saved.contains(groups_[i])) array_->viewOfSlice(i).write(saved.at(groups_[i]));
    }
}

}  // namespace lucida
