#include "support/gpu.h"

#include <numeric>

#include "pack/frame.h"

namespace lucida::test {
namespace {

constexpr int rows = 16;  // cells of equal solid angle
constexpr int columns = 32;
constexpr uint sampleCount = 100'000;

const std::string snippetHead = R"(
#include "math/sequence.glsl"
layout(local_size_x = 8) in;
layout(std430) readonly buffer Inputs { vec4 inputs[]; };
layout(std430) writeonly buffer Outputs { vec4 outputs[]; };
vec3 random3(uint i) { return vec3(unitFloat(hash(3u * i)), unitFloat(hash(3u * i + 1u)), unitFloat(hash(3u * i + 2u))); }
)";

// Each invocation integrates a 64th of one cell, by 16 jittered points.
const std::string integrate = R"(
vec4 test(uint i) {
    float sum = 0.0;
    for (uint k = 0u; k < 16u; ++k) {
        vec2 p = vec2(i % 256u, i / 256u) + (vec2(k % 4u, k / 4u) + random3(16u * i + k).xy) / 4.0;
        float z = p.y / 64.0 - 1.0;
        float angle = p.x / 128.0 * PI - PI;
        sum += density(vec3(safeSqrt(1.0 - z * z) * vec2(cos(angle), sin(angle)), z));
    }
    return vec4(sum * 4.0 * PI / (256.0 * 128.0 * 16.0));
})";

}  // namespace

BoundScene::BoundScene(const Scene& scene) {
    Warnings warnings;
    scene_.update(scene, warnings);
    scene_.prepare();
    frame_.store(packFrame(scene));
    needs_ = scene_.needs();
    needs_.include({featuresOf(packFrame(scene))});
}

Snippet::Snippet(const std::string& code, const KernelOptions& options)
    : program_(options.prologue(gl::currentDevice()) + snippetHead + code +
               "\nvoid main() { outputs[gl_GlobalInvocationID.x] = test(gl_GlobalInvocationID.x); }") {}

std::vector<vec4> Snippet::run(uint count, const std::vector<vec4>& inputs) const {
    const uint groups = (count + 7) / 8;
    gl::Buffer in;
    gl::Buffer out;
    in.assign(std::span(inputs));
    out.allocate(8 * sizeof(vec4) * groups);
    gl::Bindings bindings = BoundScene::current != nullptr ? BoundScene::current->bindings() : gl::Bindings();
    gl::dispatch(program_, bindings.reads("Inputs", in).writes("Outputs", out), {groups, 1, 1});
    std::vector<vec4> outputs(count);
    out.read(std::as_writable_bytes(std::span(outputs)));
    gl::checkErrors("running a snippet");
    return outputs;
}

ChiSquare::ChiSquare(const std::string& code, const KernelOptions& options)
    : samples_(code + "\nvec4 test(uint i) { return vec4(drawn(random3(i)), 0.0); }", options),
      integrals_(code + integrate, options) {}

testing::AssertionResult ChiSquare::agrees(const std::vector<vec4>& inputs) const {
    // The last cell is for the samples that fail.
    std::vector<double> observed(rows * columns + 1);
    std::vector<double> expected(observed.size());
    for (const vec3 w : samples_.run(sampleCount, inputs)) {
        if (w != vec3(0) && !(std::abs(glm::length(w) - 1) < 1e-3F))
            return testing::AssertionFailure() << "a sample is no unit vector";
        const int row = std::clamp(static_cast<int>((w.z + 1) / 2 * rows), 0, rows - 1);
        const int column =
            std::clamp(static_cast<int>((std::atan2(w.y, w.x) + pi) / (2 * pi) * columns), 0, columns - 1);
        ++observed[w == vec3(0) ? rows * columns : row * columns + column];
    }
    const std::vector<vec4> parts = integrals_.run(64 * rows * columns, inputs);
    for (size_t i = 0; i < parts.size(); ++i) expected[i / 256 / 8 * columns + i % 256 / 8] += parts[i].x * sampleCount;
    const double total = std::reduce(expected.begin(), expected.end());
    if (!(std::abs(total + observed.back() - sampleCount) < 0.008 * sampleCount) || total < 0.1 * sampleCount) {
        return testing::AssertionFailure() << "the density integrates to " << total / sampleCount << " and "
                                           << observed.back() << " samples failed";
    }

    double statistic = 0;
    double cells = 0;
    glm::dvec2 pooled(0, 10);  // the surplus in, and expectation of, the cells that are too empty to stand alone
    for (size_t i = 0; i + 1 < observed.size(); ++i) {
        if (expected[i] < 10) {
            pooled += glm::dvec2(observed[i] - expected[i], expected[i]);
        } else {
            statistic += std::pow(observed[i] - expected[i], 2) / expected[i];
            ++cells;
        }
    }
    statistic += pooled.x * pooled.x / pooled.y;
    // In standard deviations, by the approximation of Wilson and Hilferty.
    const double deviations = (std::cbrt(statistic / cells) - 1 + 2 / (9 * cells)) / std::sqrt(2 / (9 * cells));
    if (deviations < 4) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "chi-square is " << statistic << " over " << cells << " cells";
}

gl::Device Variant::device() const {
    gl::Device device = gl::currentDevice();
    device.takesSoftwareKernels = takesSoftwareKernels.value_or(device.takesSoftwareKernels);
    return device;
}

void accumulate(Renderer& renderer, int samples) {
    while (renderer.progress().samples < samples) renderer.sample(1, samples - renderer.progress().samples);
    renderer.settle();
}

Image render(const Scene& scene, int samples, const Variant& variant) {
    Renderer renderer(variant.device(), variant.schedule);
    Warnings warnings;
    renderer.update(scene, warnings);
    accumulate(renderer, samples);
    EXPECT_EQ(renderer.progress().discarded, 0);
    return renderer.image();
}

vec3 meanOf(const Image& image) {
    glm::dvec3 sum(0);
    for (const vec3 pixel : image.pixels) sum += pixel;
    return sum / static_cast<double>(image.pixels.size());
}

vec3 quarterOf(const Image& image, int column, int row) {
    return sampleBilinear(image, vec2(image.width, image.height) * (vec2(column, row) + 0.5F) / 2.0F);
}

double relativeError(const Image& image, const Image& reference) {
    double sum = 0;
    for (size_t i = 0; i < image.pixels.size(); ++i) {
        const vec3 r = reference.pixels[i];
        sum += average((image.pixels[i] - r) * (image.pixels[i] - r) / (r * r + 0.01F));
    }
    return sum / static_cast<double>(image.pixels.size());
}

std::string headOn(std::string_view otherMembers) {
    return R"("camera": {"position": [0, 0, 10], "target": [0, 0, 0], "fov": 11.4212, "projection": "orthographic"},
              "film": {"width": 16, "height": 16, "filter": "box"}, )" +
           std::string(otherMembers);
}

}  // namespace lucida::test
