#pragma once

#include "gl/headless.h"
#include "render/renderer.h"
#include "support/support.h"

namespace lucida::test {

// Without an OpenGL context these tests fail; they are not skipped.
class GpuTest : public testing::Test {
    gl::HeadlessContext context_;
};

// While it lives, snippets find this scene where the production shaders look for it.
class BoundScene {
public:
    explicit BoundScene(const Scene& scene);
    BoundScene(const BoundScene&) = delete;
    BoundScene& operator=(const BoundScene&) = delete;
    ~BoundScene() { current = outer_; }

    const KernelOptions& needs() const { return needs_; }
    gl::Bindings bindings() const { return scene_.bindings().reads("FrameUniforms", frame_); }

    static inline const BoundScene* current = nullptr;

private:
    DeviceScene scene_{gl::currentDevice()};
    gl::Buffer frame_;
    KernelOptions needs_;
    const BoundScene* outer_ = std::exchange(current, this);
};

// Runs GLSL around the production includes. The code defines `vec4 test(uint i)` and may read `inputs[]`.
class Snippet {
public:
    explicit Snippet(const std::string& code, const KernelOptions& options = {});
    std::vector<vec4> run(uint count, const std::vector<vec4>& inputs = {vec4(0)}) const;

private:
    gl::Program program_;
};

// Holds a sampler of directions against its density. The code defines `vec3 drawn(vec3 u)`, which is zero where it
// fails, and `float density(vec3 w)`.
class ChiSquare {
public:
    explicit ChiSquare(const std::string& code, const KernelOptions& options = {});
    testing::AssertionResult agrees(const std::vector<vec4>& inputs = {vec4(0)}) const;

private:
    Snippet samples_;
    Snippet integrals_;
};

// A kind of kernel and a schedule; by default the device's own, or those of the environment.
struct Variant {
    std::optional<bool> takesSoftwareKernels;
    std::optional<Schedule> schedule;

    gl::Device device() const;
};
inline const std::array<Variant, 4> allVariants{
    {{true, Schedule::Single}, {true, Schedule::Wavefront}, {false, Schedule::Single}, {false, Schedule::Wavefront}}};

void accumulate(Renderer& renderer, int samples);
Image render(const Scene& scene, int samples, const Variant& variant = {});
vec3 meanOf(const Image& image);
// The mean of the middle of a quarter of the picture; (0, 0) is the top left one.
vec3 quarterOf(const Image& image, int column, int row);
// The mean of (x - r)^2 / (r^2 + 0.01).
double relativeError(const Image& image, const Image& reference);

// The members of a scene that looks from +Z at the square from (-1, -1) to (1, 1), in 16 x 16 pixels.
std::string headOn(std::string_view otherMembers);

}  // namespace lucida::test
