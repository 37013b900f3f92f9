#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/error.h"
#include "core/files.h"

namespace lucida {

// Where there are no locks, or no such folder, there is nothing to guard.
FileLock::FileLock(const Path& path) : lockPath_(Path(path) += ".lock") {
    // The last holder may remove the file between its opening and its locking here.
    for (struct stat status{}; status.st_nlink == 0;) {
        if (descriptor_ >= 0) close(descriptor_);
        descriptor_ = open(lockPath_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
        if (descriptor_ >= 0 && flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
            close(descriptor_);
            throw Error("{}: another render is using this checkpoint; give each one its own", utf8(path));
        }
        if (fstat(descriptor_, &status) != 0) return;
    }
}

FileLock::~FileLock() {
    if (descriptor_ < 0) return;
    unlink(lockPath_.c_str());
    close(descriptor_);
}

bool flushToDisk(const Path& path) {
    const int file = open(path.c_str(), O_WRONLY | O_CLOEXEC);
    const bool flushed = fsync(file) == 0 || errno == EINVAL;  // some file systems have no such thing
    return close(file) == 0 && flushed;
}

}  // namespace lucida
