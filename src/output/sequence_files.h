#pragma once

#include "output/frame_log.h"
#include "output/movie.h"
#include "output/sequence.h"

namespace lucida {

// The files of a sequence: each frame's own, the contact sheets and films that show all frames, and the log that lets a
// later run go on.
class SequenceFiles {
public:
    // Throws what can be found before any rendering. The sequence must outlive this.
    SequenceFiles(const Sequence& sequence, const StillOptions& options);
    SequenceFiles(const SequenceFiles&) = delete;
    SequenceFiles& operator=(const SequenceFiles&) = delete;
    // Removes the frames that were made only for a sheet, unless a checkpoint may still need them.
    ~SequenceFiles();

    // The frames of the sequence's range, in order.
    const std::vector<int>& frames() const { return frames_; }
    // Whether an earlier run has made this frame, of the scene that it has now.
    bool has(int frame) const;
    // Returns the files that the frame is to be rendered to.
    std::vector<Path> begin(int frame);
    void finish(int frame, Warnings& warnings);

    // Makes the sheets and films of the frames that are finished. If some are not, these replace no older file.
    void assemble(const std::vector<int>& finished, Warnings& warnings);
    // Where the first film's frames wait; empty if there is no film.
    Path movieFolder() const { return movies_.empty() ? Path() : movies_[0].folder(); }

private:
    void chooseFramesOfSheets(const Path& checkpoint);
    void saveSheets(const std::vector<int>& finished) const;

    const Sequence& sequence_;
    std::vector<int> frames_;
    std::vector<Path> patterns_;
    std::vector<Path> sheets_;
    std::vector<Movie> movies_;
    std::optional<FrameLog> log_;
    Path sheetFrames_;  // the pattern of the frames that the sheets are made from
    bool areSheetFramesScratch_ = false;
    bool keepsScratch_ = false;
    bool hasCheckpoint_ = false;
    ContentHash fingerprintInHand_ = 0;
};

}  // namespace lucida
