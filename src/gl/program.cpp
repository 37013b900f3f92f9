#include "gl/program.h"

#include <algorithm>
#include <array>

namespace lucida::gl {
namespace {

std::vector<std::string> resourceNames(GLuint program, GLenum kind) {
    GLint count = 0;
    glGetProgramInterfaceiv(program, kind, GL_ACTIVE_RESOURCES, &count);
    std::vector<std::string> names;
    for (GLint i = 0; i < count; ++i) {
        std::array<char, 256> name{};
        glGetProgramResourceName(program, kind, i, name.size(), nullptr, name.data());
        names.emplace_back(name.data());
    }
    return names;
}

Program::Input inputOfType(GLint type) {
    using Kind = Program::Input::Kind;
    switch (type) {
        case GL_SAMPLER_2D: return {.kind = Kind::Sampler, .target = GL_TEXTURE_2D};
        case GL_SAMPLER_2D_ARRAY: return {.kind = Kind::Sampler, .target = GL_TEXTURE_2D_ARRAY};
        case GL_SAMPLER_3D: return {.kind = Kind::Sampler, .target = GL_TEXTURE_3D};
        case GL_UNSIGNED_INT_SAMPLER_BUFFER: return {.kind = Kind::Sampler, .target = GL_TEXTURE_BUFFER};
        case GL_IMAGE_2D: return {.kind = Kind::Image, .target = GL_TEXTURE_2D};
        case GL_IMAGE_2D_ARRAY: return {.kind = Kind::Image, .target = GL_TEXTURE_2D_ARRAY};
        case GL_IMAGE_3D: return {.kind = Kind::Image, .target = GL_TEXTURE_3D};
        case GL_UNSIGNED_INT_IMAGE_BUFFER: return {.kind = Kind::Image, .target = GL_TEXTURE_BUFFER};
        default: return {};
    }
}

// Each element of an array is an input of its own, named as in `atlases[2]`.
void assignUniforms(GLuint program, std::vector<Program::Input>& inputs) {
    constexpr std::array<GLenum, 3> properties{GL_BLOCK_INDEX, GL_TYPE, GL_ARRAY_SIZE};
    const std::vector<std::string> names = resourceNames(program, GL_UNIFORM);
    for (GLuint i = 0; i < names.size(); ++i) {
        std::array<GLint, 3> values{};
        glGetProgramResourceiv(program, GL_UNIFORM, i, 3, properties.data(), 3, nullptr, values.data());
        const auto [block, type, length] = values;
        for (GLint element = 0; block < 0 && element < length; ++element) {
            Program::Input input = inputOfType(type);
            input.name = names[i].ends_with("[0]")
                             ? fmt::format("{}[{}]", names[i].substr(0, names[i].size() - 3), element)
                             : names[i];
            const GLint location = glGetUniformLocation(program, input.name.c_str());
            const bool isConstant = input.kind == Program::Input::Kind::Constant;
            input.slot = isConstant ? location : std::ranges::count(inputs, input.kind, &Program::Input::kind);
            if (!isConstant) glProgramUniform1i(program, location, static_cast<GLint>(input.slot));
            inputs.push_back(std::move(input));
        }
    }
}

void assignBlocks(GLuint program, std::vector<Program::Input>& inputs) {
    GLuint index = 0;
    for (const std::string& name : resourceNames(program, GL_UNIFORM_BLOCK)) {
        glUniformBlockBinding(program, index, index);
        inputs.push_back({name, Program::Input::Kind::UniformBlock, GL_UNIFORM_BUFFER, index++});
    }
    index = 0;
    for (const std::string& name : resourceNames(program, GL_SHADER_STORAGE_BLOCK)) {
        glShaderStorageBlockBinding(program, index, index);
        inputs.push_back({name, Program::Input::Kind::StorageBlock, GL_SHADER_STORAGE_BUFFER, index++});
    }
}

}  // namespace

Program::Program(Compilation&& compilation) : id_(compilation.finish()) {
    assignUniforms(id_, inputs_);
    assignBlocks(id_, inputs_);
}

size_t Program::storageBlockSize(const char* name) const {
    const GLenum property = GL_BUFFER_DATA_SIZE;
    GLint size = 0;
    const GLuint block = glGetProgramResourceIndex(id_, GL_SHADER_STORAGE_BLOCK, name);
    glGetProgramResourceiv(id_, GL_SHADER_STORAGE_BLOCK, block, 1, &property, 1, nullptr, &size);
    return size;
}

std::string include(std::string_view path) {
    return fmt::format("#include \"{}\"\n", path);
}

}  // namespace lucida::gl
