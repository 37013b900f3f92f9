#pragma once

#include "io/image/image_writer.h"

// What Lucida's PNGs and EXRs say about themselves. docs/formats.md has the layout.
namespace lucida {

constexpr const char* sceneNote = "lucida.scene";    // the text of a scene file in the picture's folder
constexpr const char* renderNote = "lucida.render";  // a RenderNote

// Nothing for any other file, or for a picture that is not Lucida's.
std::optional<std::string> sceneInPicture(const Path& path);

// Which samples of what an EXR holds.
struct RenderNote {
    std::string identity;             // from io/scene_identity.h
    std::vector<ivec2> sampleRanges;  // each from its first sample to after its last
    bool isDenoised = false;
    // Of a checkpoint:
    std::optional<Region> region;
    double seconds = 0;
    std::uint64_t rays = 0;

    std::string text() const;
    // Throws if there is none.
    static RenderNote of(const ImageHeader& header);
};

}  // namespace lucida
