#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>
#include "output/sequence.h"

namespace lucida {

struct SceneOptions {
    std::string file;
    std::vector<std::string> assignments;  // KEY=VALUE, with the short forms spelt out
};

struct ViewerOptions {
    SceneOptions scene;
    ivec2 size{1280, 720};
    std::optional<std::uint32_t> gallery;  // its first seed
};

struct RenderOptions {
    SceneOptions scene;
    std::vector<std::string> outputs;
    std::string look;  // a name, `all`, or empty
    std::string view;
    std::optional<int> samples;
    std::optional<double> seconds;
    int firstSample = 0;
    bool hasLayers = false;
    bool steadies = true;
    bool dresses = false;
    bool isLive = false;
    float liveShare = 1;
    std::string checkpoint;
    double checkpointSeconds = 60;
    std::optional<int> tilePixels;
    std::string statsFile;
    std::optional<int> device;
    bool quiet = false;
};

struct BatchOptions {
    RenderOptions render;
    std::string folder;
    std::uint32_t seed = 1;
    int count = 1;
};

struct InfoOptions {
    SceneOptions scene;  // the file may be empty
    std::optional<int> device;
    bool json = false;
};

void viewerCommand(const ViewerOptions& options);
void renderCommand(const RenderOptions& options, const SequenceOptions& sequence);
void randomCommand(std::uint32_t seed, const std::vector<std::string>& assignments, const std::string& output);
void batchCommand(const BatchOptions& options);
void mergeCommand(const std::vector<std::string>& parts, const RenderOptions& options);
void infoCommand(const InfoOptions& options);
void benchCommand(const InfoOptions& options);
void checkCommand(const InfoOptions& options);

}  // namespace lucida
