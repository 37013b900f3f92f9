#pragma once

#include <glad/gl.h>

#include <cstdint>
#include <string>

#include "core/error.h"

namespace lucida::gl {

struct Device {
    std::string name;
    std::string version;
    bool isSoftware = false;
    bool isNvidia = false;              // with NVIDIA's own driver
    bool takesSoftwareKernels = false;  // as `isSoftware`, unless LUCIDA_KERNELS says otherwise
    bool capsLoops = false;             // see shared/bindings.glsl
    bool hasBallot = false;
    int textureSide = 0;
    int textureLayers = 0;
    std::int64_t tableTexels = 0;  // of one texture buffer
    std::int64_t storageBytes = 0;
};

// The context and all its objects are lost.
class DeviceReset : public Error {
    using Error::Error;
};
class OutOfDeviceMemory : public Error {
    using Error::Error;
};

// Loads the functions of the current context. Throws, naming what it found, if that is older than OpenGL 4.3.
void loadFunctions(GLADloadfunc find);

Device currentDevice();
std::string driverName();  // the device and the version of its driver

// The shaders are GLSL 4.30, but compilers built on glslang know ballotARB only from 4.50.
int glslVersion();

// Throws if the driver has reset the device. AMD's driver reports a soft recovery in no other way: the work is lost,
// but the context lives on.
void checkReset(std::string_view doing);
// Also throws if OpenGL has recorded an error. `doing` completes "while ...".
void checkErrors(std::string_view doing);

}  // namespace lucida::gl
