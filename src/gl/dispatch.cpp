#include "gl/dispatch.h"

#include <algorithm>

namespace lucida::gl {
namespace {

using Input = Program::Input;

void setConstant(GLint location, const Bindings::Constant& constant) {
    std::visit(
        [&]<class Value>(const Value& value) {
            if constexpr (std::is_same_v<Value, bool> || std::is_same_v<Value, int>) glUniform1i(location, value);
            if constexpr (std::is_same_v<Value, uint>) glUniform1ui(location, value);
            if constexpr (std::is_same_v<Value, float>) glUniform1f(location, value);
            if constexpr (std::is_same_v<Value, vec2>) glUniform2fv(location, 1, &value.x);
            if constexpr (std::is_same_v<Value, vec3>) glUniform3fv(location, 1, &value.x);
            if constexpr (std::is_same_v<Value, vec4>) glUniform4fv(location, 1, &value.x);
        },
        constant);
}

// An `id` of 0 binds nothing. Leaving another program's texture there would make llvmpipe compile the kernel again.
void bindTo(const Input& input, GLuint id, GLenum format, bool isWritten) {
    switch (input.kind) {
        case Input::Kind::Sampler: glActiveTexture(GL_TEXTURE0 + input.slot); return glBindTexture(input.target, id);
        case Input::Kind::Image:
            return glBindImageTexture(input.slot, id, 0,
                                      input.target == GL_TEXTURE_3D || input.target == GL_TEXTURE_2D_ARRAY, 0,
                                      isWritten ? GL_READ_WRITE : GL_READ_ONLY, format);
        case Input::Kind::UniformBlock:
        case Input::Kind::StorageBlock: return glBindBufferBase(input.target, input.slot, id);
        case Input::Kind::Constant: return;
    }
}

// A barrier names the way in which memory is used after it, not the way in which it was written.
GLbitfield barrierBefore(Input::Kind use) {
    switch (use) {
        case Input::Kind::Sampler: return GL_TEXTURE_FETCH_BARRIER_BIT;
        case Input::Kind::Image: return GL_SHADER_IMAGE_ACCESS_BARRIER_BIT;
        case Input::Kind::UniformBlock: return GL_UNIFORM_BARRIER_BIT;
        default: return GL_SHADER_STORAGE_BARRIER_BIT;
    }
}

void awaitWrites(GLbitfield barriers) {
    if (barriers != 0) glMemoryBarrier(barriers);
}

}  // namespace

GLbitfield Bindings::applyTo(const Program& program) const {
    glUseProgram(program.id());
    GLbitfield barriers = 0;
    for (const Input& input : program.inputs()) {
        if (input.kind == Input::Kind::Constant) {
            const auto found = std::ranges::find(constants_, input.name, &decltype(constants_)::value_type::first);
            if (found != constants_.end()) setConstant(static_cast<GLint>(input.slot), found->second);
            continue;
        }
        const auto access = std::ranges::find(accesses_, input.name, &Access::name);
        if (access == accesses_.end()) {
            bindTo(input, 0, GL_RGBA32F, false);
            continue;
        }
        std::visit(
            [&](const auto* resource) {
                if (access->isWritten) resource->writes().note();
                if (resource->writes().areAny()) barriers |= barrierBefore(input.kind);
                if constexpr (requires { resource->format(); }) {
                    bindTo(input, resource->id(), resource->format(), access->isWritten);
                } else {
                    bindTo(input, resource->id(), 0, access->isWritten);
                }
            },
            access->resource);
    }
    return barriers;
}

void dispatch(const Program& kernel, const Bindings& bindings, uvec3 groups) {
    awaitWrites(bindings.applyTo(kernel));
    glDispatchCompute(groups.x, groups.y, groups.z);
}

void dispatchIndirect(const Program& kernel, const Bindings& bindings, const Buffer& groups, size_t offset) {
    awaitWrites(bindings.applyTo(kernel) | GL_COMMAND_BARRIER_BIT);
    glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, groups.id());
    glDispatchComputeIndirect(static_cast<GLintptr>(offset));
}

void drawQuad(const Program& program, const Bindings& bindings, const VertexArray& noAttributes) {
    awaitWrites(bindings.applyTo(program));
    glBindVertexArray(noAttributes.id());
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

}  // namespace lucida::gl
