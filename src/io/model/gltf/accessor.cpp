#include "io/model/gltf/accessor.h"

#include "io/words.h"

namespace lucida::gltf {
namespace {

NumberType componentTypeOf(const JsonNode& owner) {
    constexpr std::uint64_t glByte = 5120;  // OpenGL's constants, in the order of NumberType
    return static_cast<NumberType>(
        owner["componentType"].integer(glByte, glByte + static_cast<int>(NumberType::Float)) - glByte);
}

size_t widthOf(const JsonNode& accessor) {
    static const std::map<std::string, size_t> widths{
        {"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
    const auto found = widths.find(accessor["type"].string());
    if (found == widths.end()) accessor["type"].expected("SCALAR, VEC2, VEC3, VEC4 or MAT4");
    return found->second;
}

// Elements in a buffer view, checked to lie within it.
class Stored {
public:
    Stored(Document& document, const JsonNode& owner, NumberType type, size_t width, size_t count) : type_(type) {
        const std::string_view view = document.view(owner["bufferView"]);
        const size_t elementBytes = width * sizeOf(type);
        const JsonNode stride = owner["bufferView"].lookUpIn(document["bufferViews"])["byteStride"];
        stride_ = stride.integerOr(0) == 0 ? elementBytes : stride.integer(elementBytes, 1 << 16);
        const size_t offset = owner["byteOffset"].integerOr(0);
        const size_t end = offset + (count == 0 ? 0 : (count - 1) * stride_ + elementBytes);
        if (end > view.size())
            owner.fail(fmt::format("its {} elements end at byte {}, but their buffer view has only {}", count, end,
                                   view.size()));
        bytes_ = view.substr(offset);
    }

    double at(size_t element, size_t component) const {
        return loadNumber(&bytes_[element * stride_ + component * sizeOf(type_)], type_);
    }

private:
    NumberType type_;
    size_t stride_;
    std::string_view bytes_;
};

template <class Number, class Convert>
Elements<Number> read(Document& document, const JsonNode& accessor, Convert convert) {
    const NumberType type = componentTypeOf(accessor);
    const size_t width = widthOf(accessor);
    const size_t count = accessor["count"].integer(0, limits::modelVertices);
    Elements<Number> result{width};
    const auto copy = [&](const Stored& stored, size_t from, size_t to) {
        for (size_t i = 0; i < width; ++i) result.numbers[to * width + i] = convert(stored.at(from, i));
    };

    if (accessor["bufferView"]) {
        const Stored stored(document, accessor, type, width, count);
        result.numbers.resize(count * width);
        for (size_t i = 0; i < count; ++i) copy(stored, i, i);
    } else {
        if (count > document.loadedBytes() + (1 << 16))
            accessor["count"].fail("it has no data, and is larger than the whole file");
        result.numbers.resize(count * width);
    }

    if (const JsonNode sparse = accessor["sparse"]) {
        const size_t changes = sparse["count"].integer(0, count);
        const Stored indices(document, sparse["indices"], componentTypeOf(sparse["indices"]), 1, changes);
        const Stored values(document, sparse["values"], type, width, changes);
        for (size_t i = 0; i < changes; ++i) {
            const double index = indices.at(i, 0);
            if (!(index >= 0 && index < static_cast<double>(count)))
                sparse.fail(fmt::format("it changes element {} of {}", index, count));
            copy(values, i, static_cast<size_t>(index));
        }
    }
    return result;
}

}  // namespace

double unitOf(const JsonNode& accessor) {
    return accessor["normalized"].booleanOr(false) ? lucida::unitOf(componentTypeOf(accessor)) : 1;
}

Floats readFloats(Document& document, const JsonNode& index) {
    const JsonNode accessor = index.lookUpIn(document["accessors"]);
    const double unit = unitOf(accessor);
    return read<float>(document, accessor,
                       [&](double value) { return toFloat(unit == 1 ? value : std::max(value / unit, -1.0)); });
}

std::vector<uint> readIndices(Document& document, const JsonNode& index) {
    const JsonNode accessor = index.lookUpIn(document["accessors"]);
    const auto convert = [&](double value) {
        if (!(value >= 0 && value <= std::numeric_limits<uint>::max()))
            accessor.fail(fmt::format("{} is no index", value));
        return static_cast<uint>(value);
    };
    return read<uint>(document, accessor, convert).numbers;
}

}  // namespace lucida::gltf
