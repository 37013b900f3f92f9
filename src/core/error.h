#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <vector>

namespace lucida {

// A failure of the input or the device. Its message is written for the user.
class Error : public std::runtime_error {
public:
    template <class... Args>
    explicit Error(fmt::format_string<Args...> format, Args&&... args)
        : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

// Problems that the work went on past.
using Warnings = std::vector<std::string>;

// Runs `work`, putting `place` in front of the message of any Error.
template <class Work>
auto within(std::string_view place, Work&& work) {
    try {
        return work();
    } catch (const Error& error) {
        throw Error("{}: {}", place, error.what());
    }
}

}  // namespace lucida
