#include "support/window.h"

namespace lucida::test {

void Window::SetUp() {
    LUCIDA_SKIP_IF(std::getenv("LUCIDA_TEST_DISPLAY") == nullptr,
                   "this moves the pointer; scripts/test gives it a display of its own");
    std::filesystem::current_path(folder.path());
    setEnvironment("XDG_STATE_HOME", folder / "state");
    setEnvironment("XDG_CONFIG_HOME", folder / "settings");
}

void Window::TearDown() {
    viewer.reset();
    std::filesystem::current_path(home_);
}

void Window::open(const std::string& file, const std::vector<std::string>& assignments) {
    viewer.reset();
    viewer = std::make_unique<Viewer>(
        file, assignments, std::getenv("LUCIDA_SCREENSHOTS") != nullptr ? ivec2(1280, 720) : ivec2(720, 640));
    xdotool("search --name Lucida windowmove 0 0 windowfocus");
}

void Window::xdotool(const std::string& commands) {
    const Outcome outcome = shell("xdotool " + commands);
    EXPECT_EQ(outcome.status, 0) << commands << ": " << outcome.output;
    // The events are sure to have arrived only after one frame's round trip to the server. Then a click takes a frame
    // to go down, one to come up, one to change the panel and one for ImGui to lay that out.
    for (int i = 0; i < 6; ++i) {
        viewer->frame();
        if (viewer->isOpen() && viewer->hasInputWaiting()) i = 0;
    }
    if (waitsForSession) catchUp();
}

// The answer to a click may change the panel, which takes two more frames to be laid out.
void Window::catchUp() {
    const bool hadQuestions = viewer->viewport().hasQuestionsPending();
    for (const Stopwatch wait; !viewer->viewport().isUpToDate() && viewer->isOpen() && wait.seconds() < 300;)
        viewer->frame();
    for (int i = 0; i < 2 && hadQuestions; ++i) viewer->frame();
}

void Window::moveTo(vec2 point) {
    xdotool(fmt::format("mousemove {:.0f} {:.0f}", point.x, point.y));
}

void Window::click(vec2 point, int button) {
    moveTo(point);
    xdotool(fmt::format("click --delay 0 {}", button));
}

void Window::drag(vec2 from, vec2 to, int button) {
    moveTo(from);
    xdotool(fmt::format("mousedown {}", button));
    moveTo((from + to) / 2.0F);
    moveTo(to);
    xdotool(fmt::format("mouseup {}", button));
}

void Window::clickOn(std::initializer_list<const char*> controls) {
    for (const char* control : controls) click(on(control));
}

void Window::enter(const std::string& control, const std::string& text) {
    click(on(control));
    for (const std::string& step :
         {std::string("keydown ctrl keydown a"), std::string("keyup a keyup ctrl"), "type '" + text + "'"})
        xdotool(step);
    xdotool("key Return");
}

// There is no window manager, so this sets the state that one would.
void Window::minimise() {
    const Outcome outcome = shell(
        "/usr/bin/python3 -c \""
        "from Xlib.display import Display; d = Display(); s = d.intern_atom('WM_STATE'); "
        "d.create_resource_object('window', $(xdotool search --name Lucida)).change_property(s, s, 32, [3, 0]); "
        "d.sync()\"");
    EXPECT_EQ(outcome.status, 0) << outcome.output;
}

void Window::screenshot(const std::string& name) {
    if (std::getenv("LUCIDA_SCREENSHOTS") == nullptr) return;
    if (!viewer->viewport().isShooting()) converge(4);
    EXPECT_EQ(shell(fmt::format("import -window root \"$LUCIDA_SCREENSHOTS/{}.png\"", name)).status, 0);
}

void Window::finishLoading() {
    for (const Stopwatch wait; viewer->isBusy() && wait.seconds() < 300;) viewer->frame();
    viewer->frame();
    catchUp();
}

void Window::converge(int samples) {
    for (const Stopwatch wait; wait.seconds() < 600 && viewer->viewport().samples() < samples;) viewer->frame();
    ASSERT_GE(viewer->viewport().samples(), samples);
}

vec2 Window::on(const std::string& control, float along) const {
    const auto area = viewer->bench().widgets.find(control);
    if (!area) throw Error("no control \"{}\" is on screen", control);
    return glm::mix(area->min, area->max, vec2(along, 0.5F));
}

}  // namespace lucida::test
