#include <sys/mman.h>

#include <memory>

#include "gl/huge_pages.h"

namespace lucida::gl {

void adviseHugePages(void* memory, size_t bytes) {
    constexpr size_t hugePage = 2 << 20;
    if (std::align(hugePage, hugePage, memory, bytes) != nullptr)
        madvise(memory, bytes / hugePage * hugePage, MADV_HUGEPAGE);
}

}  // namespace lucida::gl
