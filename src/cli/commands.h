#pragma once

#include <optional>
#include <string>
#include <vector>

namespace lucida {

struct SceneOptions {
    std::string file;
    std::vector<std::string> assignments;  // KEY=VALUE, with the short forms spelt out
};

struct RenderOptions {
    SceneOptions scene;
    std::vector<std::string> outputs;
    std::optional<int> samples;
    std::optional<double> seconds;
    int firstSample = 0;
    std::string statsFile;
    std::optional<int> device;
    bool quiet = false;
};

struct InfoOptions {
    SceneOptions scene;  // the file may be empty
    std::optional<int> device;
    bool json = false;
};

void renderCommand(const RenderOptions& options);
void infoCommand(const InfoOptions& options);

}  // namespace lucida
