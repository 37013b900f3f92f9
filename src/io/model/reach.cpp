#include "io/model/reach.h"

#include <algorithm>

#include "core/text.h"

namespace lucida {

bool checkReach(const Path& model, const Path& file) {
    const bool refuses = choiceInEnvironment("LUCIDA_OUTSIDE_FILES", {"warn", "refuse"}) == 1U;
    std::error_code error;
    const Path real = std::filesystem::canonical(file, error);
    if (error || real == std::filesystem::canonical(model, error)) return false;
    const Path folder = folderOf(model);
    if (std::ranges::mismatch(folder, real).in1 == folder.end()) return false;
    if (refuses) throw Error("it refers to {}, outside its own folder, which LUCIDA_OUTSIDE_FILES refuses", utf8(file));
    return true;
}

void checkReach(const Path& model, const Path& file, Warnings& warnings) {
    // One example says enough, where a whole folder of textures lies beside the model's.
    constexpr std::string_view opening = "it reads files outside its own folder, such as ";
    const auto isSaid = [&](const std::string& warning) { return warning.starts_with(opening); };
    if (checkReach(model, file) && std::ranges::none_of(warnings, isSaid))
        warnings.push_back(std::string(opening) + utf8(file.lexically_normal()));
}

}  // namespace lucida
