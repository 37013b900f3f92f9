#pragma once

#include "io/scene/picture_notes.h"
#include "render/presenter.h"

namespace lucida {

// The files of one picture, written band by band and replaced together.
class PictureFiles {
public:
    // Each PNG and EXR carries the scene, as `sceneTextFor` its folder gives it, and each EXR the note and `ofExr`.
    PictureFiles(const std::vector<Path>& outputs, const Film& film,
                 const std::function<std::string(const Path& folder)>& sceneTextFor, const RenderNote& note,
                 const Metadata& ofExr = {});

    // The film's pictureChannels, and any others. Tone mapping needs an OpenGL context.
    void write(Channels channels);
    // Bloom and metering need the whole picture. If it is written in several bands, give a small copy of it first.
    void survey(const Raster<vec4>& whole);
    void commit();

private:
    ByteImage develop(const Channels& channels);

    Film film_;
    int rowsWritten_ = 0;
    bool hasOverview_ = false;
    bool needsScreen_ = false;
    std::optional<Presenter> presenter_;
    FileBatch files_;
    std::vector<std::pair<Path, std::unique_ptr<ImageWriter>>> writers_;
};

// A Darkroom's picture of a whole film, in one step.
void savePicture(const Path& path, const gl::Texture& picture, Scene scene, int samples);

// Whether a picture that Lucida has written is still there, from its start to its end.
bool isWholePicture(const Path& path);

bool anyIs(const std::vector<Path>& outputs, ImageFormat format);
inline bool needsToneMapping(const std::vector<Path>& outputs) {
    return anyIs(outputs, ImageFormat::Png) || anyIs(outputs, ImageFormat::Jpeg);
}

// Throws what writing them would, so that no render is lost to it.
void checkOutputs(const std::vector<Path>& outputs, ivec2 size);

}  // namespace lucida
