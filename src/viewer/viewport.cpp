#include "viewer/viewport.h"

#include <GLFW/glfw3.h>

namespace lucida {
namespace {

// The hints are still those of the window, as sharing needs.
GLFWwindow* createSharedContext() {
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    GLFWwindow* hidden = glfwCreateWindow(1, 1, "", nullptr, glfwGetCurrentContext());
    if (hidden == nullptr) throw Error("the driver gives no second OpenGL context");
    return hidden;
}

std::shared_ptr<void> makeCurrent(GLFWwindow* window) {
    glfwMakeContextCurrent(window);
    return {window, [](GLFWwindow* /*current*/) { glfwMakeContextCurrent(nullptr); }};
}

}  // namespace

Viewport::Viewport()
    : hiddenWindow_(createSharedContext(), glfwDestroyWindow),
      session_(std::make_unique<Session>([this] { return makeCurrent(hiddenWindow_.get()); })) {
    view_ = session_->own(session_->run([](Pipeline& pipeline) { return std::make_unique<LiveView>(pipeline); }));
}

// All tasks are cancelled before any is waited for, since each waits behind the others.
Viewport::~Viewport() {
    frame_.cancel();
    for (Task<Answer>& answer : answers_) answer.cancel();
}

void Viewport::poll() {
    if (frame_.isReady()) takeFrame();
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

void Viewport::takeFrame() {
    Task<Frame> finished = std::move(frame_);
    if (finished.isCancelled()) return;
    Frame frame = finished.take();
    std::ranges::move(frame.report.warnings, std::back_inserter(warnings_));
    report_ = std::move(frame.report);
    if (report_.hasPicture) std::swap(picture_, frame.picture);
    if (report_.hasFailed) picture_.reset();
    sparePicture_ = std::move(frame.picture);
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
}

// Each context waits until the other is done with a picture before it uses that.
void Viewport::startFrame(bool hasPicture) {
    if (frame_.isPending()) return;
    frame_ = session_->start([this, hasPicture, frame = Frame{wanted_, std::move(sparePicture_)},
                              lastDrawing = gl::Fence()](Pipeline& /*pipeline*/) mutable {
        const ivec2 size = frame.request.scene.film.size();
        if (!frame.picture || frame.picture->size() != size)
            frame.picture = std::make_shared<gl::Texture>(GL_RGBA8, size.x, size.y);
        lastDrawing.wait();
        frame.report = view_->frame(frame.request, hasPicture ? frame.picture.get() : nullptr);
        gl::Fence().wait();
        return std::move(frame);
    });
}

bool Viewport::awaitFrame(double seconds) const {
    if (frame_.isPending()) return frame_.isReady(seconds);
    std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
    return false;
}

void Viewport::draw() {
    glClear(GL_COLOR_BUFFER_BIT);
    if (picture_) picture_->stretchOver({{0, 0}, wanted_.scene.film.size()});
}

void Viewport::reset() {
    frame_.cancel();
    for (Task<Answer>& answer : answers_) answer.cancel();
    answers_.push_back(session_->start([this](Pipeline& pipeline) {
        view_->reset();
        pipeline.discardRenderer();
        return Answer();
    }));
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
    answers_.push_back(
        session_->start([this, request = wanted_, position, take = std::move(take)](Pipeline& /*pipeline*/) {
            return Answer([take, found = view_->pick(request, position)] { take(found); });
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
