"""Finds the material that is bound to a prim, and writes it as `pbr`."""

from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, Optional

import numpy as np
from glb import Glb, Json, Map
from pxr import UsdGeom, UsdShade
from surface import Array
from usd_nodes import Feed, Nodes, kind_of
from usd_shaders import SHADERS, Inputs

COLORS = ("base_color", "emission", "specular_color", "sheen_color")
NORMALS = ("normal", "clearcoat_normal")
LENGTHS = ("attenuation_distance", "subsurface_radius")
CONTEXTS = ("", "mtlx", "realitykit", "mdl")  # a material may have a shader for each


@dataclass
class Binding:
    material: Optional[int] = None
    uv_names: list[str] = field(default_factory=list)
    # The primvars that multiply its colour and its coverage.
    color_name: str = ""
    opacity_name: str = ""
    fallbacks: dict[str, Array] = field(default_factory=dict)  # by those names


def shared_path(prim: Any) -> str:
    """The same for all instances of it."""
    return str((prim.GetPrimInPrototype() if prim.IsInstanceProxy() else prim).GetPath())


def shader_of(material: Any) -> Any:
    """The first that can be translated, if any."""
    for context in CONTEXTS:
        shader = material.ComputeSurfaceSource(context)[0]
        if shader and kind_of(shader) == "surfacematerial":
            shader = Nodes.feeder(shader, "surfaceshader")
        if shader and kind_of(shader) in SHADERS:
            return shader
    return None


def map_and_factor(key: str, feed: Feed, image: Map) -> tuple[Map, Any]:
    """An image stays as it is where a factor can do the rest."""
    if key in NORMALS:
        if (feed.scale == 1).all() and not feed.bias.any():  # exporters often leave the decoding unsaid
            return replace(image, is_srgb=None), None
        return replace(image, is_srgb=None, scale=feed.scale / 2, bias=(feed.bias + 1) / 2), None
    count = 3 if key in COLORS else 1
    if key not in COLORS and image.channel is None:
        image = replace(image, channel=0)
    if not feed.bias[:count].any():
        return image, feed.scale[:3] if key in COLORS else feed.scale[0]
    most = max(float(np.maximum(feed.bias, feed.bias + feed.scale)[:count].max()), 1)
    return replace(image, scale=feed.scale / most, bias=feed.bias / most), most


class UsdMaterials:
    def __init__(self, glb: Glb, time: float, metres: float) -> None:
        self.glb = glb
        self.nodes = Nodes(glb, time)
        self.metres = metres
        self.shaders: dict[str, Any] = {}
        self.known: dict[tuple[str, bool], Binding] = {}
        self.bound: dict[Any, Any] = {}
        self.emitting: set[str] = set()
        self.path_of = cache(shared_path)

    def find_bindings(self, prims: list[Any]) -> None:
        """Ahead of `bound_to`, since OpenUSD finds many at once far sooner."""
        materials = UsdShade.MaterialBindingAPI.ComputeBoundMaterials(prims, "full")[0] if prims else []
        self.bound = dict(zip(prims, materials))

    def bound_to(self, prim: Any, is_double_sided: bool, has_instance_opacity: bool) -> Binding:
        """`prim` is a shape, or a subset of one."""
        for purpose in ("full", "preview"):
            material = self.bound.get(prim) if purpose == "full" else None
            if material is None:
                material = UsdShade.MaterialBindingAPI(prim).ComputeBoundMaterial(purpose)[0]
            if not material:
                continue
            if (path := self.path_of(material.GetPrim())) not in self.shaders:
                self.shaders[path] = shader_of(material)
                if self.shaders[path]:
                    self.known[path, False] = self.read(path, material, False)
                else:
                    self.glb.job.warn("its materials with other shaders than Lucida knows are plain")
            if self.shaders[path]:
                key = (path, is_double_sided and path in self.emitting)
                if key not in self.known:
                    self.known[key] = self.read(path, material, True)
                return self.known[key]
        return self.unbound(prim.GetParent() if prim.GetTypeName() == "GeomSubset" else prim, has_instance_opacity)

    def unbound(self, shape: Any, has_instance_opacity: bool) -> Binding:
        opacity = UsdGeom.PrimvarsAPI(shape).FindPrimvarWithInheritance("displayOpacity")
        values = opacity.Get(self.nodes.time) if opacity else None
        if not has_instance_opacity and (values is None or np.min(values, initial=1) >= 1):
            return Binding(color_name="displayColor")
        if (key := ("", False)) not in self.known:
            keys = {"base_color": 1, "specular": 0, "alpha_mode": "blend"}
            self.known[key] = Binding(self.glb.material("display opacity", keys), [], "displayColor", "displayOpacity")
        return self.known[key]

    def read(self, path: str, material: Any, is_double_sided: bool) -> Binding:
        shader = self.shaders[path]
        feeds, keys = SHADERS[kind_of(shader)](Inputs(self.nodes, shader))
        binding = Binding()
        maps: dict[str, Map] = {}
        for key, feed in feeds.items():
            value = self.take(key, feed, maps, binding)
            if key not in NORMALS:
                keys[key] = value
        keys |= {key: keys[key] * self.metres for key in LENGTHS if key in keys}
        if np.any(keys.get("emission", 0)):
            self.emitting.add(path)
        self.settle_alpha(keys, maps)
        binding.material = self.glb.material(
            material.GetPrim().GetName(), {**keys, "double_sided": is_double_sided}, maps
        )
        return binding

    def take(self, key: str, feed: Feed, maps: dict[str, Map], binding: Binding) -> Any:
        """Returns the key's value, and notes the map or the primvar that multiplies it."""
        if feed.map and feed.scale[:3].any():
            if feed.uv_name not in binding.uv_names:
                binding.uv_names.append(feed.uv_name)
            maps[key], factor = map_and_factor(
                key, feed, replace(feed.map, uv_set=binding.uv_names.index(feed.uv_name))
            )
            return factor
        if feed.primvar and (feed.fallback[:3] != 1).any():
            binding.fallbacks[feed.primvar] = feed.fallback
        if feed.primvar and key == "base_color":
            binding.color_name = feed.primvar
        elif feed.primvar and key == "alpha":
            binding.opacity_name = feed.primvar
        elif feed.primvar:
            self.glb.job.warn(f"where a primvar gives its materials' {key}, that is taken as a half")
            feed = Feed(feed.bias + feed.scale / 2)
        value = feed.bias + feed.scale
        return value[:3] if key in COLORS else value[0]

    @staticmethod
    def settle_alpha(keys: Json, maps: dict[str, Map]) -> None:
        """In `pbr`, the alpha of the colour's image is coverage too."""
        color, alpha = maps.get("base_color"), maps.get("alpha")
        if not color or keys.get("alpha_mode", "opaque") == "opaque":
            return
        is_plain = alpha and alpha.channel == 3 and not alpha.bias.any()
        is_same = alpha and (alpha.image, alpha.uv_set) == (color.image, color.uv_set)
        is_shared = bool(alpha and is_plain and is_same and (alpha.transform == color.transform).all())
        if is_shared:
            del maps["alpha"]
        color.scale, color.bias = np.append(color.scale[:3], is_shared), np.append(color.bias[:3], not is_shared)
