// traversal SCENE: traces a scene's bounce rays with Lucida's shaders and with Embree, and prints both rates as JSON.
#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include <numeric>

#include "core/parallel.h"
#include "core/stopwatch.h"
#include "gl/headless.h"
#include "gl/program.h"
#include "io/scene/scene_reader.h"
#include "pack/frame.h"
#include "render/device_scene.h"
#include "scene/layout.h"

namespace lucida {
namespace {

struct Ray {
    vec4 origin;  // w is 0 where the path has ended
    vec4 direction;
};

constexpr uint bounces = 4;
constexpr uint raysPerGroup = gpu::PATCH_PIXELS;

// Each pixel's path, bouncing diffusely.
const std::string recordCode = R"(
#include "geometry/surface.glsl"
#include "geometry/traversal.glsl"
#include "transport/intersect.glsl"
#include "transport/start.glsl"
layout(local_size_x = GROUP_SIZE) in;
layout(std430) writeonly buffer Rays { vec4 rays[]; };
void main() {
    uint i = gl_GlobalInvocationID.x;
    Path path = start(uvec2(i % frame.size.x, i / frame.size.x), 0u);
    for (; path.bounces < BOUNCES; ++path.bounces) {
        Hit hit = hitOf(rayQuery(path));
        if (hit.instance == NONE) break;
        Surface s = surfaceAt(path.ray, hit);
        vec3 direction = s.shading * sampleCosine(draw(path, FOR_BSDF));
        path.ray = Ray(rayOrigin(s, direction), direction);
        rays[2u * (BOUNCES * i + path.bounces)] = vec4(path.ray.origin, 1.0);
        rays[2u * (BOUNCES * i + path.bounces) + 1u] = vec4(direction, 0.0);
    }
})";

// As in schedule/single.comp, a lane that has finished takes the group's next ray.
const std::string traceCode = R"(
#include "geometry/traversal.glsl"
layout(local_size_x = GROUP_SIZE) in;
uniform usamplerBuffer rays;
layout(std430) writeonly buffer Distances { float distances[]; };
shared uint taken;
void main() {
    if (gl_LocalInvocationIndex == 0u) taken = 0u;
    barrier();
    Traversal t;
    t.done = true;
    int index;
    Query query = Query(Ray(vec3(0.0), vec3(1.0)), FAR, RAY_BOUNCE, 0u, 0.0);
    while (true) {
        if (t.done) {
            uint next = atomicAdd(taken, 1u);
            if (next >= PATCH_PIXELS) break;
            index = int(gl_WorkGroupID.x * PATCH_PIXELS + next);
            query.ray = Ray(uintBitsToFloat(texelFetch(rays, 2 * index).xyz), uintBitsToFloat(texelFetch(rays, 2 * index + 1).xyz));
            beginTraversal(t, query);
        }
        for (int fewest = activeLanes() / 2; !t.done && activeLanes() > fewest;) {
            if (!advanceInTree(t, query)) changeLevelAndTurn(t, query);
        }
        if (t.done) distances[index] = withPlanes(query, t.hit).distance;
    }
})";

std::vector<Ray> recordRays(const std::string& prologue, uint pixels, gl::Bindings scene) {
    std::vector<Ray> rays(size_t{pixels} * bounces);
    gl::Buffer buffer;
    buffer.assign(std::span<const Ray>(rays));
    gl::dispatch(gl::Program(fmt::format("{}#define BOUNCES {}u\n{}", prologue, bounces, recordCode)),
                 scene.writes("Rays", buffer), {pixels / groupSize(gl::currentDevice()), 1, 1});
    buffer.read(std::as_writable_bytes(std::span(rays)));
    std::erase_if(rays, [](const Ray& ray) { return ray.origin.w == 0; });
    rays.resize(rays.size() / raysPerGroup * raysPerGroup);
    // llvmpipe gives each thread one stretch of the groups, so those are shuffled to even out the work.
    const size_t groups = rays.size() / raysPerGroup;
    for (size_t i = 1; i < groups / 2; i += 2)
        std::swap_ranges(&rays[i * raysPerGroup], &rays[(i + 1) * raysPerGroup],
                         &rays[(groups - 1 - i) * raysPerGroup]);
    return rays;
}

class LucidaTracer {
public:
    LucidaTracer(const std::string& prologue, const std::vector<Ray>& rays, gl::Bindings scene)
        : program_(prologue + traceCode), bindings_(std::move(scene)), count_(rays.size()) {
        rays_.assign(rays);
        distances_.allocate(count_ * sizeof(float));
        bindings_.reads("rays", rays_).writes("Distances", distances_);
    }

    void trace(std::vector<float>& distances) const {
        gl::dispatch(program_, bindings_, {count_ / raysPerGroup, 1, 1});
        distances_.read(std::as_writable_bytes(std::span(distances)));
    }

private:
    gl::Program program_;
    gl::Bindings bindings_;
    size_t count_;
    gl::Table rays_{"rays"};
    gl::Buffer distances_;
};

// Everything as one list of triangles in the world, which is Embree's fastest case.
Mesh flatten(const Layout& layout) {
    Mesh all;
    for (const Placement& placement : layout.placements) {
        if (placement.kind == Placement::Kind::Sphere) throw Error("this benchmark does not take spheres");
        Mesh mesh{.positions = {placement.vertices.begin(), placement.vertices.end()}, .triangles = {{0, 1, 2}}};
        if (placement.kind == Placement::Kind::Plane)
            mesh.positions = {{-1e3F, -1e3F, 0}, {1e3F, -1e3F, 0}, {0, 2e3F, 0}};
        if (placement.mesh) mesh = {.positions = placement.mesh->positions, .triangles = placement.mesh->triangles};
        for (vec3& position : mesh.positions) position = transformPoint(placement.worldFromObject, position);
        appendMesh(all, mesh);
    }
    return all;
}

float intersect(RTCScene scene, const Ray& ray) {
    RTCRayHit query{};
    const vec4 o = ray.origin;
    const vec4 d = ray.direction;
    query.ray = {o.x, o.y, o.z, 0, d.x, d.y, d.z, 0, 1e30F, ~0U, 0, 0};
    query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
#if RTC_VERSION_MAJOR >= 4
    rtcIntersect1(scene, &query);
#else
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcIntersect1(scene, &context, &query);
#endif
    return query.ray.tfar;
}

RTCScene buildEmbree(const Mesh& mesh) {
    RTCDevice device = rtcNewDevice(nullptr);
    RTCScene scene = rtcNewScene(device);
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    std::ranges::copy(mesh.positions,
                      static_cast<vec3*>(rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                                                 sizeof(vec3), mesh.positions.size())));
    std::ranges::copy(mesh.triangles,
                      static_cast<uvec3*>(rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                                                  sizeof(uvec3), mesh.triangles.size())));
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene, geometry);
    rtcReleaseGeometry(geometry);
    rtcCommitScene(scene);
    return scene;
}

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

void compare(const std::string& file) {
    const gl::HeadlessContext context;
    Assets assets;
    const Scene scene = loadScene(file, {"film.width=800", "film.height=480"}, assets);
    DeviceScene deviceScene(gl::currentDevice());
    Warnings warnings;
    deviceScene.update(scene, warnings);
    gl::Buffer frame;
    frame.store(packFrame(scene));
    const gl::Bindings bindings = deviceScene.bindings().reads("FrameUniforms", frame);

    const std::string prologue = deviceScene.needs().prologue(gl::currentDevice());
    const std::vector<Ray> rays = recordRays(prologue, scene.film.width * scene.film.height, bindings);
    std::vector<float> ours(rays.size());
    std::vector<float> theirs(rays.size());
    const auto count = static_cast<double>(rays.size());
    const LucidaTracer tracer(prologue, rays, bindings);
    RTCScene embree = buildEmbree(flatten(layOut(scene)));
    // They take turns, so that both meet the same load on a shared machine.
    std::vector<double> ourRates;
    std::vector<double> theirRates;
    std::vector<double> ratios;
    for (int round = 0; round < 21; ++round) {
        Stopwatch stopwatch;
        tracer.trace(ours);
        ourRates.push_back(count / stopwatch.seconds());
        stopwatch = {};
        parallelFor(rays.size() / raysPerGroup, [&](size_t group) {
            for (size_t i = group * raysPerGroup; i < (group + 1) * raysPerGroup; ++i)
                theirs[i] = intersect(embree, rays[i]);
        });
        theirRates.push_back(count / stopwatch.seconds());
        ratios.push_back(ourRates.back() / theirRates.back());
    }
    const auto agree = [](float a, float b) { return std::abs(a - b) < 1e-3F * (1 + a) ? 1.0 : 0.0; };
    const double agreeing = std::inner_product(ours.begin(), ours.end(), theirs.begin(), 0.0, std::plus(), agree);
    fmt::print(R"({{"rays": {}, "lucida": {:.0f}, "embree": {:.0f}, "ratio": {:.3f}, "agreeing": {:.5f}}})"
               "\n",
               rays.size(), median(ourRates), median(theirRates), median(ratios), agreeing / count);
}

}  // namespace
}  // namespace lucida

int main(int argc, char** argv) {
    try {
        if (argc != 2) throw lucida::Error("usage: traversal SCENE");
        lucida::compare(argv[1]);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
