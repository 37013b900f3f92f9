#include "scene/layout.h"
#include "support/gpu.h"

namespace lucida::test {
namespace {

using glm::dvec3;

// Software drivers and GPUs have a traversal each, and both are tested on any device.
class Traversal : public GpuTest, public testing::WithParamInterface<std::string> {
    Variable kind_{"LUCIDA_KERNELS", GetParam()};
};
INSTANTIATE_TEST_SUITE_P(, Traversal, testing::Values("software", "hardware"),
                         [](const auto& kind) { return kind.param; });

const std::string traceCode = R"(
#include "geometry/surface.glsl"
#include "geometry/traversal.glsl"
#include "math/warps.glsl"
Hit trace(Ray ray) { return hitOf(Query(ray, FAR, RAY_BOUNCE, 0u, 0.0)); }
)";

// Two inputs for each ray: its origin and the shadow ray's reach, then its direction.
const std::string nearestCode = traceCode + R"(
vec4 test(uint i) {
    Ray ray = Ray(inputs[2u * i].xyz, inputs[2u * i + 1u].xyz);
    return vec4(trace(ray).distance, hitOf(Query(ray, inputs[2u * i].w, RAY_SHADOW, 0u, 0.0)).instance != NONE, 0, 0);
})";

double triangleDistance(dvec3 origin, dvec3 direction, const Triple& corners) {
    const dvec3 a = corners[0];
    const dvec3 solution =
        glm::inverse(glm::dmat3(dvec3(corners[1]) - a, dvec3(corners[2]) - a, -direction)) * (origin - a);
    return solution.x >= 0 && solution.y >= 0 && solution.x + solution.y <= 1 ? solution.z : -1;
}

double bruteForce(const Layout& layout, dvec3 worldOrigin, dvec3 worldDirection) {
    double nearest = 1e30;
    const auto offer = [&](double distance) { nearest = distance > 0 ? std::min(nearest, distance) : nearest; };
    for (const Placement& placement : layout.placements) {
        const glm::dmat4 inverse = glm::inverse(glm::dmat4(placement.worldFromObject));
        const dvec3 origin = inverse * glm::dvec4(worldOrigin, 1);
        const dvec3 direction = inverse * glm::dvec4(worldDirection, 0);
        if (placement.kind == Placement::Kind::Triangle) offer(triangleDistance(origin, direction, placement.vertices));
        if (placement.kind == Placement::Kind::Plane) offer(-origin.z / direction.z);
        for (size_t i = 0; placement.mesh && i < placement.mesh->triangles.size(); ++i)
            offer(triangleDistance(origin, direction, placement.mesh->corners(i)));
        if (placement.kind != Placement::Kind::Sphere) continue;
        const double a = glm::dot(direction, direction);
        const double b = glm::dot(origin, direction);
        for (const double side : {-1.0, 1.0})
            offer((side * std::sqrt(b * b - a * (glm::dot(origin, origin) - 1)) - b) / a);
    }
    return nearest;
}

Scene clutter(Random& random) {
    Mesh soup;
    for (uint i = 0; i < 400; ++i) {
        const vec3 center = random.point(1);
        const float size = i % 20 == 0 ? 1.5F : 0.15F;
        for (int k = 0; k < 3; ++k) soup.positions.push_back(center + random.point(size));
        if (i % 40 == 0)
            soup.positions.back() = soup.positions[3 * size_t{i}] + random.point(0.1F);  // a sliver, which is split
        soup.triangles.push_back(3 * i + uvec3(0, 1, 2));
    }
    const Object model = objectOf(soup);
    Scene scene;
    scene.objects.push_back({.shape = Shape::Plane, .point = {0, -7, 0}, .normal = {0.1F, 1, 0}});
    for (int i = 0; i < 90; ++i) {
        const std::array<Object, 4> kinds{
            model, {.shape = Shape::Sphere}, {.shape = Shape::Box, .box = {vec3(0), vec3(1)}}, {.shape = Shape::Quad}};
        Object& object = scene.objects.emplace_back(kinds[i % 4]);
        object.scale = Scale(random.point(1.5F));
        object.rotate = i % 8 < 4 ? random.point(180) : vec3(0);
        object.translate = random.point(5);
    }
    return scene;
}

void expectWhatBruteForceFinds(const Scene& scene, Random& random) {
    constexpr uint count = 600;
    std::vector<vec4> rays;
    for (uint i = 0; i < count; ++i) {
        const vec3 axis = mat3(i % 2 == 0 ? 1 : -1)[static_cast<int>(i % 3)];
        rays.emplace_back(random.point(6), random.between(0, 6));
        rays.emplace_back(i % 5 == 0 ? axis : glm::normalize(random.point(1)), 0);
    }
    const BoundScene bound(scene);
    const std::vector<vec4> found = Snippet(nearestCode, bound.needs()).run(count, rays);
    const Layout layout = layOut(scene);
    for (size_t i = 0; i < count; ++i) {
        const double expected = bruteForce(layout, vec3(rays[2 * i]), vec3(rays[2 * i + 1]));
        ASSERT_NEAR(found[i].x, expected, 1e-4 * (1 + expected)) << "ray " << i;
        ASSERT_EQ(found[i].y > 0, expected < rays[2 * i].w) << "ray " << i;
    }
}

TEST_P(Traversal, FindsWhatBruteForceFinds) {
    Random random(1);
    expectWhatBruteForceFinds(clutter(random), random);
}

// A software driver's kernels have a stack of another kind for trees of up to three levels.
TEST_P(Traversal, FindsWhatBruteForceFindsInTheDeepestTreeOfTheShortStack) {
    Random random(5);
    Scene scene;
    while (BoundScene(scene).needs().treeDepth <= 3)
        scene.objects.push_back({.shape = Shape::Sphere, .translate = random.point(4)});
    scene.objects.pop_back();
    expectWhatBruteForceFinds(scene, random);
}

// A kernel without meshes tests the two triangles of a quad at once, and one with meshes tests them in turn.
TEST_P(Traversal, FindsTheSameHitsWithAndWithoutTheCodeForMeshes) {
    const std::string code = traceCode + R"(vec4 test(uint i) {
        Hit hit = trace(Ray(12.0 * random3(i) - 6.0, sampleCone(random3(i + 99999u).xy, 2.0)));
        return vec4(hit.distance, hit.primitive, hit.weights); })";
    Random random(3);
    Scene scene = clutter(random);
    std::erase_if(scene.objects, [](const Object& object) { return object.model != nullptr; });
    // These two share an edge as a quad's halves do, but are folded, so a ray can pass through both.
    scene.objects.insert(scene.objects.begin(),
                         {{.shape = Shape::Triangle, .vertices = {{{0, 0, 0}, {0, 3, 3}, {3, 0, 0}}}},
                          {.shape = Shape::Triangle, .vertices = {{{0, 0, 0}, {3, 0, 0}, {0, 2, 3}}}}});
    for (const size_t objects : {scene.objects.size(), size_t{12}, size_t{2}}) {
        scene.objects.resize(objects);
        const BoundScene bound(scene);
        KernelOptions withMeshes = bound.needs();
        withMeshes.features.add(gpu::FEATURE_MESHES);
        const std::vector<vec4> expected = Snippet(code, withMeshes).run(20000);
        const std::vector<vec4> found = Snippet(code, bound.needs()).run(20000);
        for (size_t i = 0; i < found.size(); ++i)
            ASSERT_LT(glm::distance(found[i], expected[i]), 1e-4 * (1 + std::min(expected[i].x, 1e3F))) << "ray " << i;
    }
}

TEST_P(Traversal, NoRayLeavesABoxThroughAnEdgeOrADiagonal) {
    const Bounds box{vec3(-1), vec3(1)};
    Scene scene{.objects = {Object{.shape = Shape::Box, .box = {box.min, box.max}}}};
    scene.objects[0].rotate = {10, 20, 30};
    Random random(4);
    std::vector<vec4> rays;
    for (int i = 0; i < 6400; ++i) {
        const int from = i % 8;
        const int to = from ^ i / 8 % 7;  // any corner but the opposite one
        const vec3 target = transformPoint(scene.objects[0].worldFromObject(),
                                           glm::mix(box.corner(from), box.corner(to), random.between(0, 1)));
        const vec3 origin = random.point(0.5F);
        rays.insert(rays.end(), {vec4(origin, 2), vec4(target - origin, 0)});
    }
    const BoundScene bound(scene);
    for (const vec4 found : Snippet(nearestCode, bound.needs()).run(static_cast<uint>(rays.size() / 2), rays))
        ASSERT_NEAR(found.x, 1, 1e-3);
}

TEST_P(Traversal, NoRayLeavesAClosedMeshThroughAnEdgeOrAVertex) {
    const Mesh mesh = sphereMesh(40);
    Scene scene{.objects = {objectOf(mesh)}};
    scene.objects[0].rotate = {10, 20, 30};
    Random random(2);
    std::vector<vec4> rays;
    for (size_t i = 0; i < 12 * mesh.triangles.size(); ++i) {
        const auto corners = mesh.corners(i / 12);
        const vec3 target =
            transformPoint(scene.objects[0].worldFromObject(),
                           glm::mix(corners[i % 3], corners[(i + 1) % 3], i % 4 == 0 ? 0 : random.between(0, 1)));
        const vec3 origin = random.point(0.5F);
        rays.insert(rays.end(), {vec4(origin, 2), vec4(target - origin, 0)});
    }
    const BoundScene bound(scene);
    for (const vec4 found : Snippet(nearestCode, bound.needs()).run(static_cast<uint>(rays.size() / 2), rays)) {
        ASSERT_NEAR(found.x, 1, 1e-3);
        ASSERT_EQ(found.y, 1);
    }
}

TEST_P(Traversal, ARayNeverHitsTheConvexSurfaceThatItLeaves) {
    const Snippet bounces(traceCode + R"(vec4 test(uint i) {
        vec3 from = sampleCone(random3(i).xy, 2.0);
        Ray ray = Ray(inputs[0].xyz + 20.0 * inputs[0].w * from, normalize(-from + 0.02 * (random3(i + 99999u) - 0.5)));
        Hit hit = trace(ray);
        if (hit.instance == NONE) return vec4(0);
        Surface s = surfaceAt(ray, hit);
        vec3 away = s.shading * sampleCone(random3(i + 199999u).xy, 0.999);
        return vec4(1, trace(Ray(rayOrigin(s, away), away)).instance != NONE, s.clearance / inputs[0].w, 0); })",
                          {{gpu::FEATURE_MESHES, gpu::FEATURE_SPHERES, gpu::FEATURE_PLANES}});
    const std::array<Object, 4> shapes{objectOf(sphereMesh(8)),
                                       {.shape = Shape::Sphere},
                                       {.shape = Shape::Plane},
                                       {.shape = Shape::Box, .box = {vec3(-1), vec3(1)}}};
    for (Object object : shapes) {
        for (const vec2 sizeAndOffset : {vec2(1e-6F, 0), vec2(1, 0), vec2(1, 300), vec2(1e7F, 3)}) {
            const float size = sizeAndOffset.x;
            object.scale = Scale(size * vec3(1, 0.6F, 2));
            object.rotate = {25, 50, 75};
            object.translate = size * sizeAndOffset.y * vec3(1, -2, 1.5F);
            const BoundScene bound({.objects = {object}});
            vec4 sum(0);
            for (const vec4 row : bounces.run(20000, {vec4(object.translate, size)})) sum += row;
            SCOPED_TRACE(
                fmt::format("shape {}, size {}, offset {}", static_cast<int>(object.shape), size, sizeAndOffset.y));
            EXPECT_GT(sum.x, 19000);
            EXPECT_EQ(sum.y, 0);
            EXPECT_LT(sum.z / sum.x, 1e-5 * (1 + sizeAndOffset.y));  // and the offset is no larger than it must be
        }
    }
}

// Triangles that grow with their distance make a deep tree. A ray from its tip leaves nodes on the stack at every
// level, and on a GPU only the first levels are in shared memory. Each ray ignores all hits before one of the
// triangles.
TEST_P(Traversal, ComesBackToEveryLevelOfADeepTree) {
    Mesh mesh;
    std::vector<vec4> distances;
    for (uint i = 0; i < 3200; ++i) {
        const float z = std::exp2(static_cast<float>(i) / 80 - 20);
        mesh.positions.insert(mesh.positions.end(), {{-z, -z, z}, {z, -z, z}, {0, z, z}});
        mesh.triangles.push_back(3 * i + uvec3(0, 1, 2));
        if (i % 10 == 0) distances.emplace_back(z);
    }
    const BoundScene bound({.objects = {objectOf(mesh)}});
    ASSERT_GT(bound.needs().treeDepth, 14);
    KernelOptions options = bound.needs();
    options.features.add(gpu::FEATURE_CLEAR_SHEETS);
    const Snippet beyond(traceCode + R"(vec4 test(uint i) {
        return vec4(hitOf(Query(Ray(vec3(0), vec3(0, 0, 1)), FAR, RAY_BOUNCE, 0u, 0.999 * inputs[i].x)).distance); })",
                         options);
    const std::vector<vec4> found = beyond.run(static_cast<uint>(distances.size()), distances);
    for (size_t i = 0; i < found.size(); ++i) ASSERT_NEAR(found[i].x / distances[i].x, 1, 1e-4) << "ray " << i;
}

TEST_P(Traversal, CopesWithCoincidentAndExponentiallySpacedTriangles) {
    Mesh mesh;
    for (uint i = 0; i < 600; ++i) {
        const float z = i < 300 ? 0 : -std::pow(1.18F, static_cast<float>(i) - 440);
        mesh.positions.insert(mesh.positions.end(), {{-1, -1, z}, {1, -1, z}, {0, 1, z}});
        mesh.triangles.push_back(3 * i + uvec3(0, 1, 2));
    }
    const BoundScene bound({.objects = {objectOf(mesh)}});
    EXPECT_NEAR(Snippet(nearestCode, bound.needs()).run(1, {{0, 0, 2, 0}, {0, 0, -1, 0}})[0].x, 2, 1e-5);
}

}  // namespace
}  // namespace lucida::test
