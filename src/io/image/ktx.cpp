#include "io/image/ktx.h"

#include "io/bytes.h"
#include "io/image/image_reader.h"
#include "io/importer.h"

namespace lucida {

bool isKtx(std::string_view bytes) {
    return bytes.starts_with("\xABKTX");
}

ivec2 sizeOfKtx(std::string_view bytes) {
    constexpr size_t headerBytes = 80;
    if (!bytes.starts_with("\xABKTX 20")) throw Error("it is KTX 1; save it as KTX2 or PNG");
    if (bytes.size() < headerBytes) throw Error("the KTX2 image is cut short");
    return {loadNumber<std::int32_t>(&bytes[20]), loadNumber<std::int32_t>(&bytes[24])};
}

ByteImage decodeKtx(std::string_view bytes) {
    const ivec2 size = sizeOfKtx(bytes);
    checkImageSize(size.x, size.y);
    const ScratchFolder scratch;
    writeFile(scratch.path() / "image.ktx2", bytes);
    const std::string pixels = runImporter(ktxImporter, scratch.path() / "image.ktx2", "").bytes;
    ByteImage image(size.x, size.y);
    if (pixels.size() != 4 * image.pixels.size()) throw Error("the KTX2 image is damaged");
    std::memcpy(image.pixels.data(), pixels.data(), pixels.size());
    return image;
}

}  // namespace lucida
