#include "cli/report.h"

#include <fmt/format.h>

namespace lucida {
namespace {

// Names in a model need not be valid UTF-8.
std::string dump(const Report& value, int indent) {
    return value.dump(indent, ' ', false, Report::error_handler_t::replace);
}

void printPlain(const Report& report, int indent) {
    for (const auto& member : report.items()) {
        const Report& value = member.value();
        if (value.is_structured() && value.empty()) continue;
        const std::string text = value.is_object()   ? ""
                                 : value.is_string() ? value.get<std::string>()
                                                     : dump(value, -1);
        fmt::print("{:{}}{:{}} {}\n", "", indent, member.key() + ":", 30 - indent, text);
        if (value.is_object()) printPlain(value, indent + 2);
    }
}

}  // namespace

Report reportOf(const gl::Device& device) {
    return {{"lucida", LUCIDA_VERSION},
            {"device", device.name},
            {"opengl", device.version},
            {"kernels", device.takesSoftwareKernels ? "software" : "hardware"},
            {"ballot", device.hasBallot}};
}

void printReport(const Report& report, bool asJson) {
    if (!asJson) return printPlain(report, 0);
    fmt::print("{}\n", dump(report, 2));
}

}  // namespace lucida
