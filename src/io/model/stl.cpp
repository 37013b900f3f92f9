#include "core/progress.h"
#include "core/text.h"
#include "io/bytes.h"
#include "io/model/local_origin.h"
#include "io/model/model_reader.h"
#include "io/model/polygon.h"
#include "io/words.h"

// Facet normals are ignored in both forms: many writers leave them zero, and the winding says the same.
namespace lucida {
namespace {

constexpr size_t headerBytes = 84;
constexpr size_t facetBytes = 50;

Mesh readBinary(std::string_view bytes) {
    if (bytes.size() < headerBytes) throw Error("the file is cut short, within its header");
    const size_t count = loadNumber<std::uint32_t>(&bytes[headerBytes - 4]);
    const size_t room = (bytes.size() - headerBytes) / facetBytes;
    if (count > room) throw Error("the file is cut short: it ends after {} of its {} triangles", room, count);
    checkModelSize(count, 0);
    Mesh mesh;
    mesh.positions.resize(3 * count);
    mesh.triangles.resize(count);
    for (uint i = 0; i < count; ++i) {
        const char* corners = &bytes[headerBytes + i * facetBytes + sizeof(vec3)];
        for (int k = 0; k < 9; ++k)
            mesh.positions[3 * i + k / 3][k % 3] = loadNumber<float>(corners + k * sizeof(float));
        reportProgress(i, count);
        mesh.triangles[i] = 3 * i + uvec3(0, 1, 2);
    }
    return mesh;
}

Model readText(std::string_view text, Warnings& warnings) {
    LocalOrigin origin;
    Mesh mesh;
    std::vector<uint> loop;
    bool inSolid = false;
    Lines lines(text);
    try {
        while (const auto line = lines.next()) {
            reportProgress(text.size() - lines.rest().size(), text.size());
            Words words(*line);
            for (std::string word = lowercase(words.next()); !word.empty(); word = lowercase(words.next())) {
                if (word == "solid" || word == "endsolid") {
                    inSolid = word == "solid";
                    break;  // the rest of the line is its name
                }
                if (word == "vertex") {
                    loop.push_back(static_cast<uint>(mesh.positions.size()));
                    mesh.positions.push_back(origin.relative(words.point()));
                } else if (word == "endloop") {
                    if (loop.size() < 3) throw Error("a facet has only {} vertices", loop.size());
                    addPolygon(mesh, loop);
                    loop.clear();
                }
            }
        }
        if (inSolid || !loop.empty()) throw Error("the file is cut short: it has no endsolid");
    } catch (const Error& error) {
        throw Error("line {}: {}", lines.number(), error.what());
    }
    const glm::dvec3 place = origin.settle(mesh, warnings);
    return modelOf(std::move(mesh), {}, place);
}

}  // namespace

Model parseStl(std::string_view bytes, Warnings& warnings) {
    // A binary file may begin with "solid" too. Within the limits, the top byte of its count is below any text's.
    const bool saysSolid = lowercase(Words(Lines(bytes.substr(0, 1024)).rest()).next()).starts_with("solid");
    const bool hasCount = bytes.size() >= headerBytes && static_cast<unsigned char>(bytes[headerBytes - 1]) < '\t';
    return saysSolid && !hasCount ? readText(bytes, warnings) : modelOf(readBinary(bytes));
}

}  // namespace lucida
