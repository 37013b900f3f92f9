#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/bytes.h"

namespace lucida {

struct PlyHeader {
    struct Property {
        std::string name;
        NumberType type = NumberType::Float;
        std::optional<NumberType> countType;  // of a list
    };
    struct Element {
        std::string name;
        size_t count = 0;
        std::vector<Property> properties;
    };

    std::optional<std::endian> byteOrder;  // none for text
    std::vector<Element> elements;
    std::vector<std::string> textureFiles;
    std::string_view data;  // all that follows the header; long enough for the counts to be possible
};

PlyHeader parsePlyHeader(std::string_view bytes);

}  // namespace lucida
