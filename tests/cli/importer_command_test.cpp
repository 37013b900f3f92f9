#include "io/importer.h"
#include "support/command.h"

namespace lucida::test {
namespace {

// The importer is played by a script, so these need none to be installed.
class ImporterCommand : public Command {
protected:
    std::string importerThatRuns(const std::string& script) {
        std::filesystem::permissions(folder.write("reader", "#!/bin/sh\n" + script), std::filesystem::perms::owner_all);
        return "TMPDIR=temporary LUCIDA_PYTHON=./reader";
    }
    // The real convert.py, with another reader of USD.
    std::string readerThatRuns(const std::string& python) {
        folder.write("read_usd.py", "def read(job):\n    " + python);
        return importerThatRuns(R"sh(cp read_usd.py "$(dirname "$3")"; exec python3 "$@")sh");
    }

    Variable cache{"XDG_CACHE_HOME", folder / "cache"};
    std::string model = folder.write("m.usda", "#usda 1.0\n");
    bool hasTemporaryFolder = std::filesystem::create_directory(folder / "temporary");
};

TEST_F(ImporterCommand, ASignalEndsTheImporterAndRemovesItsFolder) {
    const std::string environment = importerThatRuns("echo $$ > pid.new; mv pid.new pid; exec sleep 600");
    for (const char* command : {"render m.usda -o a.png", "info m.usda", "m.usda"}) {
        const Outcome outcome = shell(fmt::format(R"(rm -f pid; {} "$LUCIDA" {} &
            until [ -e pid ] || ! kill -0 $!; do sleep 0.02; done; kill -TERM $!; wait $!)",
                                                  environment, command),
                                      folder.path());
        EXPECT_EQ(outcome.status, 143) << outcome.output;
        EXPECT_NE(shell("kill $(cat pid)", folder.path()).status, 0) << command;
        EXPECT_TRUE(std::filesystem::is_empty(folder / "temporary")) << command;
    }
}

TEST_F(ImporterCommand, AFailureOfTheMachineIsNotBlamedOnTheFile) {
    const auto expectCause = [&](const std::string& environment, std::string_view cause) {
        const Outcome outcome = run("info m.usda", environment);
        EXPECT_EQ(outcome.status, 1);
        EXPECT_TRUE(contains(outcome.output, {"m.usda", cause}));
        EXPECT_FALSE(contains(outcome.output, {"damaged"})) << outcome.output;
    };
    expectCause(importerThatRuns("kill -KILL $$"), "killed");
    expectCause(importerThatRuns("echo 'No such interpreter'; exit 49"), "status 49: No such interpreter");
    expectCause(readerThatRuns("bytearray(1 << 60)"), "not enough memory");
    expectCause(readerThatRuns("open('/dev/full', 'wb', 0).write(b'x')"), "no room on the disk");
    EXPECT_TRUE(contains(run("info m.usda", readerThatRuns("raise KeyError('x')")).output, {"damaged"}));
    EXPECT_TRUE(contains(importerFailure(*importerOf(model), {.status = 9009}, "", "").what(), {"needs", "usd-core"}));
}

}  // namespace
}  // namespace lucida::test
