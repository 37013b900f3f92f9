#pragma once

#include "core/vectors.h"
#include "io/bytes.h"
#include "io/model/gltf/document.h"

namespace lucida::gltf {

// An accessor's numbers, whatever form they were stored in.
template <class Number>
struct Elements {
    size_t width = 1;
    std::vector<Number> numbers;

    size_t count() const { return numbers.size() / width; }
    // `fill` stands in for the components that an element lacks.
    vec4 at(size_t index, float fill = 0) const {
        vec4 element(fill);
        for (size_t i = 0; i < std::min<size_t>(width, 4); ++i)
            element[static_cast<int>(i)] = static_cast<float>(numbers[index * width + i]);
        return element;
    }
    template <class Vector>
    std::vector<Vector> as(float fill = 0) const {
        std::vector<Vector> all(count());
        for (size_t i = 0; i < all.size(); ++i) all[i] = Vector(at(i, fill));
        return all;
    }
};

using Floats = Elements<float>;

// `index` names an accessor.
Floats readFloats(Document& document, const JsonNode& index);
std::vector<uint> readIndices(Document& document, const JsonNode& index);

// What the accessor's stored numbers are divided by.
double unitOf(const JsonNode& accessor);

}  // namespace lucida::gltf
