#include "render/steadier.h"

#include "pack/motion.h"

namespace lucida {

Request withSteadying(Request request) {
    request.tracksNoise = true;
    request.cueSamples = limits::samples;
    request.extraWalks = 16;
    return request;
}

void Steadier::turnTo(int frame, const Scene& scene, ivec2 size) {
    number_ = frame;
    std::erase_if(frames_, [&](const auto& entry) {
        return entry.first == frame || std::abs(entry.first - frame) > reach || !entry.second.isWhole;
    });
    if (!changes_ || changes_->size() != size) changes_ = gl::Texture(GL_TEXTURE_2D_ARRAY, GL_RGBA32F, {size, 2});
    frames_.emplace(
        frame,
        Frame{scene, {GL_TEXTURE_2D_ARRAY, GL_RGBA32F, {size, 1}}, {GL_TEXTURE_2D_ARRAY, GL_RGBA16F, {size, 2}}});
}

void Steadier::clear() {
    frames_.clear();
    refined_ = {};
    changes_.reset();
}

const Layers& Steadier::queueRefining(Steps& steps, const Layers& layers) {
    refined_.restart(layers.size(), layers.subdivision());
    refined_.keep(LayerGroup::PathParts, sliceOf(Layer::Emission) + 1);
    refined_.keep(LayerGroup::Snapshot, sliceOf(Layer::Older) + 1);
    refined_.keep(LayerGroup::Matte, layers.slicesKept(LayerGroup::Matte));
    refined_.need(Layer::Albedo);
    gl::Bindings bindings = layers.forReading();
    bindings.writes("refinedLight", refined_.need(Layer::Light))
        .writes("refinedParts", refined_.array(LayerGroup::PathParts))
        .writes("refinedSnapshots", refined_.array(LayerGroup::Snapshot))
        .writes("refinedSurfaces", refined_.array(LayerGroup::Surface))
        .writes("refinedMatte", refined_.array(LayerGroup::Matte))
        .reads("cueLayers", layers.array(LayerGroup::Cue))
        .constant("hasMatte", layers.has(Layer::Matte))
        .constant("white", std::exp2(-frames_.at(number_).scene.film.display.exposure));
    steps.addKernel("steady/refine.comp", layers.size(), std::move(bindings));
    return refined_;
}

void Steadier::queueBlending(Steps& steps, const Layers& layers, const gl::Texture& denoised,
                             const gl::Texture* shadows) {
    Frame& own = frames_.at(number_);
    gl::Bindings shared = refined_.forReading();
    shared.reads("cueLayers", layers.array(LayerGroup::Cue))
        .reads("refinedParts", refined_.array(LayerGroup::PathParts))
        .writes("denoised", denoised)
        .constant("hasMatte", shadows != nullptr);
    if (shadows != nullptr) shared.writes("shadows", *shadows);
    steps.addKernel("steady/keep.comp", layers.size(),
                    gl::Bindings(shared).writes("keptLight", own.light).writes("keptSurfaces", own.surfaces));
    steps.add([&own] { return own.isWhole = true; });
    for (int age = 1; age <= reach; ++age) {
        if (!has(number_ - age)) continue;
        Frame& past = frames_.at(number_ - age);
        const std::vector<vec4> rows = packMotion(past.scene, own.scene);
        past.motions.assign(rows);
        steps.addKernel("steady/fetch.comp", layers.size(),
                        gl::Bindings(shared)
                            .writes("changes", *changes_)
                            .reads("ownLight", own.light)
                            .reads("pastLight", past.light)
                            .reads("past", past.surfaces)
                            .reads("motions", past.motions)
                            .constant("lastMotion", static_cast<uint>(rows.size() / 3 - 1))
                            .constant("lenses", vec4(packLens(own.scene), packLens(past.scene))));
        steps.addKernel("steady/blend.comp", layers.size(),
                        gl::Bindings(shared).reads("ownLight", own.light).reads("changes", *changes_));
    }
}

}  // namespace lucida
