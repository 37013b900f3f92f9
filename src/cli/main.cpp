#include <cstdio>
#include <exception>
#include <new>

#include "cli/arguments.h"
#include "cli/terminal.h"

int main(int argc, char** argv) {
    lucida::prepareProcess();
    const lucida::StopSignal stopSignal;
    try {
        return lucida::runCommandLine(argc, argv);
    } catch (const lucida::Stopped& stop) {
        std::fprintf(stderr, "lucida: %s\n", stop.what());
        return 128 + lucida::StopSignal::number();  // as a shell reports a program that the signal has ended
    } catch (const std::bad_alloc&) {
        std::fputs("lucida: out of memory\n", stderr);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "lucida: %s\n", error.what());
    }
    return lucida::Failed;
}
