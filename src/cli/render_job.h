#pragma once

#include "cli/commands.h"
#include "cli/terminal.h"
#include "output/shot_runner.h"

namespace lucida {

// Has a session run shots for a command, with one progress bar and one set of figures, and heeds stop signals.
class RenderJob {
public:
    // `files` names the checkpoint, which is locked meanwhile, and where the figures go. `shots` is how many will be
    // run.
    RenderJob(Session& session, const StillOptions& files, bool quiet, int shots = 1);

    // Returns whether the shot has run to its end. After a stop signal, `savesUnfinished` saves the picture in hand.
    bool run(Shot shot, bool savesUnfinished);
    // Writes the figures, and says what was done. Throws if a signal has left pictures unmade.
    void finish(std::string_view product);

private:
    std::string statistics();

    Session& session_;
    Path statisticsFile_;
    bool quiet_;
    int shots_;
    std::optional<FileLock> lock_;
    std::optional<ProgressBar> bar_;

    int shotsRun_ = 0;
    ShotRunner::Progress done_;  // summed over the shots that have been run
    std::optional<double> startupSeconds_;
};

std::vector<Path> pathsOf(const std::vector<std::string>& names);
StillOptions stillOptionsOf(const RenderOptions& options);
// Prints the warnings of opening the device.
std::unique_ptr<Session> openSession(std::optional<int> device);

}  // namespace lucida
