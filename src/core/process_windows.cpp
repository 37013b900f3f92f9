#include "core/process.h"

#include "core/error.h"
#include "core/progress.h"
#include "core/text.h"

#include <windows.h>

#include <array>

namespace lucida {
namespace {

// So that the C runtime reads it back as one argument: backslashes count only before a quote.
std::string asArgument(const std::string& word) {
    std::string text = "\"";
    size_t backslashes = 0;
    for (const char c : word) {
        if (c == '"') text.append(backslashes + 1, '\\');
        backslashes = c == '\\' ? backslashes + 1 : 0;
        text += c;
    }
    return text.append(backslashes, '\\') + "\" ";
}

using OwnedHandle = std::unique_ptr<void, decltype(&CloseHandle)>;

// Appends what comes through the pipe within a twentieth of a second. Returns false once the writer has closed it.
bool readInto(std::string& text, HANDLE pipe) {
    DWORD count = 0;
    if (PeekNamedPipe(pipe, nullptr, 0, nullptr, &count, nullptr) == 0) return false;
    std::array<char, 4096> bytes{};
    if (count == 0) {
        Sleep(50);
    } else if (ReadFile(pipe, bytes.data(), DWORD{bytes.size()}, &count, nullptr) == 0) {
        return false;
    }
    text.append(bytes.data(), count);
    return true;
}

}  // namespace

// The manifest makes UTF-8 the code page of the functions that end in A.
ProgramEnd runProgram(const std::vector<std::string>& arguments, const std::function<void(std::string_view)>& takeLine,
                      const Path& workingFolder) {
    std::string line;
    for (const std::string& word : arguments) line += asArgument(word);
    SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
    HANDLE reading = nullptr;
    STARTUPINFOA startup{.cb = sizeof startup, .dwFlags = STARTF_USESTDHANDLES};
    if (CreatePipe(&reading, &startup.hStdOutput, &inherited, 0) == 0)
        throw Error("cannot start {}: too many files are open", arguments[0]);
    SetHandleInformation(reading, HANDLE_FLAG_INHERIT, 0);
    startup.hStdError = startup.hStdOutput;
    PROCESS_INFORMATION child{};
    const bool hasStarted =
        CreateProcessA(nullptr, line.data(), nullptr, nullptr, TRUE, CREATE_NO_WINDOW, nullptr,
                       workingFolder.empty() ? nullptr : utf8(workingFolder).c_str(), &startup, &child) != 0;
    CloseHandle(startup.hStdOutput);
    const OwnedHandle pipe(reading, CloseHandle);
    if (!hasStarted) return {ProgramEnd::Kind::NotFound};
    CloseHandle(child.hThread);
    const OwnedHandle process(child.hProcess, CloseHandle);

    try {
        std::string pending;
        while (readInto(pending, reading)) {
            throwIfCancelled();
            takeWholeLines(pending, takeLine);
        }
        takeWholeLines(pending += '\n', takeLine);
    } catch (...) {
        TerminateProcess(child.hProcess, 1);
        WaitForSingleObject(child.hProcess, INFINITE);
        throw;
    }
    DWORD status = 0;
    WaitForSingleObject(child.hProcess, INFINITE);
    GetExitCodeProcess(child.hProcess, &status);
    const int code = static_cast<int>(status);  // that of a crash has its top bit set
    if (status == STATUS_CONTROL_C_EXIT) return {ProgramEnd::Kind::Killed, code};
    return {code < 0 ? ProgramEnd::Kind::Crashed : ProgramEnd::Kind::Exited, code};
}

int processId() {
    return static_cast<int>(GetCurrentProcessId());
}

Path programFolder() {
    std::wstring name(32768, 0);
    name.resize(GetModuleFileNameW(nullptr, name.data(), static_cast<DWORD>(name.size())));
    return Path(name).parent_path();
}

SharedLibrary::SharedLibrary(const Path& file)
    : handle_(LoadLibraryExW(Path(file).make_preferred().c_str(), nullptr,
                             file.is_absolute() ? LOAD_WITH_ALTERED_SEARCH_PATH : 0)) {}

void* SharedLibrary::symbol(const char* name) const {
    return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle_), name));
}

}  // namespace lucida
