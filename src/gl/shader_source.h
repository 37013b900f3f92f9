#pragma once

#include <string>
#include <vector>

namespace lucida::gl {

// GLSL with its #includes resolved among the built-in shaders, each at most once.
struct ShaderSource {
    std::string text;
    std::vector<std::string> files;  // by the number that #line gives them, and so a driver's log
};

ShaderSource assemble(std::string_view code, int glslVersion);

}  // namespace lucida::gl
