#include "viewer/loader.h"

namespace lucida {

void Loader::start(std::string name, std::shared_ptr<Assets> assets, std::function<Scene(Assets&)> read) {
    name_ = std::move(name);
    stopwatch_ = {};
    hasRead_ = false;
    result_ = std::async(std::launch::async, [this, assets = std::move(assets), read = std::move(read)] {
        Scene scene = read(*assets);
        hasRead_ = true;
        const auto trees = std::make_shared<MeshLibrary>();
        trees->update(layOut(scene).placements);
        return Loaded{std::move(scene), trees, assets->takeWarnings()};
    });
}

bool Loader::isReady() const {
    return isBusy() && result_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

std::string Loader::activity() const {
    return fmt::format("{} {}  ·  {:.0f} s", hasRead_ ? "2/2  Sorting the triangles of" : "1/2  Reading", name_,
                       stopwatch_.seconds());
}

}  // namespace lucida
