#include "gl/shader_source.h"

#include <algorithm>

#include "core/embedded.h"
#include "core/error.h"

namespace lucida::gl {
namespace {

void append(ShaderSource& source, std::string_view name, std::string_view code) {
    constexpr std::string_view directive = "#include \"";
    const size_t file = source.files.size();
    source.files.emplace_back(name);
    source.text += fmt::format("#line 1 {}\n", file);
    for (int number = 1; !code.empty(); ++number) {
        const std::string_view line = code.substr(0, code.find('\n'));
        code.remove_prefix(std::min(line.size() + 1, code.size()));
        if (!line.starts_with(directive)) {
            source.text.append(line).push_back('\n');
            continue;
        }
        const std::string_view included = line.substr(directive.size(), line.rfind('"') - directive.size());
        const auto found = embeddedShaders().find(included);
        if (found == embeddedShaders().end()) throw Error("{}:{}: there is no shader {}", name, number, included);
        if (std::ranges::find(source.files, included) == source.files.end()) append(source, included, found->second);
        source.text += fmt::format("#line {} {}\n", number + 1, file);
    }
}

}  // namespace

ShaderSource assemble(std::string_view code, int glslVersion) {
    ShaderSource source{.text = fmt::format("#version {} core\n", glslVersion)};
    append(source, "prologue", code);
    return source;
}

}  // namespace lucida::gl
