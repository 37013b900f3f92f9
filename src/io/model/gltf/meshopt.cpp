#include "io/model/gltf/meshopt.h"

#include "core/process.h"
#include "io/importer.h"

#include <meshoptimizer.h>

namespace lucida::gltf {
namespace {

// KHR_meshopt_compression adds a vertex codec and a filter, which Debian 12's library lacks.
const SharedLibrary& newerLibrary() {
    static const SharedLibrary loaded = [] {
        const Path file = importersFolder() / "meshopt/lib/libmeshoptimizer.so";
        if (!exists(file)) setUpImporter("meshopt");
        const SharedLibrary library(file);
        if (!library) throw missingImporter("meshoptimizer 1 from conda-forge, and so micromamba");
        return library;
    }();
    return loaded;
}

// The library asserts these conditions, so they are checked first.
bool decodeStream(std::string& out, size_t count, size_t stride, std::string_view mode, std::string_view source) {
    const auto* data = reinterpret_cast<const unsigned char*>(source.data());
    if (mode == "ATTRIBUTES") {
        auto* decode = meshopt_decodeVertexBuffer;
        if (MESHOPTIMIZER_VERSION < 230 && source.starts_with('\xA1'))
            decode = newerLibrary().find<decltype(meshopt_decodeVertexBuffer)>("meshopt_decodeVertexBuffer");
        return stride % 4 == 0 && decode(out.data(), count, stride, data, source.size()) == 0;
    }
    if (stride != 2 && stride != 4) return false;
    if (mode == "TRIANGLES")
        return count % 3 == 0 && meshopt_decodeIndexBuffer(out.data(), count, stride, data, source.size()) == 0;
    return mode == "INDICES" && meshopt_decodeIndexSequence(out.data(), count, stride, data, source.size()) == 0;
}

bool undoFilter(std::string& out, size_t count, size_t stride, std::string_view filter) {
    if (filter == "OCTAHEDRAL" && (stride == 4 || stride == 8)) {
        meshopt_decodeFilterOct(out.data(), count, stride);
    } else if (filter == "QUATERNION" && stride == 8) {
        meshopt_decodeFilterQuat(out.data(), count, stride);
    } else if (filter == "EXPONENTIAL" && stride % 4 == 0) {
        meshopt_decodeFilterExp(out.data(), count, stride);
    } else if (filter == "COLOR" && (stride == 4 || stride == 8)) {
        newerLibrary().find<decltype(meshopt_decodeFilterOct)>("meshopt_decodeFilterColor")(out.data(), count, stride);
    } else {
        return filter == "NONE";
    }
    return true;
}

}  // namespace

std::string decodeMeshopt(const JsonNode& extension, std::string_view source) {
    constexpr size_t bestRatio = 1024;
    const size_t count = extension["count"].integer(1);
    const size_t stride = extension["byteStride"].integer(1, 256);
    if (count * stride > std::min<std::uint64_t>(bestRatio * source.size(), limits::fileBytes))
        extension["count"].fail("its data cannot hold that many");
    std::string bytes(count * stride, '\0');
    if (!decodeStream(bytes, count, stride, extension["mode"].string(), source) ||
        !undoFilter(bytes, count, stride, extension["filter"].stringOr("NONE"))) {
        extension.fail("the compressed data is damaged");
    }
    return bytes;
}

}  // namespace lucida::gltf
