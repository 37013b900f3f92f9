#pragma once

#include <functional>

#include "core/files.h"

namespace lucida {

struct ProgramEnd {
    enum class Kind {
        Exited,
        NotFound,
        Crashed,  // by a fault of its own
        Killed,   // from outside, as by a user or by a system that is out of memory
    };

    Kind kind = Kind::Exited;
    int status = 0;  // its exit status, or the number of the signal that ended it

    bool succeeded() const { return kind == Kind::Exited && status == 0; }
};

// Runs a program, with its arguments as they are, and hands over each line of its output and errors. A name without a
// folder is looked up on the PATH. If the task is cancelled or `takeLine` throws, the program is killed.
ProgramEnd runProgram(const std::vector<std::string>& arguments, const std::function<void(std::string_view)>& takeLine,
                      const Path& workingFolder = {});

int processId();

// Of the program or the shared library that this code is part of.
Path programFolder();

// Where an optional part of this name is: beside the program, or else in lib/lucida of an installation.
inline Path extraFolder(std::string_view name) {
    const Path installed = programFolder().parent_path() / "lib/lucida" / name;
    return !exists(programFolder() / name) && exists(installed) ? installed : programFolder() / name;
}

// A library that is loaded while the program runs, and stays. A name without a folder is looked up by the system.
class SharedLibrary {
public:
    explicit SharedLibrary(const Path& file);

    explicit operator bool() const { return handle_ != nullptr; }
    // Null if there is none.
    template <class Function>
    Function* find(const char* name) const {
        return reinterpret_cast<Function*>(handle_ != nullptr ? symbol(name) : nullptr);
    }

private:
    void* symbol(const char* name) const;

    void* handle_;
};

}  // namespace lucida
