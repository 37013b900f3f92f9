#include "render/meter.h"

#include "core/stopwatch.h"
#include "gl/device.h"

namespace lucida {
namespace {

// Returns 0 if the result is not there yet. Intel's driver would wait for ever for a query whose batch was lost.
double secondsOf(const gl::QueryHandle& begin, const gl::QueryHandle& end) {
    for (const GLuint query : {end.id(), begin.id()}) {
        GLuint isAvailable = GL_FALSE;
        glGetQueryObjectuiv(query, GL_QUERY_RESULT_AVAILABLE, &isAvailable);
        if (isAvailable == GL_FALSE) return 0;
    }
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
    const Stopwatch issuing;
    work(measurement.counters);
    measurement.waited = issuing.seconds();
    glQueryCounter(measurement.end.id(), GL_TIMESTAMP);
    measurement.result.request(measurement.counters);
    pending_.push_back(std::move(measurement));
}

// The work has taken at least as long as the host has waited for it. That bound matters on Intel's Linux driver, which
// writes timestamps in another batch than compute work, so that their difference is near zero.
void Meter::read(size_t unread) {
    while (pending_.size() > unread) {
        Measurement& oldest = spare_.emplace_back(std::move(pending_.front()));
        pending_.pop_front();
        const Stopwatch waiting;
        Reading reading{oldest.result.take()};
        reading.seconds = oldest.waited + waiting.seconds();
        gl::checkErrors("rendering");
        reading.seconds = std::max(reading.seconds, secondsOf(oldest.begin, oldest.end));
        if (oldest.reader) oldest.reader(reading);
    }
}

}  // namespace lucida
