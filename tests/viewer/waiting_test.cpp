// What the window does while the renderer keeps it waiting.
#include "support/window.h"

namespace lucida::test {
namespace {

// While it lives, the driver does not get to the end of compiling a path tracing kernel.
class StuckCompiler {
public:
    StuckCompiler() {
        own = glShaderSource;
        isStuck = true;
        replacement_.emplace(glShaderSource,
                             [](GLuint shader, GLsizei count, const GLchar* const* text, const GLint* sizes) {
                                 if (std::string_view(text[0]).find("// schedule/") != std::string_view::npos)
                                     isStuck.wait(true);
                                 own(shader, count, text, sizes);
                             });
    }
    StuckCompiler(const StuckCompiler&) = delete;
    StuckCompiler& operator=(const StuckCompiler&) = delete;
    ~StuckCompiler() = default;

    static void release() {
        isStuck = false;
        isStuck.notify_all();
    }

private:
    static inline PFNGLSHADERSOURCEPROC own = nullptr;
    static inline std::atomic<bool> isStuck = false;
    std::optional<Replacement<PFNGLSHADERSOURCEPROC>> replacement_;
};

// A window that is not waited for after each input, and so has to be watched.
class WatchedWindow : public Window {
protected:
    void runUntil(const std::function<bool()>& holds) {
        for (const Stopwatch wait; !holds() && wait.seconds() < 300;) viewer->frame();
        ASSERT_TRUE(holds());
    }
};

class WaitingWindow : public WatchedWindow {
protected:
    // The kernel of the first scene is no use for the three balls, whose own one never gets finished.
    void SetUp() override {
        Window::SetUp();
        if (IsSkipped()) return;
        open("builtin:cornell");
        converge(1);
        waitsForSession = false;
        emptyCache_.emplace("XDG_CACHE_HOME", folder / "cache");
        compiler_.emplace();
        viewer->drop({folder.write("balls.json", R"({"version": 1, "sky": {"color": 1},
            "camera": {"position": [0, 0, 12], "target": [0, 0, 0], "fov": 40},
            "materials": {"red": {"color": [0.8, 0, 0]}},
            "objects": [{"shape": "sphere", "center": [0, 2.5, 0], "radius": 1, "material": "red"},
                        {"shape": "sphere", "center": [0, 0, 0], "radius": 1, "material": "red"},
                        {"shape": "sphere", "center": [0, -2.5, 0], "radius": 1, "material": "red"}]})")});
        runUntil([&] { return viewer->viewport().showsStandIn(); });
    }

    void TearDown() override {
        StuckCompiler::release();
        Window::TearDown();
        compiler_.reset();
    }

    // Under Xvfb a swap copies the back buffer, and leaves it as it is.
    bool isRedAt(vec2 point) const {
        glm::u8vec4 color;
        glReadPixels(static_cast<int>(point.x), static_cast<int>(viewer->bench().sight.size.y - point.y), 1, 1, GL_RGBA,
                     GL_UNSIGNED_BYTE, &color);
        return color.r > 100 && color.r > 1.5 * color.g;
    }

    static std::string pointerTo(vec2 point) { return fmt::format(" mousemove {:.0f} {:.0f}", point.x, point.y); }

private:
    std::optional<Variable> emptyCache_;
    std::optional<StuckCompiler> compiler_;
};

TEST_F(WaitingWindow, AStandInHasTheModelsColoursAndCanBeOrbitedAndPicked) {
    const vec2 top = on(Point(0, 3.2, 0));
    viewer->frame();
    EXPECT_TRUE(isRedAt(top));
    EXPECT_FALSE(isRedAt(on(Point(2, 0, 0))));
    EXPECT_TRUE(contains(viewer->viewport().activity(), {"Compiling"}));

    drag(middle() + vec2(90, -100), middle() + vec2(90, 100));
    runUntil([&] { return !isRedAt(top); });
    click(middle());
    runUntil([&] { return viewer->bench().selection.has_value(); });
    EXPECT_EQ(viewer->bench().selection->owner, 1);

    StuckCompiler::release();
    converge(2);
    EXPECT_FALSE(viewer->viewport().showsStandIn());
}

// Each burst of input is over before the window draws its next frame, which is as slow as frames can be.
TEST_F(WaitingWindow, ThreeDroppedMaterialsAndATypedNumberAllArrive) {
    const std::array<std::string, 3> names{"gold", "copper", "chrome"};
    clickOn({"Materials", "Library"});
    std::string drops;
    for (int i = 0; i < 3; ++i) {
        drops += pointerTo(on(names[i])) + " mousedown 1" + pointerTo(on(Point(0, 2.5 - 2.5 * i, 1))) + " mouseup 1";
    }
    xdotool(drops + pointerTo(on("Camera")) + " click --delay 0 1");
    xdotool(pointerTo(on("fov")) + " keydown ctrl click --delay 0 1 keyup ctrl key --delay 0 2 0 Return");
    runUntil([&] { return !viewer->viewport().hasQuestionsPending(); });

    EXPECT_TRUE(contains(viewer->viewport().activity(), {"Compiling"}));
    for (int i = 0; i < 3; ++i) EXPECT_EQ(scene().objects[i].material, names[i]);
    EXPECT_EQ(scene().camera.fov, 20);
}

using CompilingWindow = WatchedWindow;

TEST_F(CompilingWindow, ADroppedMaterialIsTracedWhileItsOwnKernelsCompile) {
    const Variable hardware("LUCIDA_KERNELS", "hardware");
    const Variable single("LUCIDA_SCHEDULE", "single");
    const Variable emptyCache("XDG_CACHE_HOME", folder / "cache");
    open(folder.write("ball.json", R"({"version": 1, "sky": {"color": 1}, "render": {"guiding": false},
        "camera": {"position": [0, 0, 12], "target": [0, 0, 0], "fov": 40}, "materials": {"red": {"color": [0.8, 0, 0]}},
        "objects": [{"shape": "sphere", "center": [0, 0, 0], "radius": 1, "material": "red"}]})"));
    const auto isIdle = [&] { return !viewer->viewport().isCompilingAhead() && viewer->viewport().isUpToDate(); };
    const auto kernelsBuilt = [&] {
        return viewer->viewport().inspect([](Pipeline& pipeline) { return pipeline.renderer().kernelsBuilt(); });
    };
    clickOn({"Materials", "Library"});
    converge(2);
    runUntil(isIdle);
    const int before = kernelsBuilt();

    waitsForSession = false;
    const StuckCompiler stuck;
    drag(on("gold"), middle());
    runUntil([&] { return scene().objects[0].material == "gold" && viewer->viewport().samples() > 1; });
    EXPECT_TRUE(viewer->viewport().isCompilingAhead());
    StuckCompiler::release();
    runUntil(isIdle);
    EXPECT_EQ(kernelsBuilt(), before);
    viewer.reset();
}

}  // namespace
}  // namespace lucida::test
