#include "core/content_hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace lucida {

ContentHash hashOf(std::string_view bytes, ContentHash before) {
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), before);
}

}  // namespace lucida
