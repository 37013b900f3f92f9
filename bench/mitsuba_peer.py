"""Renders a benchmark scene with Mitsuba 3's path tracer on its LLVM back end, once for each of two seeds.

    python mitsuba_peer.py SCENE.json OUT.npy SPP

It covers the scenes of bench/scenes.py that the race uses, and refuses anything else.
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

import mitsuba as mi
import numpy as np

Json = dict[str, Any]

mi.set_variant("llvm_ad_rgb")
Transform = mi.ScalarTransform4f


def rgb(value: Any) -> Json:
    return {"type": "rgb", "value": value}


def surface(spec: Json) -> Json:
    """The members of a shape that has this material."""
    kind = spec["type"]
    if kind == "glass":
        return {"bsdf": {"type": "dielectric", "int_ior": float(spec.get("ior", 1.5)), "ext_ior": 1.0}}
    bsdf = {"diffuse": {"type": "diffuse", "reflectance": rgb(spec.get("color", 0.8))},
            "mirror": {"type": "conductor", "specular_reflectance": rgb(spec.get("color", 1))}}[kind]
    glow = {"emitter": {"type": "area", "radiance": rgb(spec["emission"])}} if "emission" in spec else {}
    return {"bsdf": {"type": "twosided", "bsdf": bsdf}, **glow}


def mesh(points: Any, triangles: Any, members: Json, uvs: Any = None) -> Any:
    """One with UVs is shaded smoothly."""
    properties = mi.Properties()
    for name, member in members.items():
        properties[name] = mi.load_dict(member)
    made = mi.Mesh("mesh", len(points), len(triangles), properties, uvs is not None, uvs is not None)
    buffers = mi.traverse(made)
    buffers["vertex_positions"], buffers["faces"] = np.ravel(points).astype("f4"), np.ravel(triangles).astype("u4")
    if uvs is not None:
        buffers["vertex_texcoords"] = np.ravel(uvs)
    buffers.update()
    return made


def triangles_of(spec: Json) -> Any:
    """The corners of a flat shape, before it is placed."""
    if spec["shape"] == "triangle":
        return np.array([spec["vertices"]])
    if spec["shape"] == "box":
        ends = (spec["min"], spec["max"])
        corners = np.array([(ends[x][0], ends[y][1], ends[z][2]) for x in (0, 1) for y in (0, 1) for z in (0, 1)])
        quads = corners[np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])]
    else:
        ground = {"corner": [-2000, 0, 2000], "u": [4000, 0, 0], "v": [0, 0, -4000]}
        corner, u, v = (np.array((ground if spec["shape"] == "plane" else spec)[key]) for key in ("corner", "u", "v"))
        quads = np.array([[corner, corner + u, corner + u + v, corner + v]])
    return np.concatenate([quads[:, [0, 1, 2]], quads[:, [0, 2, 3]]])


def placement(spec: Json) -> Any:
    placed = Transform().translate(spec.get("translate", [0, 0, 0]))
    for axis in (2, 1, 0):
        placed = placed.rotate(np.eye(3)[axis].tolist(), spec.get("rotate", [0, 0, 0])[axis])
    return placed.scale(spec.get("scale", 1))


def textured_spheres(path: Path) -> list[Any]:
    gltf = json.loads(path.read_text())
    data = (path.parent / gltf["buffers"][0]["uri"]).read_bytes()
    points, _, uvs, triangles = (
        np.frombuffer(data[view["byteOffset"]:][:view["byteLength"]], kind).reshape(-1, width)
        for view, kind, width in zip(gltf["bufferViews"], ("<f4", "<f4", "<f4", "<u4"), (3, 3, 2, 3)))
    color, packed, normals = (str(path.parent / image["uri"]) for image in gltf["images"])
    channels = np.array(mi.Bitmap(packed), "f4") / 255
    roughness, metallic = ({"type": "bitmap", "bitmap": mi.Bitmap(channels[..., channel].copy()), "raw": True}
                           for channel in (1, 2))
    bsdf = mi.load_dict({
        "type": "normalmap", "normalmap": {"type": "bitmap", "filename": normals, "raw": True},
        "bsdf": {"type": "principled", "base_color": {"type": "bitmap", "filename": color}, "roughness": roughness,
                 "metallic": metallic}})
    made = [mesh(points + node["translation"], triangles, {}, uvs) for node in gltf["nodes"]]
    for sphere in made:
        sphere.set_bsdf(bsdf)
    return made


def shapes_of(scene: Json, folder: Path) -> list[Any]:
    """Flat shapes of one material become one mesh, and a file that is used often an instance."""
    shapes: list[Any] = []
    flat: dict[str, list[Any]] = {}
    groups: dict[str, Any] = {}
    for spec in scene["objects"]:
        members = surface(scene["materials"][spec["material"]]) if "material" in spec else {}
        if spec.get("file", "").endswith(".gltf"):
            shapes += textured_spheres(folder / spec["file"])
        elif "file" in spec:
            model = {"type": "ply", "filename": str(folder / spec["file"]), "face_normals": True, **members}
            if sum(other.get("file") == spec["file"] for other in scene["objects"]) == 1:
                shapes.append({**model, "to_world": placement(spec)})
                continue
            if spec["file"] not in groups:
                groups[spec["file"]] = mi.load_dict({"type": "shapegroup", "model": model})
                shapes.append(groups[spec["file"]])
            shapes.append({"type": "instance", "group": groups[spec["file"]], "to_world": placement(spec)})
        elif spec["shape"] == "sphere":
            shapes.append({"type": "sphere", "center": spec["center"], "radius": spec["radius"], **members})
        else:
            matrix = np.array(placement(spec).matrix)
            flat.setdefault(spec["material"], []).append(triangles_of(spec) @ matrix[:3, :3].T + matrix[:3, 3])
    for name, parts in flat.items():
        corners = np.concatenate(parts)
        if scene["materials"][name].get("double_sided"):  # Mitsuba's emitters have one side
            normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, None]
            behind = corners[:, ::-1] - 1e-4 * normals / np.linalg.norm(normals, axis=2)[..., None]
            corners = np.concatenate([corners, behind])
        indices = np.arange(3 * len(corners)).reshape(-1, 3)
        shapes.append(mesh(corners.reshape(-1, 3), indices, surface(scene["materials"][name])))
    return shapes


def load(path: Path) -> Any:
    scene = json.loads(path.read_text())
    camera, film, sky = scene["camera"], scene["film"], scene["sky"]
    members = {f"shape{i}": shape for i, shape in enumerate(shapes_of(scene, path.parent))}
    if "file" in sky:
        members["sky"] = {"type": "envmap", "filename": sky["file"], "scale": sky.get("emission", 1),
                          "to_world": Transform().rotate([0, 1, 0], 90 + sky.get("rotation", 0))}
    sensor = {"type": "perspective", "fov": camera["fov"], "fov_axis": "y", "near_clip": 1e-4, "far_clip": 1e6,
              "to_world": Transform().look_at(camera["position"], camera["target"], [0, 1, 0]),
              "sampler": {"type": "multijitter"},
              "film": {"type": "hdrfilm", "width": film["width"], "height": film["height"], "filter": {"type": "box"}}}
    integrator = {"type": "path", "max_depth": scene["render"]["max_bounces"] + 1}
    return mi.load_dict({"type": "scene", "sensor": sensor, "integrator": integrator, **members})


def main() -> None:
    path, out, spp = sys.argv[1:]
    start = time.perf_counter()
    scene = load(Path(path))
    np.array(mi.render(scene, spp=int(spp)))  # compiles its kernel
    loaded = time.perf_counter()
    images = [np.array(mi.render(scene, spp=int(spp), seed=seed)) for seed in (1, 2)]
    seconds = (time.perf_counter() - loaded) / 2
    np.save(out, images)
    print("STATS", json.dumps({"render_seconds": seconds, "startup_seconds": loaded - start - seconds}))


main()
