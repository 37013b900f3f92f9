#pragma once
#include "core/vectors.h"
#include <string>
#include <vector>
namespace lucida { struct Viewer { Viewer(const std::string&, const std::vector<std::string>&, ivec2){} bool isOpen(){return false;} void frame(){} }; }
