#pragma once

#include <glad/gl.h>

#include <cstdint>
#include <string>

namespace lucida::gl {

struct Device {
    std::string name;
    std::string version;
    bool isSoftware = false;
    bool hasBallot = false;
    int textureSide = 0;
    std::int64_t tableTexels = 0;  // of one texture buffer
    std::int64_t storageBytes = 0;
};

// Loads the functions of the current context. Throws, naming what it found, if that is older than OpenGL 4.3.
void loadFunctions(GLADloadfunc find);

Device currentDevice();

// Throws if OpenGL has recorded an error. `doing` completes "while ...".
void checkErrors(std::string_view doing);

}  // namespace lucida::gl
