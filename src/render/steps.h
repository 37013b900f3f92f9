#pragma once

#include <deque>
#include <functional>
#include <map>

#include "gl/dispatch.h"

namespace lucida {

// Work on a picture, in pieces small enough that a new request never has to wait long for the device.
class Steps {
public:
    // The step is called again and again, until it returns true.
    void add(std::function<bool()> step) { steps_.push_back(std::move(step)); }
    // Runs a kernel over a picture, a band of rows at a time. The kernel is told the band's `firstRow`.
    void addKernel(std::string_view kernel, ivec2 size, gl::Bindings bindings);

    // Works for about `seconds`. Returns whether all is done.
    bool advance(double seconds);
    bool isEmpty() const { return steps_.empty(); }
    void clear() { steps_.clear(); }

private:
    std::deque<std::function<bool()>> steps_;
    std::map<std::string_view, gl::Program> programs_;
};

}  // namespace lucida
