#include "render/session.h"

#include "gl/headless.h"

namespace lucida {

Renderer& Pipeline::renderer() {
    if (renderer_ && renderer_->isBroken()) discardRenderer();
    if (!renderer_) renderer_.emplace();
    return *renderer_;
}

void Pipeline::discardRenderer() {
    darkroom.cancel();  // its steps read the renderer's layers
    history.clear();
    renderer_.reset();
}

Session::Session(const OpenContext& open) {
    std::promise<void> opening;
    std::future<void> opened = opening.get_future();
    thread_ = std::thread([this, &open, opening = std::move(opening)]() mutable {
        std::shared_ptr<void> context;
        try {
            context = open();
            pipeline_.emplace();
        } catch (...) {
            return opening.set_exception(std::current_exception());
        }
        opening.set_value();
        serve();
        pipeline_.reset();
    });
    try {
        opened.get();
    } catch (...) {
        thread_.join();
        throw;
    }
}

Session::Session(std::optional<int> device, Warnings& warnings)
    : Session([&] {
          auto context = std::make_shared<gl::HeadlessContext>(device);
          warnings = context->warnings();
          return context;
      }) {}

Session::~Session() {
    if (!thread_.joinable()) return;
    enqueue({});
    thread_.join();
}

void Session::enqueue(std::function<void()> job) {
    if (!thread_.joinable()) return job();
    const std::scoped_lock lock(mutex_);
    jobs_.push_back(std::move(job));
    hasWork_.notify_one();
}

void Session::serve() {
    while (true) {
        std::unique_lock lock(mutex_);
        hasWork_.wait(lock, [&] { return !jobs_.empty(); });
        const std::function<void()> job = std::move(jobs_.front());
        jobs_.pop_front();
        lock.unlock();
        if (!job) return;
        job();
    }
}

}  // namespace lucida
