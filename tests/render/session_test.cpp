#include "render/session.h"

#include "support/gpu.h"

namespace lucida::test {
namespace {

class Sessions : public testing::Test {
protected:
    vec3 renderOnce() {
        return session.run([&](Pipeline& pipeline) {
            pipeline.renderer().update(scene, warnings);
            accumulate(pipeline.renderer(), 1);
            return meanOf(pipeline.renderer().image());
        });
    }

    Warnings warnings;
    Session session{std::nullopt, warnings};
    Scene scene = sceneOf(headOn(R"("sky": {"color": 2}, "render": {"guiding": false})"));
};

TEST_F(Sessions, RunTasksInOrderOnOneThreadOfTheirOwn) {
    std::vector<std::pair<int, std::thread::id>> seen;
    std::vector<Task<void>> tasks;
    tasks.reserve(50);
    for (int i = 0; i < 50; ++i)
        tasks.push_back(
            session.start([&, i](Pipeline& /*pipeline*/) { seen.emplace_back(i, std::this_thread::get_id()); }));
    tasks.back().take();
    ASSERT_EQ(seen.size(), 50);
    EXPECT_NE(seen[0].second, std::this_thread::get_id());
    for (int i = 0; i < 50; ++i) EXPECT_EQ(seen[i], std::pair(i, seen[0].second));
}

TEST_F(Sessions, ARenderIsCancelledAndSoIsOneThatWaitsBehindIt) {
    std::promise<void> sampling;
    bool hasRun = false;
    Task<void> endless = session.start([&](Pipeline& pipeline) {
        pipeline.renderer().update(scene, warnings);
        accumulate(pipeline.renderer(), 1);
        sampling.set_value();
        accumulate(pipeline.renderer(), limits::samples);
    });
    Task<void> waiting = session.start([&](Pipeline& /*pipeline*/) { hasRun = true; });
    sampling.get_future().wait();
    waiting.cancel();
    endless.cancel();
    EXPECT_THROW(endless.take(), Cancelled);
    EXPECT_THROW(waiting.take(), Cancelled);
    EXPECT_FALSE(hasRun);
    EXPECT_EQ(renderOnce(), vec3(2));
}

TEST_F(Sessions, GoOnAfterAnUploadThatWasCancelledHalfway) {
    scene.materials["lamp"] = {.color = Color(0), .emission = Color(5)};
    scene.objects.push_back(objectOf(sphereMesh(8), "lamp"));
    scene.objects[0].scale = Scale(3);
    EXPECT_THROW(session.run([&](Pipeline& pipeline) {
        currentTask().status->isCancelled = true;
        pipeline.renderer().update(scene, warnings);
    }),
                 Cancelled);
    EXPECT_EQ(renderOnce(), vec3(5));
}

TEST_F(Sessions, HandBackErrorsAndDestroyWhatTheyOwnOnTheirThread) {
    EXPECT_TRUE(contains(errorOf([&] { const Session refused(99, warnings); }), {"no device 99"}));
    EXPECT_THROW(session.run([](Pipeline& /*pipeline*/) { throw gl::DeviceReset("lost"); }), gl::DeviceReset);

    auto texture =
        session.own(session.run([](Pipeline& /*pipeline*/) { return std::make_unique<gl::Texture>(GL_RGBA8, 1, 1); }));
    const auto exists = [&, id = texture->id()] {
        return session.run([id](Pipeline& /*pipeline*/) { return glIsTexture(id) == GL_TRUE; });
    };
    EXPECT_TRUE(exists());
    texture.reset();
    EXPECT_FALSE(exists());
}

}  // namespace
}  // namespace lucida::test
