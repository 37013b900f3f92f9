#include "io/image/sky_reader.h"

#include <deque>

#include "core/text.h"
#include "io/image/cube_map.h"
#include "io/image/image_reader.h"
#include "scene/names.h"

namespace lucida {
namespace {

constexpr std::array faceNames{
    spelt("px", "posx", "right", "positivex", "xpos", "+x"), spelt("nx", "negx", "left", "negativex", "xneg", "-x"),
    spelt("py", "posy", "top", "positivey", "ypos", "up"),   spelt("ny", "negy", "bottom", "negativey", "yneg", "down"),
    spelt("pz", "posz", "front", "positivez", "zpos", "+z"), spelt("nz", "negz", "back", "negativez", "zneg", "-z"),
};

// By the end of an image's name, as in px.png, Sky_Right.jpg or sky-pos-x.hdr.
std::optional<size_t> faceOf(const Path& path) {
    constexpr auto extensions = spelt(".png", ".jpg", ".jpeg", ".hdr", ".exr", ".webp", ".tga", ".bmp");
    std::string stem = lowercase(utf8(path.stem()));
    if (stem.starts_with('.') || std::ranges::count(extensions, extensionOf(path)) == 0) return std::nullopt;
    std::string letters = stem;
    std::erase_if(letters, [](char c) { return c == '_' || c == '-' || c == ' '; });
    for (size_t face = 0; face < faceNames.size(); ++face) {
        for (const std::string_view name : faceNames[face]) {
            // Two letters must stand apart: "canopy" is no face.
            const bool standsApart =
                stem.ends_with(name) &&
                (stem == name || std::isalpha(static_cast<unsigned char>(stem[stem.size() - name.size() - 1])) == 0);
            if (name.size() > 2 ? letters.ends_with(name) : standsApart) return face;
        }
    }
    if (stem == "+y" || stem == "-y") return stem == "+y" ? 2 : 3;
    return std::nullopt;
}

Image decodeFinite(std::string_view bytes, Warnings& warnings) {
    Image image = decodeImage(bytes);
    size_t bad = 0;
    for (vec3& pixel : image.pixels) {
        bad += isFinite(pixel) ? 0 : 1;
        pixel = isFinite(pixel) ? glm::clamp(pixel, 0.0F, limits::coordinate) : vec3(0);
    }
    if (bad > 0) warnings.push_back(fmt::format("{} of its pixels are not finite and count as black", bad));
    return image;
}

Image decodeFaces(const std::vector<NamedBytes>& files, Warnings& warnings) {
    std::array<const NamedBytes*, 6> found{};
    for (const NamedBytes& file : files) {
        const auto face = faceOf(pathFromUtf8(file.name));
        if (face && found[*face] != nullptr)
            throw Error("both {} and {} could be its {} face", found[*face]->name, file.name, faceNames[*face][2]);
        if (face) found[*face] = &file;
    }
    CubeFaces faces;
    for (size_t i = 0; i < faces.size(); ++i) {
        const auto& names = faceNames[i];
        if (found[i] == nullptr)
            throw Error("the folder has no image named {}, {} or {}", names[0], names[1], names[2]);
        faces[i] = within(found[i]->name, [&] { return decodeFinite(found[i]->bytes, warnings); });
    }
    return equirectangularFrom(faces);
}

}  // namespace

Image decodeSky(const std::vector<NamedBytes>& files, Warnings& warnings) {
    if (files.size() != 1) return decodeFaces(files, warnings);
    Image image = decodeFinite(files[0].bytes, warnings);
    if (const auto faces = splitCubeMap(image)) return equirectangularFrom(*faces);
    if (2 * image.width < 3 * image.height && image.width > 16) {
        warnings.push_back(
            fmt::format("at {} x {} pixels it is neither 2:1 nor a cross; it is stretched over the sphere", image.width,
                        image.height));
    }
    return image;
}

Image readSky(const Path& path, Warnings& warnings) {
    std::error_code error;
    if (!std::filesystem::is_directory(path, error)) return decodeSky({{utf8(path), readFile(path)}}, warnings);
    std::deque<std::string> contents;
    std::vector<NamedBytes> files;
    for (const auto& entry : std::filesystem::directory_iterator(path, error)) {
        const std::string name = utf8(entry.path().filename());
        if (faceOf(entry.path()))
            files.push_back({name, contents.emplace_back(within(name, [&] { return readFile(entry.path()); }))});
    }
    return decodeFaces(files, warnings);
}

}  // namespace lucida
