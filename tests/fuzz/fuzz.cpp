// One libFuzzer target for each parser; LUCIDA_FUZZ_TARGET names the function. scripts/fuzz builds and runs them.
#include "io/image/radiance.h"
#include "io/model/model_reader.h"
#include "io/model/mtl.h"
#include "io/scene/scene_reader.h"
#include "scene/layout.h"

namespace lucida::fuzz {

const Path nowhere = "/nonexistent/model";

void place(Model model) {
    Scene scene;
    scene.objects.push_back({.shape = Shape::Model, .model = std::make_shared<Model>(std::move(model))});
    layOut(scene).bounds();
}

void ply(std::string_view bytes, Warnings& warnings) {
    place(parsePly(bytes, nowhere, warnings));
}
void stl(std::string_view bytes, Warnings& warnings) {
    place(parseStl(bytes, warnings));
}
void gltf(std::string_view bytes, Warnings& warnings) {
    place(parseGltf(std::string(bytes), nowhere, "", warnings));
}
void hdr(std::string_view bytes, Warnings& /*warnings*/) {
    decodeRadiance(bytes);
}

// The same text serves as the model and as its material library.
void obj(std::string_view text, Warnings& warnings) {
    place(parseObj(text, nowhere, warnings));
    TextureFiles files(nowhere, warnings);
    for (const auto& [name, entry] : parseMtl(text)) materialFromMtl(entry, files);
}

// What follows a tab is an edit.
void scene(std::string_view text, Warnings& /*warnings*/) {
    static Assets assets;
    const size_t tab = text.find('\t');
    const Scene read = parseScene(text.substr(0, tab), nowhere, assets);
    if (tab != std::string_view::npos) edited(read, {Edit::parse(text.substr(tab + 1))}, assets);
}

}  // namespace lucida::fuzz

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, size_t size) {
    try {
        lucida::Warnings warnings;
        lucida::fuzz::LUCIDA_FUZZ_TARGET({reinterpret_cast<const char*>(data), size}, warnings);
    } catch (const lucida::Error&) {  // a refusal is a right answer
    }
    return 0;
}
