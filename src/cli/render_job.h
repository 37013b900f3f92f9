#pragma once

#include "cli/commands.h"
#include "cli/terminal.h"
#include "gl/headless.h"
#include "output/still.h"

namespace lucida {

// Renders a command's pictures one after another on one device, with one progress bar and one set of figures.
class RenderJob {
public:
    enum class WhenStopped { Save, Drop };

    RenderJob(const RenderOptions& options, int pictures, WhenStopped whenStopped);

    // Returns whether it ran to its end. `checkpointSuffix` tells this picture's checkpoint from the others'.
    bool shoot(const Scene& scene, const std::vector<Path>& outputs, const std::string& checkpointSuffix = "",
               const Shutter& shutter = {});
    // The picture is finished for good, or part of something that is.
    void removeCheckpoint(const std::string& suffix) const;
    bool isComplete() const { return shot_ == pictures_; }
    // Writes the figures, and says what was done. Throws if pictures were dropped.
    void finish(std::string_view product);

private:
    StillOptions stillOptions(const std::vector<Path>& outputs, const std::string& checkpointSuffix,
                              const Shutter& shutter) const;
    void work(Still& still, Warnings& warnings);
    std::string stats() const;

    const RenderOptions& options_;
    int pictures_;
    WhenStopped whenStopped_;
    std::optional<FileLock> lock_;  // of the checkpoint
    gl::HeadlessContext context_;
    Renderer renderer_;
    Darkroom darkroom_;
    std::optional<ProgressBar> bar_;

    int shot_ = 0;
    ivec2 size_{0};
    double startupSeconds_ = 0;
    Renderer::Progress total_;  // with the samples of the last picture
};

std::vector<Path> pathsOf(const std::vector<std::string>& names);

}  // namespace lucida
