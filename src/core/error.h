#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string>
#include <vector>

namespace lucida {

// A failure of the input or the device. Its message is written for the user, and no code may depend on its wording:
// a failure that code must recognise has a class of its own.
class Error : public std::runtime_error {
public:
    template <class... Args>
    explicit Error(fmt::format_string<Args...> format, Args&&... args)
        : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}

    void prefix(std::string_view place) {
        static_cast<std::runtime_error&>(*this) = std::runtime_error(fmt::format("{}: {}", place, what()));
    }
};

// Problems that the work went on past.
using Warnings = std::vector<std::string>;

// Runs `work`, putting `place` in front of the message of any Error. The error keeps its class.
template <class Work>
auto within(std::string_view place, Work&& work) {
    try {
        return work();
    } catch (Error& error) {
        error.prefix(place);
        throw;
    }
}

}  // namespace lucida
