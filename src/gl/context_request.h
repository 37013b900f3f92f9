#pragma once

#include <initializer_list>

namespace lucida::gl {

// A core context of OpenGL 4.
struct ContextRequest {
    int minorVersion = 3;
    bool reportsResets = false;
};

// Returns the first result of `create` that is not null, or null. The highest version is asked for first, because
// NVIDIA's driver gives exactly the one that is asked for, and the ballot kernels need 4.5. Not every driver can report
// a reset, which matters more than the version.
template <class Create>
auto bestContext(Create create) {
    for (const bool reportsResets : {true, false}) {
        for (const int minorVersion : {6, 5, 4, 3}) {
            if (const auto context = create(ContextRequest{minorVersion, reportsResets})) return context;
        }
    }
    return decltype(create(ContextRequest()))();
}

}  // namespace lucida::gl
