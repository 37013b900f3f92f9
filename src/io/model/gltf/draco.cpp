#include "io/model/gltf/draco.h"

#include <draco/compression/decode.h>

#include "io/words.h"

namespace lucida::gltf {
namespace {

Floats valuesOf(const draco::Mesh& mesh, const draco::PointAttribute& attribute, double unit) {
    const size_t width = attribute.num_components();
    // Draco's own conversion would normalise by its flag, which exporters set at will.
    const auto type =
        static_cast<NumberType>(attribute.data_type() == draco::DT_FLOAT32 ? static_cast<int>(NumberType::Float)
                                                                           : attribute.data_type() - draco::DT_INT8);
    Floats values{width, std::vector<float>(mesh.num_points() * width)};
    for (uint point = 0; point < mesh.num_points(); ++point) {
        const auto* stored = reinterpret_cast<const char*>(attribute.GetAddressOfMappedIndex(draco::PointIndex(point)));
        for (size_t i = 0; i < width; ++i) {
            const double value = loadNumber(stored + i * sizeOf(type), type, std::endian::native);
            values.numbers[point * width + i] = toFloat(type == NumberType::Float ? value : value / unit);
        }
    }
    return values;
}

bool isReadable(const draco::PointAttribute* attribute) {
    if (attribute == nullptr || attribute->num_components() == 0) return false;
    const draco::DataType type = attribute->data_type();
    return type == draco::DT_FLOAT32 || (type >= draco::DT_INT8 && type <= draco::DT_UINT32);
}

}  // namespace

DracoPrimitive decodeDraco(Document& document, const JsonNode& primitive) {
    const JsonNode extension = primitive["extensions"]["KHR_draco_mesh_compression"];
    const std::string_view bytes = document.view(extension["bufferView"]);
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok()) extension.fail("the compressed data is damaged: " + decoded.status().error_msg_string());
    const std::unique_ptr<draco::Mesh> mesh = std::move(decoded).value();

    DracoPrimitive result;
    for (const std::string& name : extension["attributes"].keys()) {
        const JsonNode id = extension["attributes"][name];
        const draco::PointAttribute* attribute = mesh->GetAttributeByUniqueId(id.integer(0, 1 << 30));
        if (!isReadable(attribute)) id.fail("the compressed data has no such attribute");
        const JsonNode accessor = primitive["attributes"][name];
        result.attributes[name] =
            valuesOf(*mesh, *attribute, accessor ? unitOf(accessor.lookUpIn(document["accessors"])) : 1);
    }
    for (draco::FaceIndex face(0); face < mesh->num_faces(); ++face) {
        for (const draco::PointIndex& point : mesh->face(face)) result.indices.push_back(point.value());
    }
    return result;
}

}  // namespace lucida::gltf
