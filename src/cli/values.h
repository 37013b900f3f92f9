#pragma once

#include "cli/commands.h"
#include "core/vectors.h"

// The values of options that are more than a number or a name. Errors say what was expected.
namespace lucida {

ivec2 parseSize(const std::string& text);             // WxH
Sweep parseSweep(const std::string& text);            // KEY=FROM:TO, KEY=FROM:TO:log or KEY=A,B,C
FrameRange parseFrameRange(const std::string& text);  // N, FIRST:LAST or FIRST:LAST:STEP; LAST may be empty

}  // namespace lucida
