#include "core/progress.h"
#include "core/text.h"
#include "io/model/local_origin.h"
#include "io/model/model_reader.h"
#include "io/model/ply_header.h"
#include "io/model/polygon.h"
#include "io/model/texture_files.h"
#include "io/words.h"

namespace lucida {
namespace {

using Element = PlyHeader::Element;
using Spellings = std::initializer_list<std::string_view>;

// The numbers after the header, one after another.
class Numbers {
public:
    explicit Numbers(const PlyHeader& header) : order_(header.byteOrder), bytes_(header.data), words_(header.data) {}

    double next(NumberType type) {
        if (order_ ? bytes_.size() < sizeOf(type) : words_.peek().empty()) throw Error("the file is cut short here");
        if (!order_) return words_.number();
        const double value = loadNumber(bytes_.data(), type, *order_);
        bytes_.remove_prefix(sizeOf(type));
        return value;
    }

private:
    std::optional<std::endian> order_;
    std::string_view bytes_;
    Words words_;
};

// The values of each property of one vertex or face.
using Row = std::vector<std::vector<double>>;

template <class Use>
void forEachRow(const Element& element, Numbers& numbers, Use use) {
    Row row(element.properties.size());
    size_t index = 0;
    try {
        for (; index < element.count && !row.empty(); ++index) {
            for (size_t i = 0; i < row.size(); ++i) {
                const PlyHeader::Property& property = element.properties[i];
                const double count = property.countType ? numbers.next(*property.countType) : 1;
                if (!(count >= 0 && count == std::floor(count))) throw Error("a list has the length {}", count);
                row[i].clear();
                while (static_cast<double>(row[i].size()) < count) row[i].push_back(numbers.next(property.type));
            }
            use(row);
            reportProgress(index, element.count);
        }
    } catch (const Error& error) {
        throw Error("{} {} of {}: {}", excerpt(element.name), index + 1, element.count, error.what());
    }
}

std::optional<size_t> find(const Element& element, Spellings names, bool isList = false) {
    for (size_t i = 0; i < element.properties.size(); ++i) {
        const PlyHeader::Property& property = element.properties[i];
        if (property.countType.has_value() == isList && std::ranges::find(names, property.name) != names.end())
            return i;
    }
    return std::nullopt;
}

// Three properties that make a vector.
struct Columns {
    std::optional<size_t> x, y, z;

    explicit operator bool() const { return x && y && z; }
    vec3 of(const Row& row) const { return {toFloat(row[*x][0]), toFloat(row[*y][0]), toFloat(row[*z][0])}; }
};

Columns colorColumns(const Element& e) {
    return {find(e, {"red", "r", "diffuse_red"}), find(e, {"green", "g", "diffuse_green"}),
            find(e, {"blue", "b", "diffuse_blue"})};
}

// Integers are sRGB, and so are floats that run to 255. Other floats are linear.
void linearise(std::vector<vec4>& colors, NumberType type) {
    const bool isFloat = unitOf(type) == 1;
    if (isFloat && std::ranges::all_of(colors, [](vec4 c) { return !(maxComponent(c) > 2); })) return;
    const float unit = type == NumberType::Uint16 ? 65535 : 255;
    for (vec4& color : colors) color = {linearFromSrgb(vec3(color) / unit), 1};
}

class PlyReader {
public:
    explicit PlyReader(const PlyHeader& header) : numbers_(header) {
        for (const Element& element : header.elements) {
            const ProgressStep step(&element - header.elements.data(), header.elements.size());
            if (element.name == "vertex") {
                readVertices(element);
            } else if (element.name == "face" || element.name == "tristrips") {
                readFaces(element);
            } else {
                forEachRow(element, numbers_, [](const Row& /*row*/) {});
            }
        }
    }

    glm::dvec3 place(Warnings& warnings) const { return origin_.settle(mesh_, warnings); }

    Mesh mesh() && {
        for (size_t i = 0; i < corners_.size(); ++i) {
            if (corners_[i] < mesh_.positions.size()) continue;
            const auto face = std::ranges::upper_bound(faceEnds_, i) - faceEnds_.begin();
            throw Error("face {} names vertex {}, but there are only {}", face + 1, corners_[i],
                        mesh_.positions.size());
        }
        if (!cornerUvs_.empty() || !cornerColors_.empty()) {  // faces can share no vertex
            mesh_ = selectVertices(mesh_, corners_);
            for (uint i = 0; i < corners_.size(); ++i) corners_[i] = i;
            if (cornerUvs_.size() == corners_.size()) mesh_.uvs[0] = std::move(cornerUvs_);
            if (mesh_.colors.empty() && cornerColors_.size() == corners_.size())
                mesh_.colors = std::move(cornerColors_);
        }
        size_t begin = 0;
        for (size_t face = 0; face < faceEnds_.size(); begin = faceEnds_[face++]) {
            addPolygon(mesh_, std::span(corners_).subspan(begin, faceEnds_[face] - begin));
            if (face < faceTextures_.size()) mesh_.materials.resize(mesh_.triangles.size(), faceTextures_[face]);
        }
        if (!mesh_.materials.empty()) mesh_.materials.resize(mesh_.triangles.size());
        checkModelSize(mesh_.triangles.size(), mesh_.positions.size());
        return std::move(mesh_);
    }

private:
    void readVertices(const Element& element) {
        checkModelSize(0, element.count);
        const Columns position{find(element, {"x"}), find(element, {"y"}), find(element, {"z"})};
        const Columns normal{find(element, {"nx"}), find(element, {"ny"}), find(element, {"nz"})};
        const Columns color = colorColumns(element);
        const auto u = find(element, {"u", "s", "texture_u", "texture_s"});
        const Columns uv{u, find(element, {"v", "t", "texture_v", "texture_t"}), u};
        if (!position) throw Error("its vertices have no x, y and z");
        mesh_ = {};
        forEachRow(element, numbers_, [&](const Row& row) {
            mesh_.positions.push_back(
                origin_.relative({row[*position.x][0], row[*position.y][0], row[*position.z][0]}));
            if (normal) mesh_.normals.push_back(normal.of(row));
            if (color) mesh_.colors.emplace_back(color.of(row), 1);
            if (uv) mesh_.uvs[0].emplace_back(uv.of(row).x, 1 - uv.of(row).y);
        });
        if (color) linearise(mesh_.colors, element.properties[*color.x].type);
    }

    void readFaces(const Element& element) {
        checkModelSize(element.count, 0);
        const auto indices = find(element, {"vertex_indices", "vertex_index"}, true);
        const auto uvs = find(element, {"texcoord"}, true);
        const auto texture = find(element, {"texnumber"});
        const Columns color = colorColumns(element);
        if (!indices && element.count > 0) throw Error("its faces have no vertex_indices");
        const bool areStrips = element.name == "tristrips";
        forEachRow(element, numbers_, [&](const Row& row) {
            const std::vector<double>& polygon = row[*indices];
            if (areStrips) return addStrips(polygon);
            addFace(polygon);
            if (color) cornerColors_.resize(corners_.size(), vec4(color.of(row), 1));
            if (texture)
                faceTextures_.push_back(row[*texture][0] > 0 ? static_cast<uint>(std::min(row[*texture][0], 1e6)) : 0);
            for (size_t i = 0; uvs && i < polygon.size(); ++i) {
                const std::vector<double>& list = row[*uvs];
                cornerUvs_.push_back(2 * i + 1 < list.size() ? vec2(toFloat(list[2 * i]), 1 - toFloat(list[2 * i + 1]))
                                                             : vec2(0));
            }
        });
        if (color) linearise(cornerColors_, element.properties[*color.x].type);
    }

    void addFace(std::span<const double> polygon) {
        for (const double index : polygon) {
            if (!(index >= 0 && index < limits::modelVertices && index == std::floor(index)))
                throw Error("{} is no vertex", index);
            corners_.push_back(static_cast<uint>(index));
        }
        faceEnds_.push_back(corners_.size());
    }

    // -1 starts a new strip.
    void addStrips(const std::vector<double>& indices) {
        size_t length = 0;
        for (size_t i = 0; i < indices.size(); ++i) {
            length = indices[i] < 0 ? 0 : length + 1;
            if (length >= 3) addFace(std::array{indices[i - 1 - length % 2], indices[i - 2 + length % 2], indices[i]});
        }
    }

    Numbers numbers_;
    LocalOrigin origin_;
    Mesh mesh_;
    std::vector<uint> corners_;
    std::vector<size_t> faceEnds_;  // among the corners
    std::vector<uint> faceTextures_;
    std::vector<vec2> cornerUvs_;
    std::vector<vec4> cornerColors_;
};

}  // namespace

Model parsePly(std::string_view bytes, const Path& path, Warnings& warnings) {
    const PlyHeader header = parsePlyHeader(bytes);
    PlyReader reader(header);
    const glm::dvec3 place = reader.place(warnings);
    Mesh mesh = std::move(reader).mesh();
    if (mesh.triangles.empty() && !mesh.positions.empty())
        warnings.emplace_back("it is a point cloud, and points are not rendered");

    std::vector<Model::NamedMaterial> materials;
    TextureFiles files(path, warnings);
    for (const std::string& name : header.textureFiles) files.announce(path.parent_path(), name);
    files.plan();
    for (const std::string& name : header.textureFiles) {
        Material material = fallbackMaterial(!mesh.colors.empty());
        if (const auto image = mesh.uvs[0].empty() ? nullptr : files.load(path.parent_path(), name, true))
            material = {.color = Color(1), .textures = {{Slot::Color, {image}}}};
        materials.push_back({fmt::format("texture {}", materials.size()), material});
    }
    // A scanner's texture replaces its vertex colours; together they would darken twice.
    if (!materials.empty() && !materials[0].material.textures.empty()) mesh.colors.clear();
    for (uint& material : mesh.materials) material = material < materials.size() ? material : 0;
    return modelOf(std::move(mesh), std::move(materials), place);
}

}  // namespace lucida
