#pragma once

#include <nlohmann/json.hpp>

#include "io/image/image_reader.h"
#include "support/shell.h"

namespace lucida::test {

// Runs the program, without a display, in a folder of its own.
class Command : public testing::Test {
protected:
    Outcome run(const std::string& arguments, const std::string& prefix = "") {
        return shell("env -u DISPLAY " + prefix + " \"$LUCIDA\" " + arguments, folder.path());
    }
    void succeed(const std::string& arguments) {
        const Outcome outcome = run(arguments);
        EXPECT_EQ(outcome.status, 0) << arguments << ": " << outcome.output;
    }
    Image image(const std::string& name) { return decodeImage(readFile(folder / name)); }
    bool exists(const std::string& name) { return std::filesystem::exists(folder / name); }
    nlohmann::json json(const std::string& name) { return nlohmann::json::parse(readFile(folder / name)); }

    void expectRefusal(const std::string& arguments, int status, std::initializer_list<std::string_view> words) {
        const Outcome outcome = run(arguments);
        EXPECT_EQ(outcome.status, status) << arguments;
        EXPECT_TRUE(contains(outcome.output, words));
        EXPECT_EQ(std::ranges::count(outcome.output, '\n'), 1) << outcome.output;
    }

    Folder folder;
    std::string grey = folder.write(
        "grey.json",
        R"({"version": 1, "sky": {"color": 0.25}, "film": {"width": 20, "height": 10, "exposure": 1, "tonemap": "none"}})");
};

}  // namespace lucida::test
