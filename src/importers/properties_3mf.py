"""3MF's colours, materials and textures, as its Materials and Properties Extension has them."""

from dataclasses import dataclass
from typing import Any, Optional
from xml.etree.ElementTree import Element

import numpy as np
from glb import BORDER, CLAMP, MIRROR, REPEAT, Glb, Json, Map
from package_3mf import ModelPart, Package
from surface import Array, Surface, linear_from_srgb

MOST_NAMED_COLORS = 64  # of one group; more become vertex colours
WRAPS = {"mirror": MIRROR, "clamp": CLAMP, "none": BORDER}
COLOR_KEYS = {"basematerials": "displaycolor", "colorgroup": "color"}
LACKING = "it refers to colours or materials that it lacks"


def colors_of(texts: list[str]) -> Array:
    """Linear, with alpha, from #RRGGBB or #RRGGBBAA."""
    digits = "".join((text.strip().lstrip("#") + "FF" * 4)[:8] for text in texts)
    stored = np.frombuffer(bytes.fromhex(digits), "u1").reshape(-1, 4) / 255
    return np.column_stack([linear_from_srgb(stored[:, :3]), stored[:, 3]])


def numbers_in(element: Element, name: str, width: int) -> list[float]:
    """Those that are left out are 0."""
    return [*map(float, element.get(name, "").split()), *[0] * width][:width]


@dataclass
class Coating:
    """What some layers come to, at the corners of some triangles."""

    colors: Array
    texture: Optional[Element] = None
    uvs: Optional[Array] = None
    is_over: bool = False  # the texture lies over the colours; otherwise it multiplies them


class Properties:
    def __init__(self, glb: Glb, package: Package) -> None:
        self.glb = glb
        self.package = package
        self.materials: dict[tuple[Any, ...], int] = {}
        self.values: dict[Element, Array] = {}

    def assign(self, part: ModelPart, surface: Surface, faces: Array, number: int, places: Array) -> Array:
        """Gives these triangles their colours or UVs, and returns their materials, or -1 for none."""
        group = part.resources.get(str(number))
        try:
            if group is None:
                raise LookupError
            coating = self.coating(part, group, places)
        except LookupError:
            self.glb.job.warn(LACKING)
            return np.full(len(faces), -1)
        if coating.texture is not None:
            return self.textured(surface, faces, coating)
        used, inverse = np.unique(places[:, 0], return_inverse=True)
        is_flat = (coating.colors == coating.colors[:, :1]).all()
        if group.tag == "basematerials" or (is_flat and len(used) <= MOST_NAMED_COLORS):
            own = np.zeros((len(used), 4))
            own[inverse] = coating.colors[:, 0]
            materials: Array = np.array([self.named(part, group, *each) for each in zip(used.tolist(), own)])[inverse]
            return materials
        self.paint(surface, faces, coating.colors)
        return np.full(len(faces), self.material(("vertex colours",), "vertex colours", {"base_color": 1}))

    @staticmethod
    def paint(surface: Surface, faces: Array, colors: Array) -> None:
        surface.colors = np.ones((len(surface.corners), 3)) if surface.colors is None else surface.colors
        surface.colors.reshape(-1, 3, 3)[faces] = colors[..., :3]

    def values_of(self, part: ModelPart, group: Element) -> Array:
        """A row for each of the group's members."""
        if group not in self.values:
            if group.tag in COLOR_KEYS:
                values = colors_of([each.get(COLOR_KEYS[group.tag], "") for each in group])
            elif group.tag == "texture2dgroup":
                values = np.array([(each.attrib["u"], each.attrib["v"]) for each in group], float)
            elif group.tag == "compositematerials":
                bases = np.array(group.attrib["matindices"].split(), int)
                shares = np.array([numbers_in(each, "values", len(bases)) for each in group]) + 1e-9
                mixed = self.values_of(part, self.layer(part, group.attrib["matid"], "compositematerials"))[bases]
                values = shares @ mixed / shares.sum(axis=1, keepdims=True)
            else:
                values = np.array(
                    [numbers_in(each, "pindices", len(group.attrib["pids"].split())) for each in group], int
                )
            self.values[group] = values
        return self.values[group]

    @staticmethod
    def layer(part: ModelPart, number: str, forbidden: str) -> Element:
        """A group may not be made of another of its own kind."""
        if (group := part.resources[number]).tag in (forbidden, "multiproperties"):
            raise LookupError
        return group

    def coating(self, part: ModelPart, group: Element, places: Array) -> Coating:
        values = self.values_of(part, group)[places]
        if group.tag == "texture2dgroup":
            return Coating(np.ones((*places.shape, 4)), part.resources[group.attrib["texid"]], values)
        if group.tag != "multiproperties":
            return Coating(values)
        layers = [
            self.coating(part, self.layer(part, number, ""), values[..., i])
            for i, number in enumerate(group.attrib["pids"].split())
        ]
        methods = [*group.get("blendmethods", "").split(), *["mix"] * len(layers)]
        result = layers[0]
        for above, method in zip(layers[1:], methods):
            result = self.blended(result, above, method == "multiply")
        return result

    def blended(self, below: Coating, above: Coating, multiplies: bool) -> Coating:
        alpha = above.colors[..., 3:]
        if below.texture is None and above.texture is not None:
            return Coating(below.colors, above.texture, above.uvs, not multiplies)
        if below.texture is None:
            return Coating(
                below.colors * above.colors if multiplies else below.colors + alpha * (above.colors - below.colors)
            )
        if above.texture is None and multiplies and not below.is_over:
            return Coating(below.colors * above.colors, below.texture, below.uvs)
        if above.texture is None and not multiplies and (alpha.min() == 1 or alpha.max() == 0):
            return above if alpha.min() == 1 else below
        self.glb.job.warn("of the layers that lie over one of its textures, only the top one is shown")
        return above

    def textured(self, surface: Surface, faces: Array, coating: Coating) -> Array:
        surface.uvs = surface.uvs or [np.zeros((len(surface.corners), 2))]
        surface.uvs[0].reshape(-1, 3, 2)[faces] = coating.uvs
        if not coating.is_over:
            if coating.colors[..., :3].min() < 1:
                self.paint(surface, faces, coating.colors)
            return np.full(len(faces), self.of_texture(coating, None))
        unders, inverse = np.unique(coating.colors[:, 0, :3], axis=0, return_inverse=True)
        if len(unders) > MOST_NAMED_COLORS or (coating.colors != coating.colors[:, :1]).any():
            self.glb.job.warn("the colours under one of its textures are averaged")
            unders, inverse = coating.colors[..., :3].mean(axis=(0, 1))[None], np.zeros(len(faces), int)
        materials: Array = np.array([self.of_texture(coating, under) for under in unders])[inverse.ravel()]
        return materials

    def of_texture(self, coating: Coating, under: Optional[Array]) -> int:
        assert coating.texture is not None
        keys, path = coating.texture.attrib, coating.texture.attrib["path"]
        if (key := (coating.texture, None if under is None else under.tobytes())) not in self.materials:
            wrap_u, wrap_v = (WRAPS.get(keys.get(name, ""), REPEAT) for name in ("tilestyleu", "tilestylev"))
            image = self.glb.image(path, self.package.read(path) or b"?")
            if under is None and BORDER in (wrap_u, wrap_v):  # the bare material shows around it
                under = np.ones(3)
            own = Map(image, under=under, wrap=(wrap_u, wrap_v), is_nearest=keys.get("filter") == "nearest")
            self.materials[key] = self.glb.material(path.split("/")[-1], {"base_color": 1}, {"base_color": own})
        return self.materials[key]

    def named(self, part: ModelPart, group: Element, place: int, color: Array) -> int:
        member = group[place]
        digits = member.get("color", "").strip()[:7].upper()
        name = member.get("name", "") if group.tag == "basematerials" else digits or f"mix {place + 1}"
        keys: Json = {"base_color": color[:3]}
        shown = part.resources.get(group.get("displaypropertiesid", ""))
        if shown is not None and shown.tag == "pbmetallicdisplayproperties" and place < len(shown):
            keys["metallic"] = float(shown[place].get("metallicness", 0))
            keys["roughness"] = float(shown[place].get("roughness", 1))
        elif shown is not None:
            self.glb.job.warn(f"its {shown.tag} are left out")
        return self.material((group, place), name, keys)

    def material(self, key: tuple[Any, ...], name: str, keys: Json, former_names: tuple[str, ...] = ()) -> int:
        if key not in self.materials:
            self.materials[key] = self.glb.material(name, keys, former_names=former_names)
        return self.materials[key]
