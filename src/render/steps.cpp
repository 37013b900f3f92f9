#include "render/steps.h"

#include "core/stopwatch.h"
#include "gl/device.h"
#include "render/layer_table.h"

namespace lucida {

void Steps::addKernel(std::string_view kernel, ivec2 size, gl::Bindings bindings) {
    constexpr int pixelsAtOnce = 1 << 17;  // a software driver takes a few hundredths of a second for them
    add([=, this, bindings = std::move(bindings), row = 0]() mutable {
        if (!programs_.contains(kernel)) programs_.try_emplace(kernel, layerDefinitions() + gl::include(kernel));
        const int rows = std::min((pixelsAtOnce / size.x / 8 + 1) * 8, size.y - row);
        gl::dispatch(programs_.at(kernel), gl::Bindings(bindings).constant("firstRow", row),
                     gl::groupsOver({size.x, rows}));
        return (row += rows) == size.y;
    });
}

bool Steps::advance(double seconds) {
    const Stopwatch stopwatch;
    while (!isEmpty()) {
        if (steps_.front()()) steps_.pop_front();
        if (stopwatch.seconds() >= seconds) break;
    }
    gl::checkErrors("finishing the picture");
    return isEmpty();
}

}  // namespace lucida
