// lucida-ktx ktx INPUT OUTPUT: the largest level of a KTX2 image, as rows of 8-bit RGBA. See io/importer.h.
#include <basisu_transcoder.h>

#include <cstdio>
#include <fstream>
#include <iterator>
#include <string>

namespace {

int refuse(const char* reason) {
    std::printf("lucida error %s\n", reason);
    return 1;
}

}  // namespace

int main(int argc, char** argv) {
    if (argc < 4) return 2;
    std::ifstream input(argv[2], std::ios::binary);
    const std::string bytes(std::istreambuf_iterator<char>(input), {});
    basist::basisu_transcoder_init();
    basist::ktx2_transcoder image;
    if (!image.init(bytes.data(), static_cast<std::uint32_t>(bytes.size())) || !image.start_transcoding())
        return refuse("the KTX2 image is damaged or cut short, or is not compressed with Basis Universal");
    if (image.is_hdr()) return refuse("the KTX2 image has high dynamic range; save it as EXR");

    const std::uint32_t count = image.get_width() * image.get_height();
    std::string pixels(size_t{4} * count, '\0');
    if (!image.transcode_image_level(0, 0, 0, pixels.data(), count, basist::transcoder_texture_format::cTFRGBA32))
        return refuse("the KTX2 image is damaged");
    constexpr int diskFull = 5;
    return std::ofstream(argv[3], std::ios::binary) << pixels << std::flush ? 0 : diskFull;
}
