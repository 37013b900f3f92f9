#include "develop/screen.glsl"

void main() {
    color = screenColor(pictureHere());
}
