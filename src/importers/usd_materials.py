"""UsdPreviewSurface as `pbr`."""

from dataclasses import dataclass, field
from typing import Any, Optional

import numpy as np
from glb import CLAMP, MIRROR, REPEAT, Glb, Json, Map
from pxr import Ar, UsdShade
from surface import Array

# Each input's key and default.
INPUTS: dict[str, tuple[str, Any]] = {
    "diffuseColor": ("base_color", 0.18),
    "emissiveColor": ("emission", 0),
    "metallic": ("metallic", 0),
    "roughness": ("roughness", 0.5),
    "clearcoat": ("clearcoat", 0),
    "clearcoatRoughness": ("clearcoat_roughness", 0.01),
    "opacity": ("alpha", 1),
    "ior": ("ior", 1.5),
    "specularColor": ("specular_color", 0),
    "normal": ("normal", None),
}


@dataclass
class Binding:
    material: Optional[int] = None
    uv_names: list[str] = field(default_factory=list)
    color_name: str = ""  # of a primvar


def shared_path(prim: Any) -> str:
    """The same for all instances of it."""
    return str((prim.GetPrimInPrototype() if prim.IsInstanceProxy() else prim).GetPath())


def source_of(shader: Any, name: str) -> Any:
    given = shader.GetInput(name)
    return next(iter(given.GetValueProducingAttributes()), None) if given else None


class UsdMaterials:
    def __init__(self, glb: Glb, time: float) -> None:
        self.glb = glb
        self.time = time
        self.known: dict[str, Binding] = {}

    def bound_to(self, prim: Any) -> Binding:
        material, _ = UsdShade.MaterialBindingAPI(prim).ComputeBoundMaterial("preview")
        if not material:
            return Binding(color_name="displayColor")
        if (path := shared_path(material.GetPrim())) not in self.known:
            self.known[path] = self.read(material)
        return self.known[path]

    def value(self, shader: Any, name: str, fallback: Any) -> Any:
        source = source_of(shader, name)
        found = source.Get(self.time) if source else None
        return fallback if found is None else found

    @staticmethod
    def feeder(shader: Any, name: str, kind: str) -> Any:
        """The shader of this kind that the input is connected to, if any."""
        source = source_of(shader, name)
        other = UsdShade.Shader(source.GetPrim()) if source and UsdShade.Output.IsOutput(source) else None
        return other if other and kind in str(other.GetShaderId()) else None

    def read(self, material: Any) -> Binding:
        shader = material.ComputeSurfaceSource()[0] or material.ComputeSurfaceSource("mtlx")[0]
        if not shader or "UsdPreviewSurface" not in str(shader.GetShaderId()):
            self.glb.job.warn("its materials that have no UsdPreviewSurface are plain")
            return Binding(color_name="displayColor")
        binding = Binding()
        keys: Json = {}
        maps: dict[str, Map] = {}
        is_specular = self.value(shader, "useSpecularWorkflow", 0) == 1
        for name, (key, fallback) in INPUTS.items():
            if key == ("metallic" if is_specular else "specular_color"):
                continue
            value = self.value(shader, name, fallback)
            if (texture := self.feeder(shader, name, "UsdUVTexture")) and key != "ior":
                value = self.read_texture(texture, source_of(shader, name).GetBaseName(), key, maps, binding)
            elif (reader := self.feeder(shader, name, "UsdPrimvarReader")) and key == "base_color":
                value, binding.color_name = 1, str(self.value(reader, "varname", ""))
            if key != "normal":
                keys[key] = np.array(value, float)
        keys |= {"specular_glossiness": is_specular, **self.opacity_keys(shader, keys, maps)}
        binding.material = self.glb.material(material.GetPrim().GetName(), keys, maps)
        return binding

    def opacity_keys(self, shader: Any, keys: Json, maps: dict[str, Map]) -> Json:
        threshold = self.value(shader, "opacityThreshold", 0)
        if alpha := maps.get("alpha"):
            if (
                alpha.channel == 3
                and alpha.range == (0, 1)
                and "base_color" in maps
                and maps["base_color"].image == alpha.image
            ):
                del maps["alpha"]  # the colour's own alpha does that
        elif threshold == 0:  # a clear surface keeps its reflection
            opacity = np.clip(keys["alpha"], 0, 1)
            return {"alpha": 1, "transmission": 1 - opacity, "base_color": keys["base_color"] * opacity + 1 - opacity}
        return {"alpha_mode": "mask" if threshold > 0 else "blend", "alpha_cutoff": threshold}

    def read_texture(self, texture: Any, output: str, key: str, maps: dict[str, Map], binding: Binding) -> Any:
        """Adds its map, and returns what that is to multiply."""
        is_triple = key in ("base_color", "emission", "specular_color", "normal")
        channels: Any = "rgba".index(output) if len(output) == 1 else slice(3) if is_triple else 0
        file = self.value(texture, "file", None)
        if not file or not file.path:
            return np.array(self.value(texture, "fallback", (0, 0, 0, 1)))[channels]
        scale, bias = (
            np.array(self.value(texture, name, (usual,) * 4))[channels] for name, usual in (("scale", 1), ("bias", 0))
        )
        wrap_s, wrap_t = (
            {"clamp": CLAMP, "black": CLAMP, "mirror": MIRROR}.get(self.value(texture, name, ""), REPEAT)
            for name in ("wrapS", "wrapT")
        )
        transform, uv_name = self.coordinates_of(texture)
        if uv_name not in binding.uv_names:
            binding.uv_names.append(uv_name)
        maps[key] = Map(
            self.image_of(file), uv_set=binding.uv_names.index(uv_name), transform=transform, wrap=(wrap_s, wrap_t)
        )
        if isinstance(channels, slice):
            return scale + bias
        maps[key].channel = channels
        if bias != 0:
            maps[key].range = (float(bias), float(bias + scale))
        return 1 if bias != 0 else scale

    def coordinates_of(self, texture: Any) -> tuple[Array, str]:
        transform, shader, name = np.eye(3), texture, "st"
        if placement := self.feeder(texture, "st", "UsdTransform2d"):
            angle = np.radians(self.value(placement, "rotation", 0))
            turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
            transform[:2, :2] = turn * np.array(self.value(placement, "scale", (1, 1)))
            transform[:2, 2] = self.value(placement, "translation", (0, 0))
            shader, name = placement, "in"
        reader = self.feeder(shader, name, "UsdPrimvarReader")
        return transform, str(self.value(reader, "varname", "st")) if reader else "st"

    def image_of(self, file: Any) -> int:
        """The resolver also reads what lies in a USDZ."""
        if "<UDIM>" in file.path:
            self.glb.job.warn("of its UDIM textures only the first tile is shown")
        if not file.resolvedPath or "<UDIM>" in file.path:
            return self.glb.image((file.resolvedPath or file.path).replace("<UDIM>", "1001"))
        if file.resolvedPath in self.glb.images:
            return self.glb.images[file.resolvedPath]
        asset = Ar.GetResolver().OpenAsset(Ar.ResolvedPath(file.resolvedPath))
        return self.glb.image(file.resolvedPath, bytes(asset.Read(asset.GetSize(), 0)) if asset else b"")
