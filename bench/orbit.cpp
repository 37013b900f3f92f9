// bench_orbit SCENE: opens the viewer at 1280 x 720, drags the picture with xdotool, lets it converge again, and
// prints the frames' times as JSON. It moves the pointer, so give it a display of its own.
#include <cstdlib>
#include <future>

#include "viewer/viewer.h"

namespace lucida {
namespace {

struct Phase {
    int frames = 0;
    int pictures = 0;  // that the renderer has finished and the window has shown
    double seconds = 0;
    double longest = 0;
};

Phase watch(Viewer& viewer, const std::function<bool(const Phase&)>& goesOn) {
    Phase phase;
    while (goesOn(phase)) {
        const int before = viewer.viewport().framesShown();
        const Stopwatch stopwatch;
        viewer.frame();
        ++phase.frames;
        phase.pictures += viewer.viewport().framesShown() - before;
        phase.seconds += stopwatch.seconds();
        phase.longest = std::max(phase.longest, stopwatch.seconds());
    }
    return phase;
}

void measure(const std::string& scene) {
    Viewer viewer(scene, {}, {1280, 720});
    while (viewer.viewport().samples() == 0) viewer.frame();  // start-up, which builds and compiles
    const Phase first = watch(viewer, [](const Phase& phase) { return phase.seconds < 3; });

    std::string command = "xdotool mousemove 100 360 mousedown 1";
    for (int i = 0; i < 600; ++i) command += " mousemove_relative 1 0 sleep 0.01";
    command += " mouseup 1";
    auto drag = std::async(std::launch::async, [&] { return std::system(command.c_str()); });
    const Phase orbit = watch(
        viewer, [&](const Phase&) { return drag.wait_for(std::chrono::seconds(0)) != std::future_status::ready; });
    if (drag.get() != 0) throw Error("xdotool failed");

    const Phase rest = watch(viewer, [](const Phase& phase) { return phase.seconds < 8; });
    fmt::print(R"({{"orbit_fps": {}, "orbit_longest": {}, "rest_fps": {}, "rest_longest": {}}})",
               orbit.pictures / orbit.seconds, orbit.longest, rest.frames / rest.seconds,
               std::max(first.longest, rest.longest));
}

}  // namespace
}  // namespace lucida

int main(int argc, char** argv) {
    try {
        if (argc != 2) throw lucida::Error("usage: bench_orbit SCENE");
        lucida::measure(argv[1]);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
