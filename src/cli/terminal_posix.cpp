#include <unistd.h>

#include <csignal>

#include "cli/terminal.h"

namespace lucida {

bool errorsGoToTerminal() {
    return isatty(STDERR_FILENO) != 0;
}

void surviveQuotas() {
    std::signal(SIGXFSZ, SIG_IGN);
}

}  // namespace lucida
