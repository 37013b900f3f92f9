#include <unistd.h>

#include "cli/terminal.h"

namespace lucida {

bool errorsGoToTerminal() {
    return isatty(STDERR_FILENO) != 0;
}

}  // namespace lucida
