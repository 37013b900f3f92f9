#include "core/task.h"

#include "core/parallel.h"
#include "pack/mesh.h"
#include "support/support.h"

namespace lucida::test {
namespace {

TEST(Tasks, CancellingReachesEveryThreadOfAParallelLoop) {
    std::atomic<size_t> begun = 0;
    Task<void> task = startTask([&] {
        parallelFor(1000, [&](size_t /*index*/) {
            ++begun;
            while (true) reportProgress(0, 1);
        });
    });
    while (begun == 0) std::this_thread::yield();
    task.cancel();
    EXPECT_THROW(task.take(), Cancelled);
    EXPECT_LT(begun, 1000);
}

TEST(Tasks, OneThatIsDestroyedIsCancelledAndWaitedFor) {
    std::promise<void> started;
    bool hasUnwound = false;
    {
        const Task<void> task = startTask([&] {
            const std::shared_ptr<void> unwinding(nullptr, [&](void* /*none*/) { hasUnwound = true; });
            started.set_value();
            while (true) throwIfCancelled();
        });
        started.get_future().wait();
    }
    EXPECT_TRUE(hasUnwound);
}

TEST(Tasks, ReadingAModelAndBuildingItsBvhCanBeCancelled) {
    const Folder folder;
    const std::string file = folder.write("m.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3");
    const Layout layout = layOut({.objects = {objectOf(sphereMesh(4))}});
    TaskStatus status;
    status.isCancelled = true;
    const ProgressStep whole({&status});
    Warnings warnings;
    EXPECT_THROW(readModel(file, "", warnings), Cancelled);
    EXPECT_THROW(MeshLibrary().update(layout.placements), Cancelled);
}

}  // namespace
}  // namespace lucida::test
