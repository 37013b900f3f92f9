"""USD's cameras and lights."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from glb import Glb, Json
from pxr import UsdGeom, UsdLux
from surface import normalized
from usd_nodes import Nodes, anchored

LIGHTS = ("DistantLight", "SphereLight", "RectLight", "DiskLight")
DOMES = ("DomeLight", "DomeLight_1")


def add_camera(glb: Glb, node: int, prim: Any, time: float, metres: float) -> None:
    camera = UsdGeom.Camera(prim).GetCamera(time)
    is_perspective = camera.projection == camera.Perspective
    # Apertures and the focal length are in tenths of a unit.
    scale = 1 / (camera.focalLength or 50) if is_perspective else metres / 10
    glb.camera(node, is_perspective, [scale * camera.horizontalAperture / 2, scale * camera.verticalAperture / 2])


def light_input(prim: Any, time: float, name: str, fallback: Any = None) -> Any:
    newer, older = prim.GetAttribute("inputs:" + name), prim.GetAttribute(name)
    attribute = older if older and not (newer and newer.HasAuthoredValue()) else newer
    return found if attribute and (found := attribute.Get(time)) is not None else fallback


def color_of(prim: Any, time: float) -> Any:
    value = partial(light_input, prim, time)
    tint = UsdLux.BlackbodyTemperatureAsRgb(value("colorTemperature")) if value("enableColorTemperature") else 1
    return np.array(value("color")) * tint


def add_dome(glb: Glb, prim: Any, nodes: Nodes) -> None:
    value = partial(light_input, prim, nodes.time)
    if glb.sky:
        return glb.job.warn("only the first of its dome lights is its sky")
    world_from_dome = np.array(UsdGeom.Xformable(prim).ComputeLocalToWorldTransform(nodes.time))[:3, :3].T
    _, y, z = normalized((glb.frame[:3, :3] @ world_from_dome).T)
    # The image's middle lies along +Z with the pole along +Y. Programs that have +Z up often mean that to be the pole.
    pole, middle = (y, z) if abs(y[1]) >= abs(z[1]) else (z, -y)
    glb.sky = {
        "color": color_of(prim, nodes.time),
        "emission": value("intensity") * 2 ** value("exposure"),
        "rotation": np.degrees(np.arctan2(-middle[2], middle[0])),
    }
    if not (file := value("texture:file")) or not file.path:
        return None
    if not file.resolvedPath:
        glb.sky = None
        given = prim.GetAttribute("inputs:texture:file")
        given = given if given.HasAuthoredValue() else prim.GetAttribute("texture:file")
        glb.job.depend_on(Path(anchored(given, file.path)))
        return glb.job.warn(f"its dome light is left out: {file.path} was not found")
    if pole[1] < 0.999 or value("texture:format") not in ("automatic", "latlong"):
        glb.job.warn("its dome light's image is taken as an upright panorama")
    glb.sky["bufferView"] = glb.view(nodes.bytes_at(file.resolvedPath))
    return None


def add_light(glb: Glb, node: int, prim: Any, time: float, metres: float) -> None:
    """UsdLux gives a radiance; or with `normalize`, that times the light's area."""
    value = partial(light_input, prim, time)
    if any(getattr(value(name), "path", "") for name in ("texture:file", "shaping:ies:file")):
        glb.job.warn("its lights' images and profiles are left out")
    scales = metres * np.linalg.norm(
        np.array(UsdGeom.Xformable(prim).ComputeLocalToWorldTransform(time))[:3, :3], axis=1
    )
    keys: Json
    if prim.GetTypeName() == "DistantLight":
        kind, keys = "sun", {"angle": value("angle")}
        seen = 1 if value("normalize") or keys["angle"] == 0 else np.pi * np.sin(np.radians(keys["angle"]) / 2) ** 2
    elif prim.GetTypeName() == "SphereLight":
        kind, keys = "point", {"radius": value("radius") * scales.mean()}
        seen = metres**2 / 4 if value("normalize") else np.pi * keys["radius"] ** 2
        if (cone := value("shaping:cone:angle", 180)) < 180:
            kind = "spot"
            keys |= {"outer_angle": cone, "inner_angle": cone * (1 - value("shaping:cone:softness", 0))}
    else:
        is_disc = prim.GetTypeName() == "DiskLight"
        size = scales[:2] * (2 * value("radius") if is_disc else [value("width"), value("height")])
        kind, keys = "area", {"size": size, "shape": "disc" if is_disc else "rectangle"}
        seen = metres**2 if value("normalize") else size.prod() * (np.pi / 4 if is_disc else 1)
    intensity = value("intensity") * 2 ** value("exposure") * seen
    glb.light(node, kind, {**keys, "color": color_of(prim, time), "intensity": intensity, "visible": False})
