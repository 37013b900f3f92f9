#pragma once

#include <optional>
#include <string>
#include <vector>

namespace lucida::gl {

// An OpenGL context without a window or a display, current on this thread while it lives.
class HeadlessContext {
public:
    // `device` is an index into deviceNames(). Without one, hardware is preferred.
    explicit HeadlessContext(std::optional<int> device = std::nullopt);
    HeadlessContext(const HeadlessContext&) = delete;
    HeadlessContext& operator=(const HeadlessContext&) = delete;
    ~HeadlessContext();

    // For moving it from one thread to another.
    void release() const;
    void makeCurrent() const;

    // Opens each device in turn, so call it while no context is in use.
    static std::vector<std::string> deviceNames();

private:
    void open(void* display);
    void close();

    void* display_ = nullptr;
    void* context_ = nullptr;
};

}  // namespace lucida::gl
