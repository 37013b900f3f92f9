#include "edit/orbit.h"

#include "support/support.h"

namespace lucida::test {
namespace {

const Camera start{.position = {1, 0, 4}, .target = {1, 0, 0}, .fov = 90};

TEST(Orbit, TurnsTheSceneWithTheDrag) {
    EXPECT_TRUE(near(orbited(start, {0.5F, 0}).position, {-3, 0, 0}));
    EXPECT_TRUE(near(orbited(start, {0, 0.25F}).position, {1, std::sqrt(8.0F), std::sqrt(8.0F)}));
    EXPECT_EQ(orbited(start, {0, 0}), start);
}

TEST(Orbit, StopsShortOfThePole) {
    const Camera above = orbited(start, {0, 5});
    EXPECT_GT(above.position.z, 0);
    EXPECT_NEAR(above.position.y, 4, 1e-3);
}

TEST(Orbit, APanKeepsThePointUnderTheCursor) {
    EXPECT_TRUE(near(panned(start, {0.5F, 0.25F}).target, {-3, 2, 0}));
}

TEST(Orbit, ADollyKeepsTheFocusAndNeverReachesTheTarget) {
    Camera camera = start;
    camera.focusDistance = 3;
    camera = dollied(camera, -2);
    EXPECT_NEAR(camera.position.z - camera.focusDistance.value_or(0), 1, 1e-5);
    EXPECT_GT(dollied(start, 1e6).distance(), 0);
}

}  // namespace
}  // namespace lucida::test
