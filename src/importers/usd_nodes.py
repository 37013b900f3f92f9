"""What feeds a shader's input: a constant, an image or a primvar, as USD's preview nodes and MaterialX's give them."""

import glob
import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Optional

import numpy as np
from glb import BORDER, CLAMP, MIRROR, REPEAT, Glb, Map
from pxr import Ar, Sdf, UsdShade
from surface import Array, linear_from_srgb

WRAPS = {"clamp": CLAMP, "black": BORDER, "constant": BORDER, "mirror": MIRROR, "mirrored_repeat": MIRROR}
WRAPS |= {"clamp_to_edge": CLAMP, "clamp_to_zero": BORDER}
CHANNELS = {
    name: i for names in ("rgba", "xyzw") for i, letter in enumerate(names) for name in (letter, "out" + letter)
}
CHANNELS |= {"outalpha": 3, "outAlpha": 3}
IMAGES = "UsdUVTexture image tiledimage gltf_image gltf_colorimage gltf_normalmap RealityKitTexture2D".split()
DEEPEST = 32  # nodes in a row, which also ends a cycle


def four(value: Any) -> Array:
    """One number stands for all channels, and a missing alpha is 1."""
    numbers = np.array(value, float).ravel()[:4]
    return np.full(4, numbers[0]) if len(numbers) == 1 else np.append(numbers, [0, 0, 0, 1][len(numbers):])


@dataclass
class Feed:
    """The value is `scale` times the image or the primvar, plus `bias`."""

    bias: Array
    scale: Array = field(default_factory=lambda: np.zeros(4))
    map: Optional[Map] = None
    uv_name: str = "st"
    primvar: str = ""
    fallback: Array = field(default_factory=lambda: np.ones(4))  # the primvar of a mesh that lacks it

    def varies(self) -> bool:
        return self.map is not None or bool(self.primvar)

    def times(self, factor: Any, plus: Any = 0) -> "Feed":
        return replace(self, bias=self.bias * factor + plus, scale=self.scale * factor)

    def channel(self, index: int) -> "Feed":
        if self.map and self.map.channel is None:
            self.map.channel = index
        return replace(self, bias=four(self.bias[index]), scale=four(self.scale[index]))


def kind_of(shader: Any) -> str:
    """Without MaterialX's prefix and types, so that ND_image_color3 is an image."""
    name = str(shader.GetShaderId() or shader.GetSourceAssetSubIdentifier("mdl") or "").removeprefix("ND_")
    return re.sub(r"(_(float|color\d|vector\d|integer|string|surfaceshader|\d)\w*)+$", "", name)


def source_of(shader: Any, name: str) -> Any:
    given = shader.GetInput(name)
    return next(iter(given.GetValueProducingAttributes()), None) if given else None


def is_srgb(space: str) -> Optional[bool]:
    """Nothing for a colour space that leaves it open."""
    space = space.lower()
    if space in ("", "auto"):
        return None
    return ("srgb" in space or space.startswith(("g22", "gamma22"))) and "lin" not in space


def anchored(attribute: Any, path: str) -> str:
    """An asset's path is relative to the layer that gives it."""
    for spec in attribute.GetPropertyStack():
        if spec.HasDefaultValue():
            # Without the dot it is a search path, which stays as it is unless a file has that very name.
            is_bare = not re.match(r"\.\.?/|/|\w+:", path)
            return str(Sdf.ComputeAssetPathRelativeToLayer(spec.layer, "./" + path if is_bare else path))
    return path


class Nodes:
    def __init__(self, glb: Glb, time: float) -> None:
        self.glb = glb
        self.time = time

    def value(self, shader: Any, name: str, fallback: Any) -> Any:
        """Of an input that is taken as a constant."""
        source = source_of(shader, name)
        if source and UsdShade.Output.IsOutput(source):
            source = source_of(UsdShade.Shader(source.GetPrim()), "value")
        found = source.Get(self.time) if source else None
        return fallback if found is None else found

    @staticmethod
    def feeder(shader: Any, *names: str) -> Any:
        """The shader that one of these inputs is connected to, if any."""
        sources = [source for name in names if (source := source_of(shader, name))]
        return UsdShade.Shader(sources[0].GetPrim()) if sources and UsdShade.Output.IsOutput(sources[0]) else None

    def feed(self, shader: Any, name: str, fallback: Any, depth: int = 0) -> Feed:
        source = source_of(shader, name)
        if not source or not UsdShade.Output.IsOutput(source):
            value = four(self.value(shader, name, fallback))
            if source and is_srgb(source.GetColorSpace()):
                value[:3] = linear_from_srgb(value[:3])
            return Feed(value)
        node = UsdShade.Shader(source.GetPrim())
        if depth > DEEPEST or not (feed := self.output_of(node, depth + 1)):
            self.glb.job.warn(f"its materials' {kind_of(node) or 'unknown'} nodes are left out")
            return Feed(four(fallback))
        index = CHANNELS.get(source.GetBaseName(), 0 if source.GetTypeName() == "float" else None)
        return feed if index is None else feed.channel(index)

    def output_of(self, node: Any, depth: int) -> Optional[Feed]:
        def given(name: str, fallback: Any = 0) -> Feed:
            return self.feed(node, name, fallback, depth)

        kind = kind_of(node)
        if kind in IMAGES:
            return self.image_node(node, kind)
        if kind in ("UsdPrimvarReader", "geompropvalue", "geomcolor"):
            name = self.value(node, "varname", self.value(node, "geomprop", "displayColor"))
            fallback = self.value(node, "fallback", self.value(node, "default", 1))
            return Feed(four(0), four(1), primvar=str(name), fallback=four(fallback))
        if kind == "MayaND_fileTexture":
            image = given("inColor")
            if image.map and (space := is_srgb(self.value(node, "colorSpace", ""))) is not None:
                image.map.is_srgb = space
            gain = given("colorGain", 1).bias * 2 ** self.value(node, "exposure", 0)
            image = image.times(-1, 1) if self.value(node, "invert", False) else image
            return image.times(gain, given("colorOffset", 0).bias)
        if kind == "constant":
            return given("value")
        if kind in ("convert", "dot", "separate2", "separate3", "separate4"):
            return given("in")
        if kind in ("normalmap", "normal_map_decode"):
            strength = four(self.value(node, "scale", 1))
            return given("in", (0.5, 0.5, 1)).times(2, -1).times([strength[0], strength[1], 1, 1])
        if kind == "extract":
            return given("in").channel(min(int(self.value(node, "index", 0)), 3))
        if kind == "swizzle" and (letters := self.value(node, "channels", "r")) in ("rgb", "xyz", *CHANNELS):
            return given("in") if len(letters) == 3 else given("in").channel(CHANNELS[letters])
        if kind == "invert":
            return given("in").times(-1, given("amount", 1).bias)
        if kind == "multiply":
            return self.product(given("in1"), given("in2", 1))
        if kind in ("add", "subtract"):
            first, second = given("in1"), given("in2").times(1 if kind == "add" else -1)
            varying, constant = (first, second) if first.varies() else (second, first)
            return None if constant.varies() else varying.times(1, constant.bias)
        return None

    def product(self, first: Feed, second: Feed) -> Feed:
        if first.varies() and second.varies():
            self.glb.job.warn("where its materials multiply two images or primvars, only the first counts")
            return first
        return first.times(second.bias) if first.varies() else second.times(first.bias)

    def image_node(self, node: Any, kind: str) -> Feed:
        if not (feed := self.image_input(node, "file")) or not feed.map:
            return Feed(four(self.value(node, "fallback", self.value(node, "default", (0, 0, 0, 1)))))
        if (space := is_srgb(self.value(node, "sourceColorSpace", ""))) is not None:
            feed.map.is_srgb = space
        wraps = [
            WRAPS.get(next((self.value(node, name, "") for name in names if node.GetInput(name)), ""), REPEAT)
            for names in (("wrapS", "uaddressmode", "u_wrap_mode"), ("wrapT", "vaddressmode", "v_wrap_mode"))
        ]
        feed.map.wrap = (wraps[0], wraps[1])
        feed.map.is_nearest = self.value(node, "filtertype", self.value(node, "mag_filter", "")) in (
            "closest",
            "nearest",
        )
        transform, feed.uv_name = self.coordinates(self.feeder(node, "st", "texcoord"), 0)
        if kind == "tiledimage":
            transform = (
                placement(self.value(node, "uvtiling", 1), 0, -four(self.value(node, "uvoffset", 0))) @ transform
            )
        feed.map.transform = transform
        if kind == "UsdUVTexture":
            return feed.times(four(self.value(node, "scale", 1)), four(self.value(node, "bias", 0)))
        return feed.times(four(self.value(node, "factor", self.value(node, "color", 1))))

    def image_input(self, shader: Any, name: str) -> Optional[Feed]:
        attribute = source_of(shader, name)
        file = attribute.Get(self.time) if attribute else None
        if not isinstance(file, Sdf.AssetPath) or not file.path:
            return None
        space = attribute.GetColorSpace()
        if re.search("aces|ap[01]|2020|p3|adobe", space.lower()):
            self.glb.job.warn(f"its textures in {space} are taken to have sRGB's primaries")
        tiles = self.tiles_of(attribute, file.path)
        image = (
            next(iter(tiles.values())) if tiles else self.image_at(file.resolvedPath, anchored(attribute, file.path))
        )
        return Feed(four(0), four(1), Map(image, is_srgb(space), tiles=tiles))

    def tiles_of(self, attribute: Any, path: str) -> dict[int, int]:
        if "<UDIM>" not in path:
            return {}
        pattern = anchored(attribute, path)
        numbers = range(1001, 1101)
        if "[" not in pattern or not pattern.endswith("]"):  # it lies in no archive, so there may be more rows
            self.glb.job.depend_on(Path(pattern).parent)
            start = pattern.index("<UDIM>")
            found = glob.glob(glob.escape(pattern).replace("<UDIM>", "1[0-9][0-9][0-9]"))
            numbers = range(1001, max((int(name[start:start + 4]) for name in found), default=1000) + 1)
        resolved = {n: str(Ar.GetResolver().Resolve(pattern.replace("<UDIM>", str(n)))) for n in numbers}
        return {number: self.image_at(name, name) for number, name in resolved.items() if name}

    def bytes_at(self, resolved: str) -> bytes:
        """The resolver also reads what lies in a USDZ."""
        self.glb.job.depend_on(Path(Ar.SplitPackageRelativePathOuter(resolved)[0]))
        asset = Ar.GetResolver().OpenAsset(Ar.ResolvedPath(resolved))
        return bytes(asset.Read(asset.GetSize(), 0)) if asset and asset.GetSize() else b""

    def image_at(self, resolved: str, wanted: str) -> int:
        if resolved in self.glb.images:
            return self.glb.images[resolved]
        if resolved:
            return self.glb.image(resolved, self.bytes_at(resolved))
        self.glb.job.depend_on(Path(wanted))
        return self.glb.image(wanted)

    def coordinates(self, node: Any, depth: int) -> tuple[Array, str]:
        """The transform of a node that gives UVs, and the primvar that they come from."""
        kind = kind_of(node) if node and depth < DEEPEST else "texcoord"

        def value(name: str, fallback: Any) -> Any:
            return self.value(node, name, fallback)

        if kind in ("UsdPrimvarReader", "geompropvalue"):
            return np.eye(3), str(value("varname", value("geomprop", "st")))
        if kind == "texcoord":
            return np.eye(3), f"st{value('index', 0) or ''}" if node else "st"
        inner, name = self.coordinates(self.feeder(node, "in", "in1", "texcoord"), depth + 1)
        if kind == "UsdTransform2d":
            return placement(value("scale", 1), value("rotation", 0), value("translation", 0)) @ inner, name
        if kind in ("multiply", "add"):
            return (
                placement(*((value("in2", 1), 0, 0) if kind == "multiply" else (1, 0, value("in2", 0)))) @ inner,
                name,
            )
        if kind == "place2d":  # it places the image, so the coordinates move the other way
            scale, pivot = four(value("scale", 1)), four(value("pivot", 0))
            scale[scale == 0] = 1
            steps = [placement(1 / scale, 0, 0), placement(1, -value("rotate", 0), 0)]
            steps += [placement(1, 0, -four(value("offset", 0)))]
            last, middle, first = steps if value("operationorder", 0) else steps[::-1]
            return placement(1, 0, pivot) @ last @ middle @ first @ placement(1, 0, -pivot) @ inner, name
        self.glb.job.warn(f"its materials' {kind} nodes are left out")
        return inner, name


def placement(scale: Any, degrees: float, offset: Any) -> Array:
    """Scales UVs, turns them counter-clockwise, and moves them."""
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    transform = np.eye(3)
    transform[:2, :2] = np.array([[cosine, -sine], [sine, cosine]]) * four(scale)[:2]
    transform[:2, 2] = four(offset)[:2]
    return transform
