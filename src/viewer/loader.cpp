#include "viewer/loader.h"

#include "core/progress.h"

namespace lucida {

void Loader::start(std::string name, std::shared_ptr<Assets> assets, std::function<Scene(Assets&)> read) {
    name_ = std::move(name);
    fraction_ = 0;
    result_ = std::async(std::launch::async, [this, assets = std::move(assets), read = std::move(read)] {
        const ProgressStep whole(fraction_);
        std::optional<ProgressStep> half(std::in_place, 0, 2);
        Scene scene = read(*assets);
        half.emplace(1, 2);
        const auto trees = std::make_shared<MeshLibrary>();
        trees->update(layOut(scene).placements);
        return Loaded{std::move(scene), trees, assets->takeWarnings()};
    });
}

bool Loader::isReady() const {
    return isBusy() && result_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

std::string Loader::activity() const {
    const float done = fraction_;
    return fmt::format("{:.0f}%  ·  {} {}", 100 * done, done < 0.5F ? "Reading" : "Sorting the triangles of", name_);
}

}  // namespace lucida
