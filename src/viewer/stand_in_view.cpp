#include "viewer/stand_in_view.h"

namespace lucida {

StandInView::StandInView()
    : standIn_(session_->own(std::make_unique<std::optional<StandIn>>())),
      budget_(gl::currentDevice().isSoftware ? 1e-6 : 1e-8) {}

StandIn& StandInView::standInWith(const MeshLibrary& trees) {
    if (!*standIn_) standIn_->emplace();
    (*standIn_)->adoptTrees(trees);
    return **standIn_;
}

void StandInView::draw(Presenter& presenter, const FrameRequest& request, const MeshLibrary& trees) {
    Scene scene = request.scene;
    const ivec2 size = budget_.choose(scene.film.size(), false).sizeFor(scene.film.size());
    scene.film.width = size.x;
    scene.film.height = size.y;
    const Stopwatch stopwatch;
    const Layers& layers = standInWith(trees).render(scene);
    gl::Fence().wait();
    budget_.note(size, 1, stopwatch.seconds(), 0);
    Inspection inspection = request.settings.inspection;
    inspection.view = View::Picture;
    presenter.draw(layers[Layer::Light], scene.film, layers, inspection);
}

void StandInView::request(const FrameRequest& request, Trees trees) {
    if (frame_.isPending()) return;
    if (requested_ && requested_->scene == request.scene && requested_->settings == request.settings) return;
    requested_ = request;
    holdsScene_ = true;
    isDismissed_ = false;
    frame_ = session_->start([this, request, trees = std::move(trees),
                              canvas = Canvas(std::move(sparePicture_))](Pipeline& pipeline) mutable {
        try {
            const gl::DrawTarget drawing(canvas.begin(request.scene.film.size()));
            draw(pipeline.presenter, request, *trees);
            return canvas.finish();
        } catch (const std::exception&) {
            // The window then does without. If the scene or the device is at fault, the renderer will say so.
            standIn_->reset();
            return Picture();
        }
    });
}

void StandInView::poll() {
    if (frame_.isReady()) {
        Picture finished = frame_.take();
        if (!isDismissed_) sparePicture_ = std::exchange(picture_, std::move(finished));
    }
    if (!isDismissed_ || !holdsScene_ || frame_.isPending()) return;
    holdsScene_ = false;
    frame_ = session_->start([this](Pipeline& /*pipeline*/) {
        standIn_->reset();
        return Picture();
    });
}

void StandInView::dismiss() {
    isDismissed_ = true;
    requested_.reset();
    picture_.reset();
    sparePicture_.reset();
}

}  // namespace lucida
