#pragma once

#include <cstddef>

namespace lucida::gl {

// Asks the system to back memory that has not been touched yet with huge pages. It may decline.
void adviseHugePages(void* memory, size_t bytes);

}  // namespace lucida::gl
