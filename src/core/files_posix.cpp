#include <fcntl.h>
#include <unistd.h>

#include "core/files.h"

namespace lucida {

bool flushToDisk(const Path& path) {
    const int file = open(path.c_str(), O_WRONLY | O_CLOEXEC);
    const bool flushed = fsync(file) == 0 || errno == EINVAL;  // some file systems have no such thing
    return close(file) == 0 && flushed;
}

}  // namespace lucida
