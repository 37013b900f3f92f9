#include <cstddef>

#include "support/gpu.h"

namespace lucida::test {
namespace {

using FilmShader = GpuTest;

TEST_F(FilmShader, TheMeanStaysRightAfterMillionsOfSamples) {
    // A rare bright sample among dim ones is what a plain running mean gets wrong.
    const Snippet tenThousandMore(R"(#include "transport/film.glsl"
        vec4 test(uint i) {
            vec4 state = inputs[0];
            for (int k = 0; k < 10000; ++k, ++state.a) {
                vec3 value = vec3(k % 1000 == 0 ? 30.0 : 1.0, 0.1, state.a < 2e6 ? 0.5 : 0.51);
                state.rgb = updatedMean(state.rgb, state.a, value, unitFloat(hash(uint(state.a))));
            }
            return state;
        })");
    vec4 state(0);
    while (state.a < 4e6F) state = tenThousandMore.run(1, {state})[0];
    EXPECT_TRUE(near(state, {1.029F, 0.1F, 0.505F}, 2e-4F));
}

TEST_F(FilmShader, UniformBlocksLieAsTheHostThinks) {
    const gl::Program program(KernelOptions{.features = Features::all()}.prologue(gl::currentDevice()) +
                              R"(#include "shared/bindings.glsl"
        layout(local_size_x = 1) in;
        layout(std430) buffer Copy { SceneBlock a; FrameBlock b; };
        void main() { a = scene; b = frame; })");
    const auto offsetOf = [&](const char* name) {
        const GLenum property = GL_OFFSET;
        GLint offset = -1;
        glGetProgramResourceiv(program.id(), GL_UNIFORM, glGetProgramResourceIndex(program.id(), GL_UNIFORM, name), 1,
                               &property, 1, nullptr, &offset);
        return offset;
    };
    // std140 only ever adds padding, so where the last member agrees, all do.
    EXPECT_EQ(offsetOf("sceneUniforms[0].rootClusters[3].child") + 4, sizeof(gpu::SceneBlock));
    EXPECT_EQ(offsetOf("frameUniforms[0].skippedRanks"), offsetof(gpu::FrameBlock, skippedRanks));
    EXPECT_EQ(offsetof(gpu::FrameBlock, skippedRanks) + 12, sizeof(gpu::FrameBlock));
}

}  // namespace
}  // namespace lucida::test
