#pragma once

#include <functional>

#include "gl/headless.h"
#include "lucida/lucida.h"

namespace lucida {

// Runs work in the OpenGL context that a PathTracer lives in, and shields it from what the caller has set there.
class GlSession {
public:
    explicit GlSession(std::optional<int> device);
    explicit GlSession(PathTracer::GlLoader loader);
    GlSession(const GlSession&) = delete;
    GlSession& operator=(const GlSession&) = delete;
    ~GlSession();

    void run(const std::function<void()>& work) const;

private:
    std::optional<gl::HeadlessContext> own_;
};

}  // namespace lucida
