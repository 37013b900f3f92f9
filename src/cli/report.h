#pragma once

#include <nlohmann/json.hpp>

#include "gl/device.h"

namespace lucida {

using Report = nlohmann::ordered_json;

// How a report that is sent in begins.
Report reportOf(const gl::Device& device);

// On standard output, as JSON or as aligned text.
void printReport(const Report& report, bool asJson);

}  // namespace lucida
