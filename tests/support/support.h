#pragma once

#include <gtest/gtest.h>

#include <random>

#include "core/process.h"
#include "io/scene/scene_reader.h"
#include "scene/shading_frames.h"

// For a test of an optional part. CI installs them all and sets LUCIDA_TEST_EVERYTHING, so there a missing one fails.
#define LUCIDA_SKIP_IF(isMissing, reason)                                         \
    if (isMissing) {                                                              \
        if (std::getenv("LUCIDA_TEST_EVERYTHING") != nullptr) FAIL() << (reason); \
        GTEST_SKIP() << (reason);                                                 \
    }

namespace lucida::test {

// A folder that is removed with everything in it.
class Folder {
public:
    const Path& path() const { return path_; }
    std::string operator/(std::string_view name) const { return utf8(path_ / pathFromUtf8(name)); }
    std::string write(std::string_view name, std::string_view bytes) const;  // returns its path

private:
    ScratchFolder scratch_;
    Path path_ = canonical(scratch_.path());  // as scenes spell their files
};

// An environment variable, while this lives.
class Variable {
public:
    Variable(const char* name, const std::string& value);
    Variable(const Variable&) = delete;
    Variable& operator=(const Variable&) = delete;
    ~Variable();

private:
    const char* name_;
    std::optional<std::string> before_;
};

// One of OpenGL's functions, replaced while this lives.
template <class Function>
class Replacement {
public:
    Replacement(Function& function, std::type_identity_t<Function> other)
        : function_(function), own_(std::exchange(function, other)) {}
    Replacement(const Replacement&) = delete;
    Replacement& operator=(const Replacement&) = delete;
    ~Replacement() { function_ = own_; }

private:
    Function& function_;
    Function own_;
};

// The members of a scene's top object, after its version.
Scene sceneOf(std::string_view members, const Path& folder = ".");

Object objectOf(Mesh mesh, const std::string& material = "");
// A closed mesh of the unit sphere.
Mesh sphereMesh(int rings);

testing::AssertionResult contains(std::string_view text, std::initializer_list<std::string_view> words);
testing::AssertionResult near(vec3 actual, vec3 expected, float tolerance = 1e-5F);

template <class Work>
std::string errorOf(Work work) {
    try {
        work();
    } catch (const Error& error) {
        return error.what();
    }
    return "no error";
}

template <class... Numbers>
std::string bytesOf(Numbers... numbers) {
    std::string bytes;
    (bytes.append(reinterpret_cast<const char*>(&numbers), sizeof numbers), ...);
    return bytes;
}

std::string replaced(std::string text, std::string_view from, std::string_view to);
int largestDifference(const ByteImage& a, const ByteImage& b);
std::string pngWithAlpha(const ByteImage& image);
// Red, green / blue, grey.
ByteImage chart();

class Random {
public:
    explicit Random(uint seed) : engine_(seed) {}

    float between(float low, float high) { return low + (high - low) * static_cast<float>(engine_() >> 8) / 16777216; }
    uint below(uint count) { return engine_() % count; }
    vec3 point(float reach) { return vec3{between(-reach, reach), between(-reach, reach), between(-reach, reach)}; }

private:
    std::mt19937 engine_;
};

}  // namespace lucida::test
