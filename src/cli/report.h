#pragma once

#include <nlohmann/json.hpp>

namespace lucida {

using Report = nlohmann::ordered_json;

// On standard output, as JSON or as aligned text.
void printReport(const Report& report, bool asJson);

}  // namespace lucida
