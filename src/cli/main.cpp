#include <cstdio>
#include <exception>
#include <new>

#include "cli/arguments.h"
#include "cli/terminal.h"

int main(int argc, char** argv) {
    lucida::surviveQuotas();
    try {
        return lucida::runCommandLine(argc, argv);
    } catch (const std::bad_alloc&) {
        std::fputs("lucida: out of memory\n", stderr);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "lucida: %s\n", error.what());
    }
    return lucida::Failed;
}
