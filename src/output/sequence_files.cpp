#include "output/sequence_files.h"

#include <random>

#include "output/contact_sheet.h"

namespace lucida {
namespace {

bool isNumbered(const Path& output) {
    return utf8(output.filename()).find('#') != std::string::npos;
}

// The last run of # in the file's own name becomes the number.
Path numbered(const Path& pattern, int frame) {
    std::string name = utf8(pattern.filename());
    const size_t end = name.rfind('#') + 1;
    const size_t start = name.find_last_not_of('#', end - 1) + 1;
    return pattern.parent_path() /
           pathFromUtf8(name.replace(start, end - start, fmt::format("{:0{}}", frame, end - start)));
}

std::vector<int> framesOf(FrameRange range, int count) {
    if (range.parts) {
        const auto endOf = [&](std::int64_t part) { return static_cast<int>(part * count / *range.parts); };
        range = {endOf(range.first - 1) + 1, endOf(range.first)};
    }
    if (range.last > count) throw Error("there is no frame {}: the sequence has {}", *range.last, count);
    std::vector<int> frames;
    for (int frame = range.first; frame <= range.last.value_or(count); frame += range.step) frames.push_back(frame);
    return frames;
}

}  // namespace

SequenceFiles::SequenceFiles(const Sequence& sequence, const StillOptions& options)
    : sequence_(sequence),
      frames_(framesOf(sequence.options().range, sequence.count())),
      keepsScratch_(!options.checkpoint.empty()),
      hasCheckpoint_(!options.checkpoint.empty()) {
    std::vector<Path> films;
    for (const Path& output : options.outputs)
        (isMovieFile(output) ? films : isNumbered(output) ? patterns_ : sheets_).push_back(output);
    for (const Path& sheet : sheets_) {
        if (!needsToneMapping({sheet}))
            throw Error("{}: a sheet of frames is a .png or a .jpg; for a file each, put #### in the name",
                        utf8(sheet));
    }
    checkOutputs(sheets_, {1, 1});
    if (!sheets_.empty()) chooseFramesOfSheets(options.checkpoint);

    const Scene first = sequence.scene(1);
    const std::string plan = sequence.plan(options);
    log_.emplace(options.checkpoint, first, plan);
    for (const Path& film : films) movies_.emplace_back(film, first, plan, sequence.options().framesPerSecond);
}

// A sheet is made from 8-bit frames. If none are asked for, some are made for it, where a later run can find them.
void SequenceFiles::chooseFramesOfSheets(const Path& checkpoint) {
    const auto shown = std::ranges::find_if(patterns_, [](const Path& each) { return needsToneMapping({each}); });
    areSheetFramesScratch_ = shown == patterns_.end();
    Path scratch =
        hasCheckpoint_ ? checkpoint : folderOf(sheets_[0]) / fmt::format(".lucida-{:08x}", std::random_device()());
    sheetFrames_ = areSheetFramesScratch_ ? patterns_.emplace_back(scratch += ".#.png") : *shown;
}

SequenceFiles::~SequenceFiles() {
    std::error_code ignored;
    for (size_t i = 0; i < frames_.size() && areSheetFramesScratch_ && !keepsScratch_; ++i)
        std::filesystem::remove(numbered(sheetFrames_, frames_[i]), ignored);
}

// A film's frames need no checkpoint, since they wait in a folder of their own.
bool SequenceFiles::has(int frame) const {
    std::optional<ContentHash> known;
    const auto fingerprint = [&] { return known ? *known : known.emplace(sequence_.fingerprint(frame)); };
    if (!patterns_.empty()) {
        const auto isWhole = [&](const Path& pattern) { return isWholePicture(numbered(pattern, frame)); };
        if (!log_->has(frame) || !std::ranges::all_of(patterns_, isWhole)) return false;
        if (const std::optional<ContentHash> logged = log_->fingerprintOf(frame); logged && *logged != fingerprint())
            return false;
    }
    return std::ranges::all_of(movies_, [&](const Movie& movie) { return movie.hasFrame(frame, fingerprint); });
}

std::vector<Path> SequenceFiles::begin(int frame) {
    if (hasCheckpoint_ || !movies_.empty()) fingerprintInHand_ = sequence_.fingerprint(frame);
    std::vector<Path> paths = patterns_;
    for (Path& path : paths) path = numbered(path, frame);
    for (const Movie& movie : movies_) {
        movie.expectFrame(frame, fingerprintInHand_);
        paths.push_back(movie.framePath(frame));
    }
    return paths;
}

void SequenceFiles::finish(int frame, Warnings& warnings) {
    try {
        log_->add(frame, fingerprintInHand_);
    } catch (const Error& error) {
        warnings.push_back(fmt::format("{}; the sequence goes on without its checkpoint", error.what()));
    }
}

void SequenceFiles::saveSheets(const std::vector<int>& finished) const {
    ContactSheet sheet(static_cast<int>(finished.size()), sequence_.scene(finished[0]).film.size());
    for (size_t i = 0; i < finished.size(); ++i)
        sheet.place(static_cast<int>(i), numbered(sheetFrames_, finished[i]), sequence_.label(finished[i]));
    for (const Path& path : sheets_) {
        if (finished == frames_ || !std::filesystem::exists(path)) sheet.save(path);
    }
}

void SequenceFiles::assemble(const std::vector<int>& finished, Warnings& warnings) {
    const bool isWhole = finished == frames_;
    if (!sheets_.empty() && !finished.empty()) saveSheets(finished);
    for (const Movie& movie : movies_) {
        if (!finished.empty() && (isWhole || !std::filesystem::exists(movie.file()))) movie.encode(finished);
        if (!isWhole)
            warnings.push_back(fmt::format("the same command goes on from the frames in {}", utf8(movie.folder())));
    }
    if (!isWhole) return;
    std::ranges::for_each(movies_, &Movie::removeFrames);
    keepsScratch_ = false;
}

}  // namespace lucida
