#pragma once

#include <condition_variable>
#include <deque>
#include <thread>

#include "core/task.h"
#include "render/history.h"
#include "render/presenter.h"
#include "render/renderer.h"

namespace lucida {

// All that turns a scene into a picture. It outlives any one picture, so that the next reuses its kernels and uploads.
class Pipeline {
public:
    // Makes one at first use, and another if the last is broken or has been discarded.
    Renderer& renderer();
    void discardRenderer();

    History history;
    Steadier steadier;
    Darkroom darkroom;
    Presenter presenter;

private:
    std::optional<Renderer> renderer_;
};

// The one thread that makes OpenGL calls for a renderer. The viewer, the commands and the library hand it tasks, which
// it runs in order with its context current. Each task can be watched and cancelled from outside.
class Session {
public:
    // Makes a context current on the calling thread, for as long as the result lives.
    using OpenContext = std::function<std::shared_ptr<void>()>;
    // Waits for the context, and throws if there is none.
    explicit Session(const OpenContext& open);
    // A context without a window. `device` counts as in `lucida info`.
    Session(std::optional<int> device, Warnings& warnings);
    // For a program that embeds Lucida in a context of its own: there is no thread, and a task runs as it is started.
    struct InCallersContext {};
    explicit Session(InCallersContext /*tag*/) { pipeline_.emplace(); }
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    // Lets the tasks that are waiting run first.
    ~Session();

    // `work` is called with the pipeline.
    template <class Work>
    auto start(Work work) {
        using Result = std::invoke_result_t<Work, Pipeline&>;
        const auto status = std::make_shared<TaskStatus>();
        const auto job = std::make_shared<std::packaged_task<Result()>>(
            reportingTo(status, [this, work = std::move(work)]() mutable { return work(*pipeline_); }));
        Task<Result> task(status, job->get_future());
        enqueue([job] { (*job)(); });
        return task;
    }
    template <class Work>
    auto run(Work work) {
        return start(std::move(work)).take();
    }

    // Something that holds OpenGL objects, and must therefore be destroyed on the session's thread.
    template <class Thing>
    using Owned = std::unique_ptr<Thing, std::function<void(Thing*)>>;
    template <class Thing>
    Owned<Thing> own(std::unique_ptr<Thing> thing) {
        return {thing.release(), [this](Thing* owned) { run([owned](Pipeline& /*pipeline*/) { delete owned; }); }};
    }

private:
    void enqueue(std::function<void()> job);
    void serve();

    std::optional<Pipeline> pipeline_;
    std::mutex mutex_;
    std::condition_variable hasWork_;
    std::deque<std::function<void()>> jobs_;  // an empty one ends the thread
    std::thread thread_;
};

}  // namespace lucida
