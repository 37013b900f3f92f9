#pragma once

namespace lucida {

enum ExitStatus { Done = 0, Failed = 1, WrongUsage = 2 };

// Runs the command that the arguments name. Its failure is thrown.
ExitStatus runCommandLine(int argc, const char* const* argv);

}  // namespace lucida
