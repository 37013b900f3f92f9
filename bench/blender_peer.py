"""Renders a benchmark scene with Blender Cycles, unbiased and without a denoiser, once for each of two seeds.

    blender -b --factory-startup -P blender_peer.py -- SCENE.json OUT.npy SPP
    python blender_peer.py [guided] SCENE.json OUT.npy SPP    (with the package bpy)

It covers what bench/scenes.py uses, and refuses anything else.
"""

import json
import math
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Euler, Matrix, Vector

Json = dict[str, Any]

IS_CURRENT = bpy.app.version >= (4, 0)
SHARP: Json = {"distribution": "GGX" if IS_CURRENT else "SHARP"}
Y_UP_TO_Z_UP = Matrix.Rotation(math.pi / 2, 4, "X")


def rgba(value: Any) -> tuple[float, ...]:
    return (value, value, value, 1) if isinstance(value, (int, float)) else (*value, 1)


def node(tree: Any, kind: str, inputs: dict[Any, Any] | None = None, **properties: Any) -> Any:
    made = tree.nodes.new(kind)
    for name, value in properties.items():
        setattr(made, name, value)
    for name, value in (inputs or {}).items():
        if isinstance(value, bpy.types.NodeSocket):
            tree.links.new(value, made.inputs[name])
        else:
            made.inputs[name].default_value = value
    return made


def make_material(name: str, spec: Json) -> Any:
    material = bpy.data.materials.new(name)
    material.use_nodes = True
    tree = material.node_tree
    tree.nodes.clear()
    kind = spec["type"]
    color = rgba(spec.get("color", 0.8 if kind == "diffuse" else 1))
    if kind == "diffuse":
        surface = node(tree, "ShaderNodeBsdfDiffuse", {"Color": color})
    elif kind == "mirror":
        surface = node(tree, "ShaderNodeBsdfAnisotropic" if IS_CURRENT else "ShaderNodeBsdfGlossy",
                       {"Color": color, "Roughness": 0}, **SHARP)
    elif kind == "glass" and not {"roughness", "color", "attenuation_color", "fresnel"} & spec.keys():
        inputs = {"Color": color, "IOR": spec.get("ior", 1.5), "Roughness": 0}
        surface = node(tree, "ShaderNodeBsdfGlass", inputs, **SHARP)
    elif kind == "pbr" and spec.get("subsurface") == 1 and spec.get("specular") == 0:
        radius = [4 * math.pi * path for path in spec["subsurface_radius"]]  # Cycles divides it by as much
        inputs = {"Color": rgba(spec["base_color"]), "Scale": 1, "Radius": radius}
        surface = node(tree, "ShaderNodeSubsurfaceScattering", inputs, falloff="RANDOM_WALK")
    else:
        raise ValueError(f"material '{name}' has no exact counterpart in Cycles")
    shader = surface.outputs[0]
    if "emission" in spec:
        strength = 1.0
        if not spec.get("double_sided", False):
            back = node(tree, "ShaderNodeNewGeometry").outputs["Backfacing"]
            strength = node(tree, "ShaderNodeMath", {0: 1.0, 1: back}, operation="SUBTRACT").outputs[0]
        glow = node(tree, "ShaderNodeEmission", {"Color": rgba(spec["emission"]), "Strength": strength})
        shader = node(tree, "ShaderNodeAddShader", {0: shader, 1: glow.outputs[0]}).outputs[0]
    node(tree, "ShaderNodeOutputMaterial", {"Surface": shader})
    return material


def make_mesh(vertices: Any, faces: Any, smooth: bool = False) -> Any:
    mesh = bpy.data.meshes.new("mesh")
    mesh.from_pydata([tuple(v) for v in vertices], [], faces)
    mesh.polygons.foreach_set("use_smooth", [smooth] * len(mesh.polygons))
    return mesh


def sphere_mesh(center: list[float], radius: float) -> Any:
    """Cycles has no solid analytic sphere."""
    rings, segments = 96, 192
    steps = np.linspace(0, 1, rings + 1)[1:-1]
    polar = math.pi * steps
    turn = np.linspace(0, 2 * math.pi, segments, endpoint=False)
    unit = [(math.sin(p) * math.cos(t), math.cos(p), -math.sin(p) * math.sin(t)) for p in polar for t in turn]
    top, bottom, last = len(unit), len(unit) + 1, (rings - 2) * segments
    faces: list[tuple[int, ...]] = []
    for s in range(segments):
        n = (s + 1) % segments
        faces += [(top, s, n), (bottom, last + n, last + s)]
        faces += [(r + s, r + segments + s, r + segments + n, r + n) for r in range(0, last, segments)]
    return make_mesh(np.array([*unit, (0, 1, 0), (0, -1, 0)]) * radius + center, faces, smooth=True)


def shape_mesh(spec: Json) -> Any:
    shape = spec["shape"]
    if shape == "sphere":
        return sphere_mesh(spec["center"], spec["radius"])
    if shape == "triangle" and "colors" not in spec:
        return make_mesh(spec["vertices"], [(0, 1, 2)])
    if shape == "quad":
        corner, u, v = (Vector(spec[key]) for key in ("corner", "u", "v"))
        return make_mesh([corner, corner + u, corner + u + v, corner + v], [(0, 1, 2, 3)])
    if shape == "plane":
        point, normal = Vector(spec["point"]), Vector(spec["normal"]).normalized()
        u = normal.orthogonal().normalized() * 2000
        v = normal.cross(u)
        return make_mesh([point - u - v, point + u - v, point + u + v, point - u + v], [(0, 1, 2, 3)])
    if shape == "box":
        ends = (spec["min"], spec["max"])
        corners = [(ends[x][0], ends[y][1], ends[z][2]) for x in (0, 1) for y in (0, 1) for z in (0, 1)]
        faces = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
        return make_mesh(corners, faces)
    raise ValueError(f"this '{shape}' has no exact counterpart in Cycles")


def ply_mesh(path: Path) -> Any:
    """Flat shaded, which is what the format gives a model without normals."""
    (bpy.ops.wm.ply_import if IS_CURRENT else bpy.ops.import_mesh.ply)(filepath=str(path))
    imported = bpy.context.active_object
    mesh = imported.data
    bpy.data.objects.remove(imported)
    return mesh


def placement(spec: Json) -> Matrix:
    scale = spec.get("scale", 1)
    rotation = Euler([math.radians(angle) for angle in spec.get("rotate", (0, 0, 0))], "XYZ")
    sizes = (scale, scale, scale) if isinstance(scale, (int, float)) else scale
    return Y_UP_TO_Z_UP @ Matrix.LocRotScale(Vector(spec.get("translate", (0, 0, 0))), rotation, Vector(sizes))


def add(data: Any, matrix: Matrix) -> Any:
    made = bpy.data.objects.new("object", data)
    made.matrix_world = matrix
    bpy.context.scene.collection.objects.link(made)
    return made


def add_objects(scene: Json, folder: Path) -> None:
    materials = {name: make_material(name, spec) for name, spec in scene.get("materials", {}).items()}
    models = {}
    for spec in scene.get("objects", []):
        if spec.get("file", "").endswith(".gltf"):
            setattr(np, "bool", bool)  # Blender 3.4's importer is older than Debian's numpy
            bpy.ops.import_scene.gltf(filepath=str(folder / spec["file"]))
            continue
        if "file" in spec:
            key = (spec["file"], spec["material"])
            if key not in models:
                models[key] = ply_mesh(folder / spec["file"])
            mesh = models[key]
        else:
            mesh = shape_mesh(spec)
        if not mesh.materials:
            mesh.materials.append(materials[spec["material"]])
        add(mesh, placement(spec))


def add_suns(scene: Json) -> None:
    for spec in scene.get("lights", []):
        sun = bpy.data.lights.new("sun", "SUN")
        sun.energy, sun.angle = spec["intensity"], math.radians(spec["angle"])
        add(sun, Y_UP_TO_Z_UP @ Vector(spec["direction"]).to_track_quat("-Z", "Y").to_matrix().to_4x4())


def add_sky(spec: Json, folder: Path) -> None:
    world = bpy.context.scene.world = bpy.data.worlds.new("sky")
    world.use_nodes = True
    tree = world.node_tree
    tree.nodes.clear()
    color = rgba(spec.get("color", 0))
    if "file" in spec:
        direction = node(tree, "ShaderNodeTexCoord").outputs["Generated"]
        turn = (0, 0, -math.radians(spec.get("rotation", 0)))
        turned = node(tree, "ShaderNodeMapping", {"Vector": direction, "Rotation": turn}).outputs[0]
        image = bpy.data.images.load(str(folder / spec["file"]))
        color = node(tree, "ShaderNodeTexEnvironment", {"Vector": turned}, image=image).outputs["Color"]
    background = node(tree, "ShaderNodeBackground", {"Color": color, "Strength": spec.get("emission", 1)})
    node(tree, "ShaderNodeOutputWorld", {"Surface": background.outputs[0]})


def add_camera(spec: Json) -> None:
    position, target = Vector(spec["position"]), Vector(spec["target"])
    back = (position - target).normalized()
    right = Vector(spec.get("up", (0, 1, 0))).cross(back).normalized()
    axes = Matrix((right, back.cross(right), back)).transposed().to_4x4()
    camera = bpy.data.cameras.new("camera")
    camera.sensor_fit = "VERTICAL"
    camera.lens = camera.sensor_height / 2 / math.tan(math.radians(spec["fov"]) / 2)
    camera.clip_start, camera.clip_end = 1e-4, 1e6
    bpy.context.scene.camera = add(camera, Y_UP_TO_Z_UP @ Matrix.Translation(position) @ axes)


def configure(scene: Json) -> None:
    render, cycles = bpy.context.scene.render, bpy.context.scene.cycles
    if scene["film"].get("filter") != "box":
        raise ValueError("comparisons need film.filter = box")
    render.engine, render.use_persistent_data = "CYCLES", True
    render.resolution_x, render.resolution_y = scene["film"]["width"], scene["film"]["height"]
    render.image_settings.file_format, render.image_settings.color_depth = "OPEN_EXR", "32"
    cycles.pixel_filter_type = "BOX"
    cycles.use_adaptive_sampling = cycles.use_denoising = False
    cycles.sample_clamp_direct = cycles.sample_clamp_indirect = cycles.blur_glossy = 0
    cycles.light_sampling_threshold = 0
    if IS_CURRENT:
        cycles.use_light_tree, cycles.use_guiding = True, "guided" in sys.argv
    bounces = scene["render"]["max_bounces"] - 1  # Cycles calls direct lighting 0 bounces
    if bounces < 0:
        raise ValueError("Cycles cannot render emission alone")
    cycles.max_bounces = cycles.diffuse_bounces = cycles.glossy_bounces = cycles.transmission_bounces = bounces


def timed_render(spp: int) -> float:
    bpy.context.scene.cycles.samples = spp
    bpy.context.scene.update_tag()  # with persistent data, Cycles would otherwise keep the last count
    start = time.perf_counter()
    bpy.ops.render.render()
    return time.perf_counter() - start


def rendered_pixels() -> Any:
    with tempfile.TemporaryDirectory() as folder:
        exr = f"{folder}/result.exr"
        bpy.data.images["Render Result"].save_render(exr)
        image = bpy.data.images.load(exr)
        width, height = image.size
        return np.array(image.pixels[:]).reshape(height, width, 4)[::-1, :, :3]


def main() -> None:
    scene_path, out, spp = sys.argv[-3:]
    scene, folder = json.loads(Path(scene_path).read_text()), Path(scene_path).resolve().parent
    bpy.ops.wm.read_factory_settings(use_empty=True)
    add_objects(scene, folder)
    add_suns(scene)
    add_sky(scene.get("sky", {}), folder)
    add_camera(scene["camera"])
    configure(scene)
    # The first render builds the BVH; the second measures the fixed cost that is not sampling.
    prepare, fixed = timed_render(1), timed_render(1)
    images, seconds = [], 0.0
    for seed in (1, 2):
        bpy.context.scene.cycles.seed = seed
        seconds += (timed_render(int(spp)) - fixed) * int(spp) / (int(spp) - 1) / 2
        images.append(rendered_pixels())
    np.save(out, images)
    print("STATS", json.dumps({"render_seconds": seconds, "startup_seconds": prepare}))


main()
