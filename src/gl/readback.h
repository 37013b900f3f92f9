#pragma once

#include <optional>

#include "gl/buffer.h"
#include "gl/fence.h"

namespace lucida::gl {

// Brings the start of a buffer to the host, without waiting for commands that were issued later. Reading the buffer
// itself would wait for those on radeonsi, which copies out of video memory at the end of its queue.
template <class T>
class Readback {
public:
    Readback() { copy_.allocate(sizeof(T), GL_STREAM_READ); }

    // Asks for the contents as the commands so far leave them.
    void request(const Buffer& source) {
        copy_.copyFrom(source, sizeof(T));
        fence_.emplace();
    }
    // Waits for the last request.
    T take() {
        std::exchange(fence_, std::nullopt).value().wait();
        return copy_.load<T>();
    }

private:
    Buffer copy_;
    std::optional<Fence> fence_;
};

}  // namespace lucida::gl
