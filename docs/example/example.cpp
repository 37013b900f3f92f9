// Builds a scene, renders it without a display, and saves it as example.png.
#include <lucida/lucida.h>

#include <cstdio>
#include <exception>

int main() {
    try {
        lucida::SceneDescription scene;
        scene.set("film", R"({"width": 320, "height": 240})");
        scene.set("materials.gold", R"({"type": "mirror", "color": [1, 0.77, 0.34]})");
        scene.addObject(R"({"shape": "plane", "point": [0, 0, 0], "normal": [0, 1, 0]})");
        scene.addObject(R"({"shape": "sphere", "center": [0, 1, 0], "radius": 1, "material": "gold"})");
        scene.addMesh({1, 0, -1, 3, 0, 0, 2, 2, -0.5F}, {0, 1, 2});

        lucida::PathTracer tracer;
        tracer.setScene(scene);
        tracer.render(32);
        const lucida::Pixels<float> pixels = tracer.radiance();
        std::printf("%d x %d pixels; the first has a red of %g\n", pixels.width, pixels.height, pixels.rgba[0]);
        tracer.save("example.png");
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
