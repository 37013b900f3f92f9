#include "support/shell.h"

#include <sys/wait.h>

#include <cstdlib>

namespace lucida::test {

void setEnvironment(const char* name, const std::string& value) {
    setenv(name, value.c_str(), 1);
}

Outcome shell(const std::string& command, const Path& folder) {
    setenv("LUCIDA", (programFolder() / "lucida").c_str(), 1);
    setenv("LUCIDA_TEST_FOLDER", folder.c_str(), 1);
    FILE* pipe = popen(("exec 2>&1; cd \"$LUCIDA_TEST_FOLDER\" || exit; " + command).c_str(), "r");
    Outcome outcome;
    for (int c = std::fgetc(pipe); c != EOF; c = std::fgetc(pipe)) outcome.output += static_cast<char>(c);
    const int status = pclose(pipe);
    outcome.status = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    return outcome;
}

}  // namespace lucida::test
