#pragma once

#include <deque>
#include <functional>

#include "core/gpu.h"
#include "gl/readback.h"

namespace lucida {

// Gives work on the device its counters and times it. The figures are read later, so that a GPU has its next job
// while the host waits for the last one.
class Meter {
public:
    struct Reading {
        gpu::Counters counters;
        double seconds = 0;
    };
    using Reader = std::function<void(const Reading&)>;

    // `work` gets the buffer that its kernels are to count in.
    void measure(const std::function<void(const gl::Buffer& counters)>& work, Reader reader);
    // Waits for all but the latest `unread` measurements, and calls their readers in order.
    void read(size_t unread = 0);

private:
    struct Measurement {
        gl::Buffer counters;
        gl::Readback<gpu::Counters> result;
        double waited = 0;  // by the host, while it issued the work
        gl::QueryHandle begin;
        gl::QueryHandle end;
        Reader reader;
    };

    std::deque<Measurement> pending_;
    std::vector<Measurement> spare_;
};

}  // namespace lucida
