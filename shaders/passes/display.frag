#include "develop/screen.glsl"

void main() {
    color = screenColor(ivec2(position * vec2(textureSize(firstInput, 0))));
}
