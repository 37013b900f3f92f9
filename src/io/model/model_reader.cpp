#include "io/model/model_reader.h"

#include <glm/gtc/matrix_transform.hpp>

#include "core/progress.h"
#include "core/text.h"
#include "io/model/conversion_cache.h"
#include "scene/names.h"

namespace lucida {
namespace {

template <class List>
bool isAmong(std::string_view word, const List& list) {
    return std::ranges::find(list, word) != list.end();
}

std::string_view advice(std::string_view extension) {
    if (isAmong(extension, spelt(".zip", ".7z", ".rar", ".gz", ".tar"))) return "unpack it first";
    if (isAmong(extension, spelt(".hdr", ".exr", ".png", ".jpg", ".jpeg")))
        return "it carries no scene; to use it as the sky, pass it to --sky";
    if (isAmong(extension, spelt(".sldprt", ".sldasm", ".f3d", ".ipt", ".iam", ".3dm", ".x_t")))
        return "export it as STEP";
    if (isAmong(extension, spelt(".mtl", ".bin"))) return "open the model that it belongs to";
    return "export it as glTF 2.0 (.glb), or as FBX, USD, OBJ, PLY or STL";
}

Model runAndParse(const Importer& importer, const Path& path, const std::string& variant, Warnings& warnings) {
    std::optional<ProgressStep> half(std::in_place, 0, 2);
    std::string glb = converted(importer, path, variant, warnings);
    half.emplace(1, 2);
    return parseGltf(std::move(glb), path, "", warnings);
}

Model parse(const Path& path, const std::string& variant, Warnings& warnings) {
    const std::string extension = extensionOf(path);
    if (checkedSize(path) == 0) throw Error("the file is empty");
    if (const Importer* importer = importerOf(path)) return runAndParse(*importer, path, variant, warnings);
    std::string bytes = readFile(path);
    if (extension == ".ply") return parsePly(bytes, path, warnings);
    if (extension == ".stl") return parseStl(bytes, warnings);
    if (extension == ".obj") return parseObj(bytes, path, warnings);
    return parseGltf(std::move(bytes), path, variant, warnings);
}

}  // namespace

bool isModelFile(const Path& path) {
    return isAmong(extensionOf(path), spelt(".gltf", ".glb", ".obj", ".ply", ".stl")) || importerOf(path) != nullptr;
}

void checkModelFile(const Path& path) {
    std::error_code error;
    if (!std::filesystem::exists(path, error)) throw Error("there is no such file");
    if (std::filesystem::is_directory(path, error)) throw Error("this is a folder; name the model or the scene in it");
    const std::string extension = extensionOf(path);
    if (extension.empty())
        throw Error(
            "its name does not say what it is; a scene ends in .json, a model in .gltf, .glb, .obj, .ply, .stl, .fbx, "
            ".usd, .step, .iges or .3mf");
    if (!isModelFile(path)) {
        throw Error("Lucida does not read {} files as models; {}", extension, advice(extension));
    }
}

Model readModel(const Path& path, const std::string& variant, Warnings& warnings) {
    checkModelFile(path);
    Model model = parse(path, variant, warnings);
    if (!variant.empty() && !isAmong(variant, model.variants)) {
        const std::vector<std::string_view> known(model.variants.begin(), model.variants.end());
        throw Error("it has no variant \"{}\"; {}", excerpt(variant), alternatives(variant, known));
    }
    if (std::ranges::all_of(model.pieces, [](const Model::Piece& piece) { return piece.mesh->triangles.empty(); })) {
        warnings.emplace_back("it has no triangles, so there is nothing to show");
    }
    return model;
}

Model modelOf(Mesh mesh, std::vector<Model::NamedMaterial> materials, glm::dvec3 place) {
    finishMesh(mesh);
    const glm::dmat4 modelFromMesh = glm::translate(glm::dmat4(1), place + recentre(mesh));
    if (materials.empty()) materials.push_back({"default", fallbackMaterial(!mesh.colors.empty())});
    return {.pieces = {{std::make_shared<Mesh>(std::move(mesh)), modelFromMesh}}, .materials = std::move(materials)};
}

void checkModelSize(std::uint64_t triangles, std::uint64_t vertices) {
    if (triangles > limits::modelTriangles)
        throw Error("it has more than the limit of {} triangles", limits::modelTriangles);
    if (vertices > limits::modelVertices)
        throw Error("it has more than the limit of {} vertices", limits::modelVertices);
}

}  // namespace lucida
