"""The benchmark's scenes, generated from fixed seeds."""

import json
import re
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.image import imsave
from numpy.typing import NDArray

Array = NDArray[Any]
Json = dict[str, Any]

ROOT = Path(__file__).resolve().parent.parent
DAYLIGHT = str(ROOT / "assets/skybox/daylight.hdr")
GROUND = {"shape": "plane", "point": [0, 0, 0], "normal": [0, 1, 0], "material": "grey"}


def grid_triangles(rows: int, columns: int) -> Array:
    first = (np.arange(rows - 1)[:, None] * columns + np.arange(columns - 1)).reshape(-1, 1)
    return np.asarray(first + [0, 1, columns, 1, columns + 1, columns]).reshape(-1, 3)


def write_ply(path: Path, vertices: Array, triangles: Array) -> None:
    header = (
        f"ply\nformat binary_little_endian 1.0\nelement vertex {len(vertices)}\n"
        "property float x\nproperty float y\nproperty float z\n"
        f"element face {len(triangles)}\nproperty list uchar int vertex_indices\nend_header\n"
    )
    faces = np.empty(len(triangles), [("count", "u1"), ("indices", "<i4", 3)])
    faces["count"], faces["indices"] = 3, triangles
    path.write_bytes(header.encode() + vertices.astype("<f4").tobytes() + faces.tobytes())


def knot(folder: Path, triangles: int) -> str:
    """A ribbed trefoil about two units wide, standing on y = 0."""
    around = int((triangles / 24) ** 0.5)
    t, s = np.meshgrid(np.linspace(0, 2 * np.pi, 12 * around + 1), np.linspace(0, 2 * np.pi, around + 1), indexing="ij")
    spine = np.stack([np.sin(t) + 2 * np.sin(2 * t), 2 * np.cos(2 * t) - np.cos(t), 1.3 * np.sin(3 * t)], axis=-1) / 3.6
    along = np.gradient(spine, axis=0)
    out = np.cross(along, [0, 0, 1])
    up = np.cross(along, out)
    out, up = (v / np.linalg.norm(v, axis=-1, keepdims=True) for v in (out, up))
    radius = 0.17 + 0.025 * np.sin(7 * s + 20 * t) + 0.012 * np.sin(150 * t) * np.sin(13 * s)
    points = (spine + radius[..., None] * (np.cos(s)[..., None] * out + np.sin(s)[..., None] * up)).reshape(-1, 3)
    write_ply(folder / f"knot-{triangles}.ply", points - [0, points[:, 1].min(), 0], grid_triangles(*t.shape))
    return f"knot-{triangles}.ply"


def scene(position: list[float], target: list[float], sky: Json, objects: list[Json]) -> Json:
    colors = {"grey": 0.5, "white": 0.75, "jade": [0.3, 0.65, 0.4], "wood": [0.45, 0.3, 0.17]}
    return {
        "version": 1,
        "camera": {"position": position, "target": target, "fov": 40},
        "film": {"width": 320, "height": 192, "filter": "box"},
        "render": {"max_bounces": 8},
        "sky": sky,
        "materials": {name: {"type": "diffuse", "color": color} for name, color in colors.items()},
        "objects": objects,
    }


def box(low: list[float], high: list[float], material: str = "white") -> Json:
    return {"shape": "box", "min": low, "max": high, "material": material}


def cornell() -> Json:
    built_in: Json = json.loads(re.sub("//.*", "", (ROOT / "assets/scenes/cornell.json").read_text()))
    return {**built_in, "film": {"width": 256, "height": 256, "filter": "box"}, "render": {"max_bounces": 8}}


def statue(model: str) -> Json:
    return scene([1.2, 1.4, 3], [0, 0.85, 0], {"file": DAYLIGHT}, [GROUND, {"file": model, "material": "jade"}])


def crowd(model: str, count: int) -> Json:
    """Instances on a square of the same size, whatever their number."""
    random = np.random.default_rng(1)
    side = round(count**0.5)
    objects = [
        {"file": model, "material": "jade", "scale": 18 / side, "rotate": [0, random.uniform(0, 360), 0],
         "translate": [40 * (i % side + 0.5) / side - 20, 0, -40 * (i // side) / side]}
        for i in range(side * side)
    ]
    return scene([0, 6, 6], [0, 0, -8], {"file": DAYLIGHT}, [GROUND, *objects])


def lanterns(count: int) -> Json:
    """Small emitting triangles of the same total area, whatever their number."""
    random = np.random.default_rng(2)
    blocks = [box([x, 0, z], [x + 1, 1.5, z + 1]) for x in range(-6, 6, 3) for z in range(-6, 4, 3)]
    centres = random.uniform([-8, 0.3, -8], [8, 3, 5], (count, 1, 3))
    corners = centres + random.normal(0, 1.6 / count**0.5, (count, 3, 3))
    lamps = [{"shape": "triangle", "vertices": c.tolist(), "material": f"lamp{i % 8}"} for i, c in enumerate(corners)]
    result = scene([0, 5, 12], [0, 0.5, 0], {"color": 0}, [GROUND, *blocks, *lamps])
    for i in range(8):
        emission = (random.uniform(0.2, 1, 3) * 2 ** (i * 0.8)).tolist()
        result["materials"][f"lamp{i}"] = {"type": "diffuse", "color": 0, "emission": emission, "double_sided": True}
    return result


def interior(model: str) -> Json:
    """A room whose only light is the sun and sky through one window."""
    shell = [
        box([-3.1, -0.1, -3.1], [3.1, 0, 3.1], "wood"), box([-3.1, 3, -3.1], [3.1, 3.1, 3.1]),
        box([3, 0, -3.1], [3.1, 3, 3.1]), box([-3.1, 0, -3.1], [3, 3, -3]), box([-3.1, 0, 3], [3, 3, 3.1]),
        box([-3.1, 0, -3], [-3, 3, -0.5]), box([-3.1, 0, 1.2], [-3, 3, 3]),
        box([-3.1, 0, -0.5], [-3, 1, 1.2]), box([-3.1, 2.5, -0.5], [-3, 3, 1.2]),
    ]
    furniture = [box([0, 0, -2.5], [1.5, 0.6, -1.5], "grey"),
                 {"file": model, "material": "jade", "scale": 0.5, "translate": [0.75, 0.6, -2]}]
    return scene([2.4, 1.6, 2.7], [-1, 1, -1.5], {"file": DAYLIGHT, "emission": 10, "rotation": -25}, shell + furniture)


def write_gltf(folder: Path, name: str, mesh: tuple[Array, Array, Array, Array], maps: list[Array],
               materials: list[Json], nodes: list[Json]) -> Json:
    """One mesh of points, normals, UVs and triangles. A node's `mesh` is the number of its material."""
    arrays = [array.astype(kind) for array, kind in zip(mesh, ("<f4", "<f4", "<f4", "<u4"))]
    (folder / f"{name}.bin").write_bytes(b"".join(array.tobytes() for array in arrays))
    for i, image in enumerate(maps):
        imsave(folder / f"{name}{i}.png", image)
    ends = np.cumsum([array.nbytes for array in arrays]).tolist()
    points = arrays[0].reshape(-1, 3)
    bounds = {"min": points.min(axis=0).tolist(), "max": points.max(axis=0).tolist()}
    primitive = {"attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}, "indices": 3}
    (folder / f"{name}.gltf").write_text(json.dumps({
        "asset": {"version": "2.0"},
        "extensionsUsed": sorted({extension for material in materials for extension in material.get("extensions", {})}),
        "buffers": [{"uri": f"{name}.bin", "byteLength": ends[-1]}],
        "bufferViews": [{"buffer": 0, "byteOffset": e - a.nbytes, "byteLength": a.nbytes}
                        for a, e in zip(arrays, ends)],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": len(points), **bounds},
            {"bufferView": 1, "componentType": 5126, "type": "VEC3", "count": len(points)},
            {"bufferView": 2, "componentType": 5126, "type": "VEC2", "count": len(points)},
            {"bufferView": 3, "componentType": 5125, "type": "SCALAR", "count": arrays[3].size},
        ],
        "images": [{"uri": f"{name}{i}.png"} for i in range(len(maps))],
        "textures": [{"source": i} for i in range(len(maps))],
        "materials": materials,
        "meshes": [{"primitives": [{**primitive, "material": i}]} for i in range(len(materials))],
        "nodes": nodes,
        "scenes": [{"nodes": list(range(len(nodes)))}],
    }))
    return {"file": f"{name}.gltf"}


def unit_square(rows: int, columns: int) -> tuple[Array, Array]:
    v, u = np.meshgrid(np.linspace(0, 1, rows), np.linspace(0, 1, columns), indexing="ij")
    return u, v


def sphere() -> tuple[Array, Array, Array, Array]:
    u, v = unit_square(49, 97)
    ring = np.sin(np.pi * v)
    points = np.stack([ring * np.cos(2 * np.pi * u), np.cos(np.pi * v), ring * np.sin(2 * np.pi * u)], -1)
    return points, points, np.stack([u, v], -1), grid_triangles(49, 97)


def tiled_maps(side: int, tiles: int, colors: Any) -> list[Array]:
    """Colour, metallic-roughness and normal maps, with tiles of metal and of plastic."""
    u, v = unit_square(side, side)
    is_metal = (np.sin(tiles * np.pi * u) * np.sin(tiles / 2 * np.pi * v) > 0)[..., None]
    ripples = np.stack([0.5 + 0.12 * np.sin(120 * np.pi * u), 0.5 + 0.12 * np.sin(60 * np.pi * v), u * 0 + 0.97], -1)
    return [np.where(is_metal, colors[0], colors[1]), np.where(is_metal, [1, 0.35, 1], [1, 0.6, 0]), ripples]


def mapped_material(first: int) -> Json:
    maps = {"baseColorTexture": {"index": first}, "metallicRoughnessTexture": {"index": first + 1}}
    return {"pbrMetallicRoughness": maps, "normalTexture": {"index": first + 2}}


def textured(folder: Path) -> Json:
    """Fifteen glTF spheres with colour, metallic-roughness and normal maps of 1024 x 1024."""
    maps = tiled_maps(1024, 16, ([0.9, 0.7, 0.3], [0.2, 0.4, 0.7]))
    nodes = [{"mesh": 0, "translation": [2.3 * (i % 5 - 2), 1, -2.3 * (i // 5)]} for i in range(15)]
    spheres = write_gltf(folder, "spheres", sphere(), maps, [mapped_material(0)], nodes)
    return scene([2, 4.5, 7], [0, 0.6, -2], {"file": DAYLIGHT}, [GROUND, spheres])


def showroom(folder: Path) -> Json:
    """Sixty spheres, each with three maps of its own. Every fifth has a clearcoat, and one is of rough glass."""
    random = np.random.default_rng(3)
    maps = [image for i in range(60) for image in tiled_maps(512, 8 + i % 7 * 4, random.uniform(0.2, 0.95, (2, 3)))]
    materials = [mapped_material(3 * i) for i in range(60)]
    for material in materials[::5]:
        material["extensions"] = {"KHR_materials_clearcoat": {"clearcoatFactor": 1, "clearcoatRoughnessFactor": 0.1}}
    materials[4] = {"pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0.3}, "extensions": {
        "KHR_materials_transmission": {"transmissionFactor": 1}, "KHR_materials_volume": {"thicknessFactor": 1}}}
    nodes = [{"mesh": i, "translation": [2.1 * (i % 10 - 4.5), 1.01, -2.1 * (i // 10)]} for i in range(60)]
    spheres = write_gltf(folder, "showroom", sphere(), maps, materials, nodes)
    return scene([2, 8, 8], [0, 0.6, -4], {"file": DAYLIGHT}, [GROUND, spheres])


def trees(folder: Path) -> Json:
    """Twelve crowns of 2,000 cards each, from which a map cuts a twig with leaves."""
    random = np.random.default_rng(4)
    u, v = unit_square(512, 512)
    across = np.abs(u - 0.5)
    covered = (across < 0.01) | (np.abs((5 * (v + 0.5 * across)) % 1 - 0.5) < 0.3 * np.sin(2 * np.pi * across))
    twig = np.stack([0.25 + 0.4 * across, 0.45 + 0.2 * v, 0.15 + 0 * u, covered], -1)

    centres = random.normal(size=(2000, 1, 3))
    centres *= 1.5 * random.uniform(size=(2000, 1, 1)) ** (1 / 3) / np.linalg.norm(centres, axis=2, keepdims=True)
    axes = np.linalg.qr(random.normal(size=(2000, 3, 3)))[0]
    uvs = np.array([(0, 0), (1, 0), (0, 1), (1, 1)])
    normals = np.repeat(np.cross(axes[:, 0], axes[:, 1]), 4, axis=0)
    cards = (centres + 0.4 * (uvs - 0.5) @ axes[:, :2], normals, np.tile(uvs, (2000, 1)),
             grid_triangles(2, 2) + 4 * np.arange(2000)[:, None, None])
    leaves = {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicFactor": 0, "roughnessFactor": 0.6},
              "alphaMode": "MASK", "doubleSided": True}
    places = [(3.4 * (i % 4 - 1.5) + i // 4 % 2, -3.4 * (i // 4 - 1)) for i in range(12)]
    crowns = write_gltf(folder, "trees", cards, [twig], [leaves],
                        [{"mesh": 0, "translation": [x, 3.2, z]} for x, z in places])
    trunks = [box([x - 0.1, 0, z - 0.1], [x + 0.1, 3, z + 0.1], "wood") for x, z in places]
    return scene([3, 3, 13], [0, 2.4, 0], {"file": DAYLIGHT}, [GROUND, crowns, *trunks])


def sconces(folder: Path) -> Json:
    """A closed room whose only light comes from two small bulbs in brass shades, which open upwards."""
    shell = [
        box([-3.1, -0.1, -3.1], [3.1, 0, 3.1], "wood"), box([-3.1, 3, -3.1], [3.1, 3.1, 3.1]),
        box([3, 0, -3.1], [3.1, 3, 3.1]), box([-3.1, 0, -3.1], [-3, 3, 3.1]), box([-3, 0, -3.1], [3, 3, -3]),
        box([-3, 0, 3], [3, 3, 3.1]), box([-1, 0, -2], [0.5, 0.7, -1], "jade"),
    ]
    places = [[-2.6, 1.7, -0.5], [0.8, 1.9, -2.6]]
    points, triangles = revolved([(0, 0), (0.07, 0), (0.2, 0.3)])
    normals = points * [1, 0, 1] - [0, 0.05, 0]
    cone = (points, normals / np.linalg.norm(normals, axis=1, keepdims=True), points[:, :2], triangles)
    brass = {"pbrMetallicRoughness": {"baseColorFactor": [0.8, 0.6, 0.35, 1], "roughnessFactor": 0.45},
             "doubleSided": True}
    shades = write_gltf(folder, "shades", cone, [], [brass], [{"mesh": 0, "translation": place} for place in places])
    bulbs = [{"shape": "sphere", "center": [x, y + 0.08, z], "radius": 0.025, "material": "bulb"} for x, y, z in places]
    result = scene([2.4, 1.6, 2.7], [-1, 1.5, -1.5], {"color": 0}, [*shell, shades, *bulbs])
    result["materials"]["bulb"] = {"type": "diffuse", "color": 0, "emission": [2400, 2000, 1500]}
    return result


def lathe(folder: Path, name: str, profile: list[tuple[float, float]]) -> Json:
    """With flat faces, so that no renderer bends its normals. The profile runs up the outside."""
    write_ply(folder / f"{name}.ply", *revolved(profile))
    return {"file": f"{name}.ply", "material": name}


def revolved(profile: list[tuple[float, float]]) -> tuple[Array, Array]:
    radius, height = np.array(profile).T[..., None]
    turn = np.linspace(0, 2 * np.pi, 257)
    points = np.stack(np.broadcast_arrays(radius * np.sin(turn), height, radius * np.cos(turn)), axis=-1)
    return points.reshape(-1, 3), grid_triangles(len(profile), len(turn))


def drink(folder: Path, nested: bool) -> Json:
    """Water with ice in a tumbler, under a sun of 0.5 degrees. Either as solids that overlap, or for a renderer
    without nesting as the interfaces between them."""
    outside, inside = [(0, 0.001), (0.33, 0.001), (0.39, 0.9), (0.36, 0.9), (0.34, 0.6)], [(0.31, 0.13), (0, 0.13)]
    if nested:
        walls = [lathe(folder, "glass", outside + inside),
                 lathe(folder, "water", [(0, 0.12), (0.32, 0.12), (0.35, 0.6), (0, 0.6)])]
    else:
        walls = [lathe(folder, "glass", outside), lathe(folder, "wetted", outside[-1:] + inside),
                 lathe(folder, "water", [outside[-1], (0, 0.6)])]
    cubes = [{**box([-0.09] * 3, [0.09] * 3, "ice"), "rotate": turn, "translate": place}
             for turn, place in (([25, 20, 35], [-0.13, 0.43, 0]), ([-20, 55, 12], [0.13, 0.3, 0.05]))]
    result = scene([1, 1.6, 2.3], [0.45, 0.25, 0.1], {"color": 0.2}, [GROUND, *walls, *cubes])
    indices = {"glass": 1.5, "water": 1.33, "wetted": 1.5 / 1.33, "ice": 1.31 if nested else 1.31 / 1.33}
    for name, ior in indices.items():
        result["materials"][name] = {"type": "glass", "ior": ior, "priority": int(name != "water")}
    sun = {"type": "sun", "direction": [1, -0.75, 0.42], "intensity": 3, "angle": 0.5}
    return {**result, "render": {"max_bounces": 24}, "lights": [sun]}


def wax_statue(model: str) -> Json:
    result = statue(model)
    result["materials"]["jade"] = {"type": "pbr", "base_color": [0.85, 0.7, 0.5], "specular": 0, "subsurface": 1,
                                   "subsurface_radius": [0.04, 0.02, 0.01]}
    return result
