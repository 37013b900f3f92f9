#pragma once

#include "support/support.h"

namespace lucida::test {

struct Outcome {
    int status = 0;
    std::string output;  // standard output and standard error
};

void setEnvironment(const char* name, const std::string& value);

// Runs a shell command in `folder`. In it, $LUCIDA is the program.
Outcome shell(const std::string& command, const Path& folder = ".");

}  // namespace lucida::test
