#include "cli/terminal.h"

#include <algorithm>
#include <cmath>

#include "core/text.h"

namespace lucida {

void printWarnings(const Warnings& warnings) {
    for (const std::string& warning : warnings) fmt::print(stderr, "lucida: warning: {}\n", warning);
}

ProgressBar::~ProgressBar() {
    if (redraws_ && nextShowing_ > 0) std::fputs("\r\033[K", stderr);
}

void ProgressBar::show(double fraction, std::string_view status) {
    constexpr int width = 24;
    const double now = stopwatch_.seconds();
    if (quiet_ || now < nextShowing_ || fraction <= 0) return;
    nextShowing_ = now + (redraws_ ? 0.1 : std::clamp(now, 1.0, 60.0));
    fraction = std::min(fraction, 1.0);
    const std::string done(static_cast<size_t>(fraction * width), '#');
    fmt::print(stderr, "{}[{:.<{}}] {:3.0f}%  {}  {} left{}", redraws_ ? "\r" : "", done, width, 100 * fraction, status,
               clockTime(now / fraction - now), redraws_ ? "\033[K" : "\n");
}

}  // namespace lucida
