#include "support/gpu.h"

namespace lucida::test {
namespace {

// What sampleLights draws, against the density that a traced ray is told. Hidden samples count as failed.
const std::string lightCode = R"(
#include "geometry/traversal.glsl"
#include "light/lights.glsl"
Receiver receiver() { return Receiver(vec3(0.0), inputs[0].xyz); }
vec3 drawn(vec3 u) {
    LightSample s = sampleLights(receiver(), u.xy, floatBitsToUint(u.z));
    Query query = Query(Ray(vec3(0.0), s.isDistant ? s.direction : s.end), s.isDistant ? FAR : 1.0, RAY_SHADOW, 0u, 0.0);
    return s.pdf == 0.0 || hitOf(query).instance != NONE ? vec3(0.0) : s.direction;
}
float density(vec3 w) {
    Query query = Query(Ray(vec3(0.0), w), FAR, RAY_BOUNCE, 0u, 0.0);
    Hit hit = hitOf(query);
    if (hit.instance != NONE) return emissionAt(surfaceAt(query.ray, hit), hit, w, receiver()).pdf;
    float chance = distantChance(receiver());
    float sum = min(skyAlong(w, chance).pdf, 30.0);  // it is infinite at the poles, which no quadrature can follow
    for (uint i = 0u; i < scene.distantCount; ++i) sum += sunAlong(i, w, chance, false).pdf;
    return sum;
})";

class Lights : public GpuTest {
protected:
    static Scene lit(std::string_view members) {
        return sceneOf(
            R"("camera": {"position": [0, 0, 9]}, "sky": {"color": 0}, "materials": {"one": {"emission": 1}, "two": {"emission": 3, "double_sided": true}}, )" +
            std::string(members));
    }

    static void addSky(Scene& scene) {
        Image sky(32, 16);
        Random random(1);
        for (vec3& pixel : sky.pixels) pixel = vec3(std::pow(random.between(0, 1), 6.0F));
        scene.sky = {.image = std::make_shared<Image>(sky), .rotation = 70};
    }

    static void expectAgreement(const Scene& scene) {
        const BoundScene bound(scene);
        const ChiSquare chiSquare(lightCode, {.features = Features::all().remove(gpu::FEATURE_ALPHA)});
        EXPECT_TRUE(chiSquare.agrees({vec4(0)}));
        EXPECT_TRUE(chiSquare.agrees({vec4(0, 0.6F, 0.8F, 0)}));
    }
};

TEST_F(Lights, Sky) {
    Scene scene = lit(R"("objects": [])");
    addSky(scene);
    expectAgreement(scene);
}

TEST_F(Lights, Quad) {
    expectAgreement(lit(
        R"("objects": [{"shape": "quad", "corner": [-1, 1, -1], "u": [3, 0, 0], "v": [0, 0.5, 3], "material": "one"}])"));
}

TEST_F(Lights, SphereAndEllipsoid) {
    expectAgreement(lit(R"("objects": [{"shape": "sphere", "center": [0, 2, 0], "radius": 1.2, "material": "one"},
        {"shape": "sphere", "center": [0, 0, 0], "radius": 1, "scale": [2, -0.5, 1], "rotate": [20, 30, 40], "translate": [0, 0, 2.5], "material": "two"}])"));
}

TEST_F(Lights, SphereFromInside) {
    expectAgreement(lit(
        R"("objects": [{"shape": "sphere", "center": [0, 0.5, 0], "radius": 1, "scale": [2, 1, 1], "material": "two"}])"));
}

TEST_F(Lights, FromTheHorizonALampIsRarelySampledButLosesNoLight) {
    const BoundScene bound(lit(R"("objects": [{"shape": "plane", "point": [0, -1, 0], "normal": [0, 1, 0]}],
        "lights": [{"type": "point", "position": [0, 0, 0]}])"));
    const Snippet irradiance(lightCode + R"(
        vec4 test(uint i) {
            vec3 from = inputs[0].xyz;
            LightSample s = sampleLights(Receiver(from, vec3(0.0)), random3(i).xy, hash(i));
            return vec4(s.pdf > 0.0 ? s.radiance * dot(from, from) / s.pdf : vec3(0.0), 0.0);
        })",
                             {.features = {gpu::FEATURE_PLANES, gpu::FEATURE_POINT_LIGHTS}});
    constexpr uint count = 100'000;
    const auto shareAndMean = [&](float distance) {
        glm::dvec2 sums(0);
        for (const vec4 found : irradiance.run(count, {vec4(distance, 0, 0, 0)})) sums += vec2(found.r > 0, found.r);
        return sums / double{count};
    };
    const glm::dvec2 nearby = shareAndMean(1000);
    const glm::dvec2 distant = shareAndMean(20'000);
    EXPECT_EQ(nearby.x, 1);
    EXPECT_LT(distant.x, 0.1);
    EXPECT_NEAR(distant.y / nearby.y, 1, 0.05);
}

TEST_F(Lights, SunsAndAPlane) {
    expectAgreement(
        lit(R"("objects": [{"shape": "plane", "point": [0, -1, 0], "normal": [0.2, 1, 0], "material": "one"}],
        "lights": [{"type": "sun", "direction": [1, -1, 0], "angle": 50}, {"type": "sun", "direction": [0, -1, 1], "angle": 90, "intensity": 3}])"));
}

TEST_F(Lights, ATreeOfMirroredMeshesBulbsAndTheSky) {
    Scene scene = lit(R"("lights": [{"position": [2, 1, 0], "radius": 0.8}])");
    addSky(scene);
    for (const float side : {1.0F, -1.0F}) {
        Object& lamp = scene.objects.emplace_back(objectOf(sphereMesh(6), "one"));
        lamp.scale = {side, 1, 1.5F};
        lamp.translate = {-1, 1.5F * side, 1};
    }
    expectAgreement(scene);
}

TEST_F(Lights, TheTreeReachesEveryPointAndSpotThatShines) {
    Scene scene = lit(R"("objects": [])");
    Random random(2);
    double expected = 0;
    for (int i = 0; i < 300; ++i) {
        const Light light{.type = i % 3 == 0 ? LightType::Point : LightType::Spot,
                          .position = random.point(5),
                          .direction = random.point(1),
                          .intensity = random.between(1, 9),
                          .outerAngle = random.between(3, 120)};
        scene.lights.push_back(light);
        const double cosine = glm::dot(glm::normalize(light.direction), -glm::normalize(vec3(light.position)));
        const double edge = std::cos(glm::radians(light.outerAngle));
        const double cone =
            light.type == LightType::Spot ? std::pow(std::max(0.0, (cosine - edge) / (1 - edge)), 2) : 1;
        expected +=
            light.intensity * cone * std::max(light.position.y, 0.0) / std::pow(glm::length(light.position.exact()), 3);
    }
    const BoundScene bound(scene);
    const auto estimates = Snippet(R"(#include "light/lights.glsl"
        vec4 test(uint i) {
            LightSample s = sampleLights(Receiver(vec3(0), vec3(0, 1, 0)), sobol2(i, 1u), hash(i));
            return vec4(s.pdf > 0.0 ? s.radiance.r * max(s.direction.y, 0.0) / s.pdf : 0.0); })",
                                   bound.needs())
                               .run(65536);
    double sum = 0;
    for (const vec4 estimate : estimates) sum += estimate.x;
    EXPECT_NEAR(sum / 65536, expected, 0.002 * expected);
}

TEST_F(Lights, SpotsThatPointOneWayAreFoundFromBetweenThem) {
    Scene scene = lit(R"("objects": [])");
    for (const float y : {1.0F, -9.0F}) scene.lights.push_back({.type = LightType::Spot, .position = {0, y, 0}});
    for (const float x : {1e3F, 2e3F, 4e3F}) scene.lights.push_back({.position = {x, -1, 0}});
    const BoundScene bound(scene);
    const Snippet chosen(R"(#include "light/lights.glsl"
        vec4 test(uint i) { return vec4(sampleLights(Receiver(vec3(0), vec3(0, 1, 0)), vec2(0.5), 0u).radiance, 0); })",
                         bound.needs());
    EXPECT_NEAR(chosen.run(1)[0].r, 1, 1e-5);
}

}  // namespace
}  // namespace lucida::test
