#include <fmt/format.h>

#include <random>

#include "cli/render_job.h"
#include "output/contact_sheet.h"
#include "output/frame_log.h"
#include "output/movie.h"
#include "output/sequence.h"
#include "scene/names.h"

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

// The frames' own files, and the sheets and films that show them all.
class Outputs {
public:
    Outputs(const std::vector<Path>& outputs, const std::string& checkpoint) {
        for (const Path& output : outputs)
            (isMovieFile(output) ? movieFiles_ : isNumbered(output) ? patterns_ : sheets_).push_back(output);
        for (const Path& sheet : sheets_) {
            if (needsToneMapping({sheet})) continue;
            throw Error("{}: a sheet of frames is a .png or a .jpg; for a file each, put #### in the name",
                        utf8(sheet));
        }
        checkOutputs(sheets_, {1, 1});
        if (sheets_.empty()) return;
        const auto shown = std::ranges::find_if(patterns_, [](const Path& each) { return needsToneMapping({each}); });
        hasScratch_ = shown == patterns_.end();
        // With a checkpoint, a later run must find them.
        const Path scratch = checkpoint.empty()
                                 ? folderOf(sheets_[0]) / fmt::format(".lucida-{:08x}", std::random_device()())
                                 : pathFromUtf8(checkpoint);
        shown_ = hasScratch_ ? patterns_.emplace_back(Path(scratch) += ".#.png") : *shown;
    }

    void openMovies(const Scene& first, const std::string& plan, double framesPerSecond) {
        for (const Path& file : movieFiles_) movies_.emplace_back(file, first, plan, framesPerSecond);
    }

    // A film's frames need no checkpoint: their folder is named after what they show.
    bool hasFilmed(int frame) const { return patterns_.empty() && std::ranges::all_of(of(frame), isWholePicture); }

    // An unfinished film replaces none, and keeps its frames.
    void saveMovies(const std::vector<int>& frames, bool isFinished) const {
        for (const Movie& movie : movies_) {
            if (!frames.empty() && (isFinished || !std::filesystem::exists(movie.file()))) movie.encode(frames);
            if (!isFinished)
                printWarnings({fmt::format("the same command goes on from the frames in {}", utf8(movie.folder()))});
        }
        if (isFinished) std::ranges::for_each(movies_, &Movie::removeFrames);
    }

    std::vector<Path> of(int frame) const {
        std::vector<Path> paths = patterns_;
        for (Path& path : paths) path = numbered(path, frame);
        for (const Movie& movie : movies_) paths.push_back(movie.framePath(frame));
        return paths;
    }

    // An unfinished sheet replaces none.
    void saveSheets(const Sequence& sequence, const std::vector<int>& frames, bool isFinished) const {
        if (sheets_.empty() || frames.empty()) return;
        ContactSheet sheet(static_cast<int>(frames.size()), sequence.scene(frames[0]).film.size());
        for (size_t i = 0; i < frames.size(); ++i)
            sheet.place(static_cast<int>(i), numbered(shown_, frames[i]), sequence.label(frames[i]));
        for (const Path& path : sheets_) {
            if (isFinished || !std::filesystem::exists(path)) sheet.save(path);
        }
    }

    void removeScratch(const std::vector<int>& frames) const {
        std::error_code ignored;
        for (size_t i = 0; i < frames.size() && hasScratch_; ++i)
            std::filesystem::remove(numbered(shown_, frames[i]), ignored);
    }

private:
    std::vector<Path> patterns_;
    std::vector<Path> sheets_;
    std::vector<Path> movieFiles_;
    std::vector<Movie> movies_;
    Path shown_;
    bool hasScratch_ = false;
};

std::vector<int> framesOf(const FrameRange& range, int count) {
    if (range.last > count) throw Error("there is no frame {}: the sequence has {}", *range.last, count);
    std::vector<int> frames;
    for (int frame = range.first; frame <= range.last.value_or(count); frame += range.step) frames.push_back(frame);
    return frames;
}

}  // namespace

void sequenceCommand(const RenderOptions& options, const SequenceOptions& sequenceOptions) {
    Outputs outputs(pathsOf(options.outputs), options.checkpoint);
    Assets assets;
    std::optional<Sequence> loaded;
    whileLoading(options.quiet, startTask([&] {
                     SceneDraft draft = openScene(options.scene.file, assets);
                     applyAssignments(draft, options.scene.assignments);
                     finishScene(draft, options.scene.file);
                     within(options.scene.file, [&] { loaded.emplace(draft, sequenceOptions); });
                 }));
    const Sequence& sequence = *loaded;
    printWarnings(assets.takeWarnings());
    const std::vector<int> frames = framesOf(sequenceOptions.range, sequence.count());
    if (frames.empty()) printWarnings({fmt::format("the range holds none of the {} frames", sequence.count())});
    const std::string plan = sequence.plan({.samples = options.samples,
                                            .seconds = options.seconds,
                                            .firstSample = options.firstSample,
                                            .hasLayers = options.hasLayers});
    FrameLog log(pathFromUtf8(options.checkpoint), sequence.scene(1), plan);
    outputs.openMovies(sequence.scene(1), plan, sequenceOptions.framesPerSecond);
    std::vector<int> missing = frames;
    std::erase_if(missing, [&](int frame) { return log.has(frame, outputs.of(frame)) || outputs.hasFilmed(frame); });

    RenderJob job(options, static_cast<int>(missing.size()), RenderJob::WhenStopped::Drop);
    std::vector<int> finished = frames;
    for (const int frame : missing) {
        const std::string suffix = fmt::format(".frame{}", frame);
        if (!job.shoot(sequence.scene(frame), outputs.of(frame), suffix, sequence.shutter(frame))) {
            std::erase_if(finished, [&](int each) { return each >= frame; });
            break;
        }
        try {
            log.add(frame);
        } catch (const Error& error) {
            printWarnings({fmt::format("{}; the sequence goes on without its checkpoint", error.what())});
        }
        job.removeCheckpoint(suffix);
    }
    outputs.saveSheets(sequence, finished, finished == frames);
    outputs.saveMovies(finished, finished == frames);
    if (options.checkpoint.empty() || finished == frames) outputs.removeScratch(frames);
    job.finish(fmt::format("{}", fmt::join(options.outputs, ", ")));
}

}  // namespace lucida
