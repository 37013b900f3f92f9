#include "io/importer.h"

#include "core/embedded.h"
#include "core/files_read.h"
#include "core/process.h"
#include "core/progress.h"
#include "core/text.h"
#include "io/model/reach.h"

#include <charconv>
#include <fstream>

namespace lucida {
namespace {

// Exit statuses with a meaning.
constexpr int notInstalled = 3;
constexpr int outOfMemory = 4;
constexpr int diskFull = 5;
constexpr int windowsStub = 9009;  // Windows has a python.exe that only points to its store

bool isMissing(ProgramEnd end) {
    using Kind = ProgramEnd::Kind;
    return end.kind == Kind::NotFound ||
           (end.kind == Kind::Exited && (end.status == notInstalled || end.status == windowsStub));
}

Error noRoomToConvert() {
    return Error("there is no room on the disk to convert it in {}", utf8(std::filesystem::temp_directory_path()));
}

// Without one in the importers' folder, it is the PATH's.
std::string helperNamed(std::string_view name) {
    const Path own = importersFolder() / "bin" / name;
    return exists(own) ? utf8(own) : std::string(name);
}

std::vector<std::string> commandOf(const Importer& importer, const Path& scratch) {
    if (!importer.program.empty()) return {helperNamed(importer.program)};
    for (const auto& [name, text] : embeddedImporters()) {
        if (!(std::ofstream(scratch / name, std::ios::binary) << text << std::flush)) throw noRoomToConvert();
    }
    const char* named = std::getenv("LUCIDA_PYTHON");
    return {named != nullptr ? named : helperNamed(LUCIDA_PYTHON_NAME), "-EX", "utf8", utf8(scratch / "convert.py")};
}

}  // namespace

const Importer* importerOf(const Path& model) {
    static constexpr Importer fbx{"fbx", "", "the Python packages ufbx and numpy"};
    static constexpr Importer usd{"usd", "", "the Python packages usd-core and numpy"};
    static constexpr Importer threeMf{"3mf", "", "the Python package numpy"};
    static constexpr Importer cad{"cad", "", "Open CASCADE, as the Python package cadquery-ocp-novtk"};
    static const std::map<std::string, const Importer*> byExtension{
        {".fbx", &fbx},  {".usd", &usd}, {".usda", &usd}, {".usdc", &usd}, {".usdz", &usd}, {".3mf", &threeMf},
        {".step", &cad}, {".stp", &cad}, {".stpz", &cad}, {".iges", &cad}, {".igs", &cad}};
    const auto found = byExtension.find(extensionOf(model));
    return found != byExtension.end() ? found->second : nullptr;
}

Path importersFolder() {
    const char* named = std::getenv("LUCIDA_IMPORTERS");
    return named != nullptr ? pathFromUtf8(named) : extraFolder("importers");
}

Error missingImporter(std::string_view library) {
    return Error(
        "reading it needs {}; Lucida's archive and .deb have that, pip's lucida[formats] has the Python packages, and "
        "in a "
        "checkout scripts/add_importers sets it up, in {} or where LUCIDA_IMPORTERS says",
        library, utf8(importersFolder()));
}

bool setUpImporter(std::string_view format) {
    const Path script = importersFolder() / "setup";
    if (!exists(script)) return false;
    const Activity activity("Setting up the reader of this format");
    std::string lastLine;
    const ProgramEnd end = runProgram({utf8(script), utf8(importersFolder()), std::string(format)},
                                      [&](std::string_view line) { lastLine = line.substr(0, 200); });
    if (!end.succeeded())
        throw Error("its reader could not be set up, and will be tried again next time: {}", lastLine);
    return true;
}

Error importerFailure(const Importer& importer, ProgramEnd end, std::string_view reported, std::string_view lastLine) {
    using Kind = ProgramEnd::Kind;
    if (end.kind == Kind::Killed)
        return Error("its reader was killed (signal {}), as happens when the machine runs out of memory", end.status);
    if (end.kind == Kind::Crashed) return Error("its reader crashed, which a damaged file can cause");
    if (isMissing(end)) return missingImporter(importer.library);
    if (end.status == outOfMemory) return Error("there is not enough memory to read it");
    if (end.status == diskFull) return noRoomToConvert();
    if (!reported.empty()) return Error("{}", reported);
    return Error("its reader ended with status {}{}{}", end.status, lastLine.empty() ? "" : ": ", lastLine);
}

Conversion runImporter(const Importer& importer, const Path& input, const std::string& variant) {
    const FilesRead::Recording notScratchFiles(nullptr);
    const ScratchFolder scratch;
    const Path output = scratch.path() / "output";
    Conversion conversion;
    std::string reported;
    std::string lastLine;
    const auto takeLine = [&](std::string_view line) {
        if (!line.starts_with("lucida ")) lastLine = line.substr(0, 200);
        const auto says = [&](std::string_view opening) {
            if (!line.starts_with(opening)) return false;
            line.remove_prefix(opening.size());
            return true;
        };
        size_t percent = 0;
        if (says("lucida error ")) reported = line;
        if (says("lucida warning ")) conversion.warnings.emplace_back(line);
        if (says("lucida file ") && conversion.otherFiles.insert(pathFromUtf8(line)).second)
            checkReach(input, pathFromUtf8(line));
        if (says("lucida progress ")) std::from_chars(line.data(), line.data() + line.size(), percent);
        reportProgress(percent, 100);
    };
    const auto run = [&] {
        std::vector<std::string> command = commandOf(importer, scratch.path());
        command.insert(command.end(), {std::string(importer.format), utf8(absolute(input)), utf8(output), variant,
                                       std::to_string(limits::fileBytes - 1), std::to_string(limits::instances)});
        return runProgram(command, takeLine);
    };
    ProgramEnd end = run();
    if (isMissing(end) && setUpImporter(importer.format)) end = run();
    if (!end.succeeded()) throw importerFailure(importer, end, reported, lastLine);
    conversion.bytes = readFile(output);
    return conversion;
}

}  // namespace lucida
