"""FBX materials as `pbr`. ufbx gives each exporter's shaders the same names."""

from dataclasses import replace
from typing import Any, Optional

import numpy as np
import ufbx
from glb import CLAMP, REPEAT, Glb, Json, Map


def number(given: Any, fallback: float) -> float:
    return float(given.value_vec4.x) if given.has_value else fallback


def color(given: Any, fallback: float) -> list[float]:
    return (
        list(given.value_vec4[:3]) if given.has_value and given.value_components >= 3 else [number(given, fallback)] * 3
    )


def opacity_of(material: Any) -> float:
    if material.features.pbr.enabled and material.pbr.opacity.has_value:
        return float(np.mean(color(material.pbr.opacity, 1)))
    # Exporters disagree on the factor and the colour, so most also write what they come to.
    for prop in material.props.props:
        if prop.name == "Opacity":
            return float(prop.value_vec4.x)
    opacity = 1 - number(material.fbx.transparency_factor, 0) * float(
        np.mean(color(material.fbx.transparency_color, 0))
    )
    return opacity if opacity > 0 else 1


class FbxMaterials:
    def __init__(self, glb: Glb, is_from_blender: bool) -> None:
        self.glb = glb
        self.is_from_blender = is_from_blender
        self.with_color_map: set[int] = set()
        self.known: dict[int, int] = {}

    def of(self, material: Any, uv_sets: list[str]) -> int:
        if material.typed_id not in self.known:
            maps = self.maps_of(material, uv_sets)
            self.known[material.typed_id] = self.glb.material(material.name, self.keys_of(material, maps), maps)
            if "base_color" in maps:
                self.with_color_map.add(self.known[material.typed_id])
        return self.known[material.typed_id]

    def map_of(self, given: Any, uv_sets: list[str]) -> Optional[Map]:
        files = list(given.texture.file_textures) if given.texture and given.texture_enabled else []
        if len(files) > 1:
            self.glb.job.warn("of its layered textures only the first is shown")
        if not files:
            return None
        texture = files[0]
        # A texture's scaling is its tiling, by which UVs are multiplied. Blender's exporter writes the inverse.
        columns = texture.uv_to_texture if self.is_from_blender else texture.texture_to_uv
        wrap_u, wrap_v = (CLAMP if mode == ufbx.WrapMode.CLAMP else REPEAT for mode in (texture.wrap_u, texture.wrap_v))
        name = texture.relative_filename or texture.absolute_filename or texture.name
        return Map(
            self.glb.image(name, texture.content),
            uv_set=int(texture.uv_set in uv_sets[1:2]),
            transform=np.array([[*columns[0][:2], 0], [*columns[1][:2], 0], [*columns[3][:2], 1]]).T,
            wrap=(wrap_u, wrap_v),
        )

    def maps_of(self, material: Any, uv_sets: list[str]) -> dict[str, Map]:
        pbr, fbx = material.pbr, material.fbx
        sources = [
            ("base_color", pbr.base_color),
            ("emission", pbr.emission_color),
            ("normal", pbr.normal_map),
            ("bump", fbx.bump),
            ("alpha", fbx.transparency_color),
            ("alpha", fbx.transparency_factor),
            ("alpha", pbr.opacity),
            ("metallic", pbr.metalness),
            ("roughness", pbr.roughness),
            ("clearcoat", pbr.coat_factor),
            ("glossiness", pbr.glossiness),
        ]
        maps = {slot: found for slot, given in sources if (found := self.map_of(given, uv_sets))}
        if pbr.displacement_map.texture or fbx.displacement.texture:
            self.glb.job.warn("its displacement maps are left out")
        if material.shader_type == ufbx.ShaderType.FBX_PHONG and "roughness" in maps:  # a map of shininess
            maps["glossiness"] = maps["roughness"]
        if glossiness := maps.pop("glossiness", None):
            maps["roughness"] = replace(glossiness, channel=0, scale=-np.ones(4), bias=np.ones(4))
        if "normal" in maps:
            maps.pop("bump", None)
        return maps

    @staticmethod
    def keys_of(material: Any, maps: dict[str, Map]) -> Json:
        pbr = material.pbr
        is_pbr = material.features.pbr.enabled
        keys: Json = {
            "base_color": color(pbr.base_color, 0.8),
            "metallic": number(pbr.metalness, 0),
            "roughness": number(pbr.roughness, 0.5),
            "emission": color(pbr.emission_color, 0),
            "emission_strength": number(pbr.emission_factor, 1),
            "alpha": opacity_of(material),
            "ior": number(pbr.specular_ior, 1.5),
            "clearcoat": number(pbr.coat_factor, 0),
            "clearcoat_roughness": number(pbr.coat_roughness, 0),
        }
        if not is_pbr and max(color(pbr.specular_color, 0)) * number(pbr.specular_factor, 1) == 0:
            keys["specular"] = 0
        if is_pbr and material.shader_type != ufbx.ShaderType.BLENDER_PHONG:
            keys |= {"transmission": number(pbr.transmission_factor, 0), "thickness": 1}
        # Here a texture takes the place of its value.
        keys |= {slot: 1 for slot in maps if slot in keys}
        keys["base_color"] = np.multiply(keys["base_color"], number(pbr.base_factor, 1))
        if "alpha" in maps and "base_color" in maps and maps["alpha"].image == maps["base_color"].image:
            del maps["alpha"]  # the colour's own alpha does that
            keys["alpha_mode"] = "blend"
        elif "alpha" in maps or keys["alpha"] < 1:
            keys["alpha_mode"] = "blend"
        return keys
