#include "develop/screen.glsl"

void main() {
    color = screenColor(at(firstInput, ivec2(position * vec2(textureSize(firstInput, 0)))));
}
