#include "io/model/ply_header.h"

#include "core/error.h"
#include "core/text.h"
#include "io/words.h"
#include "scene/names.h"

namespace lucida {
namespace {

NumberType typeNamed(std::string_view word) {
    constexpr auto names = spelt("char", "uchar", "short", "ushort", "int", "uint", "float", "double", "int8", "uint8",
                                 "int16", "uint16", "int32", "uint32", "float32", "float64");
    const auto* const found = std::find(names.data(), names.data() + names.size(), word);
    if (found == names.data() + names.size()) throw Error("\"{}\" is no PLY type", excerpt(word));
    return static_cast<NumberType>((found - names.data()) % 8);
}

std::optional<std::endian> byteOrderNamed(std::string_view word) {
    if (word == "binary_little_endian") return std::endian::little;
    if (word == "binary_big_endian") return std::endian::big;
    if (word != "ascii") throw Error("\"{}\" is no PLY format", excerpt(word));
    return std::nullopt;
}

void readLine(PlyHeader& header, std::string_view keyword, Words words) {
    if (keyword == "format") {
        header.byteOrder = byteOrderNamed(words.next());
    } else if (keyword == "element") {
        const std::string name = lowercase(words.next());
        const double count = words.number();
        if (!(count >= 0 && count < 1e15)) throw Error("the count is out of range");
        header.elements.push_back({name, static_cast<size_t>(count)});
    } else if (keyword == "property") {
        if (header.elements.empty()) throw Error("a property stands before any element");
        PlyHeader::Property& property = header.elements.back().properties.emplace_back();
        if (words.peek() == "list") {
            words.next();
            property.countType = typeNamed(words.next());
        }
        property.type = typeNamed(words.next());
        property.name = lowercase(words.next());
    } else if (keyword == "comment" && lowercase(words.next()) == "texturefile") {
        header.textureFiles.emplace_back(words.rest());
    }
}

void checkCounts(const PlyHeader& header) {
    size_t left = header.data.size() + 1;  // text need not end in a blank
    for (const PlyHeader::Element& element : header.elements) {
        size_t least = 0;
        for (const auto& property : element.properties)
            least += header.byteOrder ? sizeOf(property.countType.value_or(property.type)) : 2;
        if (least > 0 && element.count > left / least) {
            throw Error("the file is cut short: its header promises {} of \"{}\", and there is no room for them",
                        element.count, excerpt(element.name));
        }
        left -= element.count * least;
    }
}

}  // namespace

PlyHeader parsePlyHeader(std::string_view bytes) {
    Lines lines(bytes);
    std::string_view first;
    while (first.empty() && !lines.rest().empty()) first = trimmed(lines.next().value_or(""));
    if (lowercase(first) != "ply") throw Error("this is no PLY file: it does not begin with \"ply\"");
    PlyHeader header;
    while (const auto line = lines.next()) {
        Words words(*line);
        const std::string keyword = lowercase(words.next());
        if (keyword == "end_header") {
            header.data = lines.rest();
            checkCounts(header);
            return header;
        }
        within(fmt::format("line {}", lines.number()), [&] { readLine(header, keyword, words); });
    }
    throw Error("the file is cut short: its header has no end_header");
}

}  // namespace lucida
