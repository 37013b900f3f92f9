#include "render/meter.h"

#include "gl/device.h"

namespace lucida {
namespace {

double secondsOf(const gl::QueryHandle& begin, const gl::QueryHandle& end) {
    GLuint64 from = 0;
    GLuint64 to = 0;
    glGetQueryObjectui64v(end.id(), GL_QUERY_RESULT, &to);
    glGetQueryObjectui64v(begin.id(), GL_QUERY_RESULT, &from);
    return 1e-9 * static_cast<double>(std::max(to, from) - from);
}

}  // namespace

// The time is the difference of two timestamps, because llvmpipe's GL_TIME_ELAPSED leaves compute shaders out.
void Meter::measure(const std::function<void(const gl::Buffer& counters)>& work, Reader reader) {
    if (spare_.empty()) spare_.emplace_back();
    Measurement measurement = std::move(spare_.back());
    spare_.pop_back();
    measurement.reader = std::move(reader);
    measurement.counters.store(gpu::Counters{});
    glQueryCounter(measurement.begin.id(), GL_TIMESTAMP);
    work(measurement.counters);
    glQueryCounter(measurement.end.id(), GL_TIMESTAMP);
    glFlush();
    pending_.push_back(std::move(measurement));
}

void Meter::read(size_t unread) {
    while (pending_.size() > unread) {
        const Measurement& oldest = spare_.emplace_back(std::move(pending_.front()));
        pending_.pop_front();
        const double seconds = secondsOf(oldest.begin, oldest.end);
        const Reading reading{oldest.counters.load<gpu::Counters>(), seconds};
        gl::checkErrors("rendering");
        if (oldest.reader) oldest.reader(reading);
    }
}

}  // namespace lucida
