#include "viewer/viewport.h"

namespace lucida {

Viewport::Viewport() {
    view_ = session_->own(session_->run([](Pipeline& pipeline) { return std::make_unique<LiveView>(pipeline); }));
}

// All tasks are cancelled before any is waited for, since each waits behind the others.
Viewport::~Viewport() {
    frame_.cancel();
    for (Task<Answer>& answer : answers_) answer.cancel();
}

void Viewport::poll() {
    if (frame_.isReady()) takeFrame();
    standIn_.poll();
    passOnKernels();
    while (!answers_.empty() && answers_.front().isReady()) {
        Task<Answer> answer = std::move(answers_.front());
        answers_.pop_front();
        if (answer.isCancelled()) continue;  // it was about a scene that is gone
        try {
            if (const Answer act = answer.take()) act();
        } catch (const gl::DeviceReset&) {
            throw;
        } catch (const Error& error) {
            warnings_.emplace_back(error.what());
        }
    }
}

// The task that hands the kernels over is kept out of `answers_`, so that no click has to queue behind it.
void Viewport::passOnKernels() {
    if (adoption_.isReady()) adoption_ = {};
    if (adoption_.isPending()) return;
    std::optional<KernelSet> kernels = compiler_.poll();
    if (!kernels) return;
    adoption_ = session_->start([kernels = std::move(*kernels)](Pipeline& pipeline) mutable {
        pipeline.renderer().adoptKernels(std::move(kernels));
    });
}

void Viewport::takeFrame() {
    Task<Frame> finished = std::move(frame_);
    if (finished.isCancelled()) return;
    Frame frame = finished.take();
    std::ranges::move(frame.report.warnings, std::back_inserter(warnings_));
    report_ = std::move(frame.report);
    if (report_.hasPicture) std::swap(picture_, frame.picture);
    if (report_.hasFailed) picture_.reset();
    sparePicture_ = std::move(frame.picture);
    if (report_.treesForStandIn) {
        if (!treesForStandIn_) sinceCompiling_ = {};
        treesForStandIn_ = std::move(report_.treesForStandIn);
        return;
    }
    treesForStandIn_.reset();
    if (!report_.hasPicture && !report_.hasFailed && !frame.request.shots) return;
    standIn_.dismiss();
    if (report_.samples > 0) compiler_.request(std::move(report_.kernelsToCompile));
    ++framesShown_;
    shown_ = std::move(frame.request);
    showsSameSamples_ = tracedPart(shown_->scene) == tracedPart(wanted_.scene);

    if (!isShooting() || shown_->shots != wanted_.shots) return;
    shoot_ = report_.shoot;
    if (!shoot_.hasEnded) return;
    const bool areAllWritten = shoot_.shotsDone == wanted_.shots->size();
    wanted_.shots.reset();
    wanted_.stopsShots = false;
    if (areAllWritten && whenWritten_) whenWritten_();
}

void Viewport::request(Scene scene, ivec2 size, const ViewSettings& settings, std::optional<vec2> pointer) {
    scene.film.width = size.x;
    scene.film.height = size.y;
    if (scene != wanted_.scene) showsSameSamples_ = shown_ && tracedPart(shown_->scene) == tracedPart(scene);
    wanted_.scene = std::move(scene);
    wanted_.settings = settings;
    wanted_.pointer = pointer;
    if (!isFinished()) startFrame(true);
    if (needsStandIn()) standIn_.request(wanted_, treesForStandIn_);
}

void Viewport::startFrame(bool hasPicture) {
    if (frame_.isPending()) return;
    frame_ = session_->start([this, hasPicture, frame = Frame{wanted_},
                              canvas = Canvas(std::move(sparePicture_))](Pipeline& /*pipeline*/) mutable {
        frame.report = view_->frame(frame.request, hasPicture ? &canvas : nullptr);
        frame.picture = canvas.finish();
        return std::move(frame);
    });
}

// With its kernels in the cache, the renderer is ready too soon for a stand-in to be worth the flicker.
bool Viewport::needsStandIn() const {
    constexpr double patience = 0.1;  // seconds
    return treesForStandIn_ && sinceCompiling_.seconds() > patience && !isShooting() && !showsSameSamples_;
}

bool Viewport::awaitFrame(double seconds) const {
    if (standIn_.isDrawing()) return standIn_.awaitFrame(seconds);
    if (frame_.isPending()) return frame_.isReady(seconds);
    std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
    return false;
}

void Viewport::draw() {
    glClear(GL_COLOR_BUFFER_BIT);
    const gl::Texture* picture = showsStandIn() ? standIn_.picture() : picture_.get();
    if (picture != nullptr) picture->stretchOver({{0, 0}, wanted_.scene.film.size()}, GL_LINEAR);
}

void Viewport::reset() {
    frame_.cancel();
    for (Task<Answer>& answer : answers_) answer.cancel();
    answers_.push_back(session_->start([this](Pipeline& pipeline) {
        view_->reset();
        pipeline.discardRenderer();
        return Answer();
    }));
    standIn_.dismiss();
    compiler_.request(std::nullopt);
    treesForStandIn_.reset();
    showsSameSamples_ = false;
    shown_.reset();
    report_ = {};
    picture_.reset();
}

void Viewport::adoptTrees(std::shared_ptr<const MeshLibrary> trees) {
    answers_.push_back(session_->start([trees = std::move(trees)](Pipeline& pipeline) {
        pipeline.renderer().adoptTrees(*trees);
        return Answer();
    }));
}

void Viewport::pick(vec2 position, std::function<void(std::optional<Pick>)> take) {
    if (isShooting()) return;
    const auto answer = [take = std::move(take)](std::optional<Pick> found) { return Answer([=] { take(found); }); };
    if (treesForStandIn_) return answers_.push_back(standIn_.pick(wanted_.scene, treesForStandIn_, position, answer));
    answers_.push_back(session_->start([this, request = wanted_, position, answer](Pipeline& /*pipeline*/) {
        return answer(view_->pick(request, position));
    }));
}

void Viewport::photograph(const Path& path, std::function<void()> whenSaved) {
    answers_.push_back(
        session_->start([this, request = wanted_, path, whenSaved = std::move(whenSaved)](Pipeline& /*pipeline*/) {
            view_->photograph(request, path);
            return whenSaved;
        }));
}

void Viewport::startShots(std::vector<Shot> shots, std::function<void()> whenWritten) {
    wanted_.shots = std::make_shared<const std::vector<Shot>>(std::move(shots));
    whenWritten_ = std::move(whenWritten);
    shoot_ = {};
}

void Viewport::cancelShots() {
    if (!isShooting()) return;
    frame_.cancel();
    wanted_.shots.reset();
    wanted_.stopsShots = false;
}

std::string Viewport::activity() const {
    const std::string ofFrame = frame_.activity();
    return ofFrame.empty() && !answers_.empty() ? answers_.front().activity() : ofFrame;
}

}  // namespace lucida
