#pragma once

#include <variant>
#include <vector>

#include "gl/buffer.h"
#include "gl/program.h"
#include "gl/texture.h"

namespace lucida::gl {

constexpr uint mostGroups = 65535;  // along each axis of a dispatch; OpenGL promises no more

// What a program reads and writes, and its constants, each under the name that it has in the shader. A name that the
// program lacks is ignored, since a specialised kernel leaves out what its scene does not need. The resources and the
// names must outlive the list.
class Bindings {
public:
    using Resource = std::variant<const Texture*, const Table*, const Buffer*>;
    using Constant = std::variant<bool, int, uint, float, vec2, vec3, vec4>;

    template <class Kind>
    Bindings& reads(std::string_view name, const Kind& resource) {
        accesses_.push_back({name, &resource, false});
        return *this;
    }
    // The program may read it too.
    template <class Kind>
    Bindings& writes(std::string_view name, const Kind& resource) {
        accesses_.push_back({name, &resource, true});
        return *this;
    }
    Bindings& constant(std::string_view name, Constant value) {
        constants_.emplace_back(name, value);
        return *this;
    }

    // Makes the program current with these resources, and returns the memory barriers that its accesses need.
    GLbitfield applyTo(const Program& program) const;

private:
    struct Access {
        std::string_view name;
        Resource resource;
        bool isWritten = false;
    };

    std::vector<Access> accesses_;
    std::vector<std::pair<std::string_view, Constant>> constants_;
};

// Each of these first waits for the earlier writes that it could see, and for nothing else.
void dispatch(const Program& kernel, const Bindings& bindings, uvec3 groups);
// The number of groups is three integers in a buffer.
void dispatchIndirect(const Program& kernel, const Bindings& bindings, const Buffer& groups, size_t offset);
// Draws a strip of four vertices that have no attributes.
void drawQuad(const Program& program, const Bindings& bindings, const VertexArray& noAttributes);

// The work groups of 8 x 8 invocations that cover these pixels.
inline uvec3 groupsOver(ivec2 pixels) {
    return {(pixels + 7) / 8, 1};
}

}  // namespace lucida::gl
