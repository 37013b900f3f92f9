import gc
import resource
import signal
import subprocess
import sys
import threading

import lucida
import numpy as np
import pytest

CORNERS = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]])
TRIANGLES = [[0, 1, 2], [0, 2, 3]]
ENDLESS = """
import lucida, threading
scene = lucida.Scene.load("builtin:cornell")
scene["film"] = {"width": 16, "height": 16}
tracer = lucida.PathTracer(scene)
"""


def head_on():
    """The square from (-1, -1) to (1, 1), under a white sky."""
    scene = lucida.Scene()
    scene["camera"] = {"position": [0, 0, 10], "target": [0, 0, 0], "fov": 11.4212, "projection": "orthographic"}
    scene["film"] = {"width": 8, "height": 8, "filter": "box", "tonemap": "none"}
    scene["sky.color"] = 1
    return scene


def rendered(scene, **options):
    tracer = lucida.PathTracer(scene, **options)
    tracer.render(spp=4)
    return tracer


def test_pixels_equal_those_of_the_command(tmp_path):
    scene = lucida.Scene.load("builtin:cornell")
    scene["camera.aperture"] = 0.1
    scene["film.width"], scene["film.height"] = 24, 16
    image = rendered(scene).radiance()
    arguments = "render builtin:cornell --size 24x16 --spp 4 --set camera.aperture=0.1 -o".split()
    subprocess.run([sys.executable, "-m", "lucida", *arguments, tmp_path / "a.pfm"], check=True)
    stored = np.fromfile(tmp_path / "a.pfm", "u1")[-4608:].view("<f4").reshape(16, 24, 3)[::-1]
    assert image.dtype == np.float32 and image.max() > 0
    assert np.array_equal(image, stored)


def test_reads_defaults_and_takes_back_whole_sections():
    scene = lucida.Scene.load("builtin:drink")
    assert scene["render.light_samples"] == 1
    for section in ("camera", "film", "render", "still", "sky", "materials", "objects", "lights", "views", "looks"):
        before = scene[section]
        scene[section] = before
        assert scene[section] == before
    scene["objects.0.translate"] = np.array([1, 2, 3])
    assert scene["objects.0.translate"] == [1, 2, 3]
    assert "camera.fov" in scene and "camera.fvo" not in scene


def test_keys_may_pass_through_an_unfinished_scene():
    scene = lucida.Scene()
    scene["objects.0.shape"] = "sphere"
    with pytest.raises(lucida.Error, match="objects.0.center"):
        lucida.PathTracer(scene)
    scene["objects.0.center"], scene["objects.0.radius"] = (1, 2, 3), np.float32(2)
    assert scene["camera.target"] == [1, 2, 3]


def test_meshes_and_textures_come_from_arrays():
    scene = head_on()
    texture = np.kron([[1.0, 0.5], [0.25, 0]], np.ones((16, 16)))
    scene["materials.print"] = {"maps": {"color": scene.add_texture(texture)}}
    scene.add_mesh(CORNERS, TRIANGLES, uvs=(CORNERS[:, :2] + 1) / 2, colors=[[1, 0.5, 0]] * 4, material="print")
    tracer = rendered(scene)
    assert tracer.radiance()[[2, 2, 5], [2, 5, 2]] == pytest.approx(np.outer([1, 0.5, 0.25], [1, 0.5, 0]), abs=0.01)
    assert tracer.image()[2, 2] == pytest.approx([255, 188, 0], abs=1)
    assert tracer._repr_png_().startswith(b"\x89PNG")


def resident_megabytes():
    with open("/proc/self/statm") as figures:
        return int(figures.read().split()[1]) * resource.getpagesize() / 2**20


def test_meshes_and_textures_are_freed_once_nothing_names_them():
    scene = head_on()
    tracer = lucida.PathTracer(scene)
    sizes = []
    for i in range(40):
        scene["materials.print"] = {"maps": {"color": scene.add_texture(np.full((512, 512), i / 40))}}
        scene.add_mesh(np.tile(CORNERS + i / 100, (50_000, 1)), TRIANGLES, material="print")
        tracer.render()
        scene["objects"] = []
        sizes.append(resident_megabytes())
    assert sizes[-1] - sizes[9] < 40  # each round adds more than 6


def test_a_name_that_is_kept_keeps_its_mesh_or_texture():
    scene = head_on()
    dark, light = (scene.add_texture(np.full((2, 2), grey)) for grey in (0.25, 0.5))
    scene["materials.print"] = {"maps": {"color": dark}}
    scene.add_mesh(CORNERS, TRIANGLES, material="print")
    objects, scene["objects"] = scene["objects"], []
    scene["materials.print.maps.color"] = light
    scene["materials.print.maps.color"], scene["objects"] = dark, objects
    assert rendered(scene).radiance()[4, 4] == pytest.approx(0.25, abs=0.01)
    letters = "".join(light)
    del light
    with pytest.raises(lucida.Error, match="no such image"):
        head_on()["materials.print"] = {"maps": {"color": letters}}


def test_a_file_that_is_named_again_is_read_again(tmp_path):
    scene = head_on()
    for count in (1, 2):
        (tmp_path / "m.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\n" + "o a\nf 1 2 3\no b\nf 1 2 3\n"[: 12 * count])
        scene["objects.0"] = {"file": tmp_path / "m.obj"}
        assert ("b" in scene["objects.0.parts"]) == (count == 2)


def test_layers_and_masks(tmp_path):
    (tmp_path / "pair.obj").write_text(
        "o left\nv -1 0 0\nv 0 0 0\nv 0 1 0\nv -1 1 0\nf 1 2 3 4\n"
        "o right\nv 0 0 2\nv 1 0 2\nv 1 1 2\nv 0 1 2\nf 5 6 7 8\n"
        "o away\nv 5 0 0\nv 6 0 0\nv 6 1 0\nf 9 10 11\n"
    )
    scene = head_on()
    scene.add_object(file=tmp_path / "pair.obj")
    tracer = rendered(scene, bounces=True)
    assert tracer.layer("depth")[[1, 1, 6], [1, 6, 1]] == pytest.approx([10, 8, np.inf])
    assert tracer.layer("normal")[1, 1] == pytest.approx([0, 0, 1])
    assert tracer.layer("albedo")[1, 1] == pytest.approx(0.8)
    assert tracer.layer("direct")[1, 6] == pytest.approx(0.8)
    assert tracer.object_ids()[[1, 6], 1].tolist() == [0, -1]
    masks = tracer.masks()
    assert list(masks) == ["left", "right"]
    assert masks["right"].sum() == masks["right"][:4, 4:].sum() == 16
    bounces = sum(map(tracer.layer, ("emission", "direct", "bounce2", "bounce3plus")))
    assert bounces == pytest.approx(tracer.radiance(), abs=1e-5)
    assert tracer.samples == 4


def test_a_loop_uploads_and_compiles_nothing():
    scene = head_on()
    scene["materials.paint"] = {"color": 0.9}
    scene.add_mesh(2 * CORNERS, TRIANGLES, material="paint")
    tracer = rendered(scene)
    before = tracer.statistics
    for grey in (0.25, 0.5):
        scene["materials.paint.color"], scene["camera.position"] = grey, [grey, 0, 10]
        tracer.render(spp=2)
        assert tracer.samples == 2 and tracer.radiance() == pytest.approx(grey, abs=1e-4)
    assert before.mesh_uploads == tracer.statistics.mesh_uploads > 0
    assert before.kernels == tracer.statistics.kernels > 0


@pytest.mark.parametrize(
    "mistake, named",
    [
        (lambda scene: scene["camera.fvo"], 'camera.fvo.*"fov"'),
        (lambda scene: scene.__setitem__("camera.fvo", 1), 'camera.fvo.*"fov"'),
        (lambda scene: scene.__setitem__("camrea.fov", 1), 'camrea.*"camera"'),
        (lambda scene: scene.__setitem__("camera.fov", "wide"), "camera.fov"),
        (lambda scene: scene.__setitem__("camera.fov", np.nan), "camera.fov"),
        (lambda scene: scene.__setitem__("camera.position", [1, 2]), "camera.position"),
        (lambda scene: scene[3], "key"),
        (lambda scene: scene.__setitem__("sky.file", __file__), "test_package.py"),
        (lambda scene: scene.add_object(shape="sphere", center=[0, 0, 0], radios=1), 'objects.0.radios.*"radius"'),
        (lambda scene: scene.add_mesh(CORNERS, TRIANGLES, material="nope"), "objects.0.material"),
        (lambda scene: scene.add_mesh(CORNERS[:, :2], TRIANGLES), r"positions.*\(4, 2\)"),
        (lambda scene: scene.add_mesh(CORNERS, [[0.5, 1, 2]]), "triangles.*integers"),
        (lambda scene: scene.add_mesh(CORNERS, [[0, 1, -1]]), "triangles.*-1"),
        (lambda scene: scene.add_mesh(CORNERS, TRIANGLES, uvs=[[0, 0]]), "1 uvs"),
        (lambda scene: scene.add_texture(np.zeros((2, 2, 5))), "image.*shape"),
        (lambda scene: lucida.Scene.load("lost.json"), "lost.json"),
        (lambda scene: lucida.PathTracer("scene.json"), "lucida.Scene"),
        (lambda scene: lucida.PathTracer(scene).render(spp=1.5), "spp"),
        (lambda scene: rendered(scene).layer("direct"), "bounces"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(mistake, named):
    scene = head_on()
    with pytest.raises(lucida.Error, match=named):
        mistake(scene)
    assert scene["camera"] == head_on()["camera"] and scene["objects"] == []


def test_other_threads_run_meanwhile_and_a_render_can_be_stopped():
    tracer = lucida.PathTracer(head_on())
    started, answered = threading.Event(), threading.Event()
    threading.Thread(target=lambda: started.wait() and answered.set()).start()
    seen = []

    def progress(done, total):
        seen.append(answered.is_set())
        started.set()
        return len(seen) < 3

    usual = sys.getswitchinterval()
    sys.setswitchinterval(100)  # so that the other thread runs only if the GIL is given up
    try:
        tracer.render(spp=10**7, progress=progress)
    finally:
        sys.setswitchinterval(usual)
    assert seen[2] and 0 < tracer.samples < 10**7


def test_shows_progress_and_heeds_ctrl_c():
    script = ENDLESS + "try: tracer.render(10**7)\nexcept KeyboardInterrupt: print(tracer.samples)"
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        assert b" of 1000" in child.stderr.read(20)
        child.send_signal(signal.SIGINT)
        assert int(child.communicate(timeout=60)[0]) > 0


def test_objects_may_die_in_any_order():
    first, second = rendered(head_on()), rendered(head_on())
    image = first.radiance(alpha=True)
    del first
    gc.collect()
    second.render()
    assert np.array_equal(image, second.radiance(alpha=True))
    script = ENDLESS + """
busy = threading.Event()
threading.Thread(target=lambda: tracer.render(10**7, progress=lambda *_: busy.set()), daemon=True).start()
busy.wait()
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=120)
