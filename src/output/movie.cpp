#include "output/movie.h"

#include "core/error.h"
#include "core/process.h"
#include "core/progress.h"
#include "core/text.h"
#include "io/scene/scene_identity.h"
#include "output/picture_files.h"

namespace lucida {
namespace {

using Arguments = std::vector<std::string>;

// Returns the lines that it printed.
Arguments ffmpeg(Arguments arguments, const Path& workingFolder = {}) {
    const char* named = std::getenv("LUCIDA_FFMPEG");
    const Path program = pathFromUtf8(named != nullptr ? named : "ffmpeg");
    arguments.insert(arguments.begin(), {utf8(program.has_parent_path() ? absolute(program) : program), "-hide_banner",
                                         "-loglevel", "error", "-y"});
    Arguments lines;
    const ProgramEnd end = runProgram(
        arguments, [&](std::string_view line) { lines.emplace_back(line); }, workingFolder);
    if (end.kind == ProgramEnd::Kind::NotFound)
        throw Error("a film needs ffmpeg, which was not found; install it, or name it in LUCIDA_FFMPEG");
    if (!end.succeeded()) throw Error("ffmpeg failed: {}", lines.empty() ? "it gave no reason" : lines[0]);
    return lines;
}

std::string encoderFor(const Path& file) {
    return extensionOf(file) == ".gif" ? "gif" : extensionOf(file) == ".webm" ? "libvpx-vp9" : "libx264";
}

// Players want 4:2:0, which has an even size, and guess the matrix unless it is stated.
Arguments videoOptions(const Path& file, ivec2 size, bool hasAlpha) {
    if (extensionOf(file) == ".gif") return {"-vf", "split[a][b];[a]palettegen[p];[b][p]paletteuse", "-loop", "0"};
    const bool isWebm = extensionOf(file) == ".webm";
    const ivec2 even = (size + 1) / 2 * 2;
    const char* onWhite =
        hasAlpha && !isWebm ? "split[a][b];[a]lutrgb=r=255:g=255:b=255:a=255[w];[w][b]overlay=format=rgb," : "";
    return {
        "-vf",
        fmt::format("{}scale={}:{}:out_color_matrix=bt709:flags=accurate_rnd+full_chroma_int", onWhite, even.x, even.y),
        "-pix_fmt",
        hasAlpha && isWebm ? "yuva420p" : "yuv420p",
        "-colorspace",
        "bt709",
        "-color_primaries",
        "bt709",
        "-color_trc",
        "iec61966-2-1",
        "-crf",
        isWebm ? "24" : "16",
        isWebm ? "-b:v" : "-movflags",
        isWebm ? "0" : "+faststart"};
}

}  // namespace

bool isMovieFile(const Path& path) {
    return extensionOf(path) == ".mp4" || extensionOf(path) == ".webm" || extensionOf(path) == ".gif";
}

Movie::Movie(Path file, const Scene& first, const std::string& plan, double framesPerSecond)
    : file_(std::move(file)),
      size_(first.film.size()),
      framesPerSecond_(framesPerSecond),
      hasAlpha_(first.film.background == Background::Transparent) {
    checkWritable(file_);
    within(utf8(file_), [&] {
        const std::string encoder = " " + encoderFor(file_) + " ";
        const auto offers = [&](const std::string& line) { return line.find(encoder) != std::string::npos; };
        if (std::ranges::none_of(ffmpeg({"-encoders"}), offers))
            throw Error("this ffmpeg was built without{}", encoder);
    });
    const auto name = static_cast<uint>(std::hash<std::string>()(identityOf(first) + plan));
    folder_ = folderOf(file_) / (file_.filename() += fmt::format(".frames-{:08x}", name));
    std::filesystem::create_directory(folder_);
}

// A frame of version 0.1 has no fingerprint beside it, and is trusted as it was then.
bool Movie::hasFrame(int frame, const std::function<ContentHash()>& fingerprint) const {
    return isWholePicture(framePath(frame)) &&
           (!exists(fingerprintPath(frame)) ||
            readFile(fingerprintPath(frame)) == fmt::format("{:016x}", fingerprint()));
}

// In this order, a kill at any moment leaves no picture beside the fingerprint of another.
void Movie::expectFrame(int frame, ContentHash fingerprint) const {
    std::filesystem::remove(framePath(frame));
    writeFile(fingerprintPath(frame), fmt::format("{:016x}", fingerprint));
}

// ffmpeg takes paths for URLs, in which # and ? have a meaning, and % starts a pattern. So it runs in the frames'
// folder, and sees only names of ours.
void Movie::encode(const std::vector<int>& frames) const {
    const Activity activity("Joining the frames");
    std::string list;
    for (const int frame : frames) list += fmt::format("file {}.png\noption pattern_type none\n", frame);
    writeFile(folder_ / "frames.txt", list);
    const Path draft = folder_ / ("film" + extensionOf(file_));
    Arguments arguments{"-r",    fmt::format("{}", framesPerSecond_),
                        "-f",    "concat",
                        "-safe", "0",
                        "-i",    "frames.txt",
                        "-c:v",  encoderFor(file_)};
    std::ranges::copy(videoOptions(file_, size_, hasAlpha_), std::back_inserter(arguments));
    arguments.push_back(utf8(draft.filename()));
    within(fmt::format("{}, whose frames are kept in {}", utf8(file_), utf8(folder_)),
           [&] { ffmpeg(arguments, folder_); });
    writeFile(file_, readFile(draft));
}

void Movie::removeFrames() const {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
}

}  // namespace lucida
