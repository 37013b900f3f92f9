#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <dlfcn.h>
#include <link.h>
#include <algorithm>
#include <array>
#include <csignal>

#include "core/error.h"
#include "core/process.h"
#include "core/progress.h"
#include "core/text.h"

namespace lucida {
namespace {

// A program whose output and errors go into one pipe. If it has not been waited for, it is killed on destruction.
class Child {
public:
    Child(std::vector<std::string> arguments, const Path& workingFolder) {
        // Before glibc 2.29, posix_spawn cannot change the folder. The shell gets the words as arguments, not as code.
        if (!workingFolder.empty())
            arguments.insert(arguments.begin(),
                             {"/bin/sh", "-c", R"(cd -- "$0" && exec "$@")", workingFolder.string()});
        std::vector<char*> words(arguments.size() + 1);
        std::ranges::transform(arguments, words.begin(), [](std::string& word) { return word.data(); });
        std::array<int, 2> ends{};
        if (pipe2(ends.data(), O_CLOEXEC) != 0) throw Error("cannot start {}: too many files are open", arguments[0]);
        output_ = ends[0];
        posix_spawn_file_actions_t actions;
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
        for (const int stream : {STDOUT_FILENO, STDERR_FILENO})
            posix_spawn_file_actions_adddup2(&actions, ends[1], stream);
        const int failure = posix_spawnp(&id_, words[0], &actions, nullptr, words.data(), environ);
        posix_spawn_file_actions_destroy(&actions);
        close(ends[1]);
        if (failure == 0) return;
        id_ = 0;
        if (failure != ENOMEM && failure != EAGAIN) return;
        close(output_);
        throw Error("cannot start {}: {}", arguments[0], std::generic_category().message(failure));
    }
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;

    ~Child() {
        close(output_);
        if (id_ != 0) kill(id_, SIGKILL);
        wait();
    }

    // Appends what the program prints within a twentieth of a second. Returns false at the end of its output.
    bool readInto(std::string& text) const {
        pollfd waiting{output_, POLLIN};
        if (poll(&waiting, 1, 50) <= 0) return true;
        std::array<char, 4096> bytes{};
        const ssize_t count = read(output_, bytes.data(), bytes.size());
        text.append(bytes.data(), std::max<ssize_t>(count, 0));
        return count > 0 || (count < 0 && errno == EINTR);
    }

    ProgramEnd wait() {
        if (id_ == 0) return {ProgramEnd::Kind::NotFound};
        int status = 0;
        while (waitpid(id_, &status, 0) < 0 && errno == EINTR) {
        }
        id_ = 0;
        if (WIFEXITED(status)) return {ProgramEnd::Kind::Exited, WEXITSTATUS(status)};
        constexpr std::array faults{SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
        const bool isFault = std::ranges::count(faults, WTERMSIG(status)) > 0;
        return {isFault ? ProgramEnd::Kind::Crashed : ProgramEnd::Kind::Killed, WTERMSIG(status)};
    }

private:
    pid_t id_ = 0;
    int output_ = -1;
};

}  // namespace

ProgramEnd runProgram(const std::vector<std::string>& arguments, const std::function<void(std::string_view)>& takeLine,
                      const Path& workingFolder) {
    Child child(arguments, workingFolder);
    std::string pending;
    while (child.readInto(pending)) {
        throwIfCancelled();
        takeWholeLines(pending, takeLine);
    }
    takeWholeLines(pending += '\n', takeLine);
    return child.wait();
}

int processId() {
    return getpid();
}

Path programFolder() {
    Dl_info info{};
    link_map* module = nullptr;
    dladdr1(reinterpret_cast<void*>(&programFolder), &info, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP);
    std::error_code ignored;
    return std::filesystem::canonical(module != nullptr && *module->l_name != 0 ? module->l_name : "/proc/self/exe",
                                      ignored)
        .parent_path();
}

SharedLibrary::SharedLibrary(const Path& file) : handle_(dlopen(file.c_str(), RTLD_NOW)) {}

void* SharedLibrary::symbol(const char* name) const {
    return dlsym(handle_, name);
}

}  // namespace lucida
