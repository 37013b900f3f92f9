"""Writes a GLB. What glTF cannot say goes in the extension that io/importer.h describes."""

import json
import math
import struct
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Optional, Sequence
from urllib.parse import quote

import numpy as np
from job import Job
from surface import Array, Surface, decomposed, smooth_normals_of_all

Json = dict[str, Any]

OWN = "LUCIDA_importer"
REPEAT, CLAMP, MIRROR, BORDER = 10497, 33071, 33648, 33069
NEAREST, LINEAR = 9728, 9729
HOLE = 0xFFFFFFFF
KINDS = {(): "SCALAR", (1,): "SCALAR", (2,): "VEC2", (3,): "VEC3", (4,): "VEC4", (16,): "MAT4", (4, 4): "MAT4"}
SMOOTHED_TOGETHER, MANY_VERTICES = 256, 1000
FLIP_V: Array = np.array([[1.0, 0, 0], [0, -1, 1], [0, 0, 1]])


@dataclass
class Map:
    """An image, and how a material reads it. The members from `is_srgb` to `under` apply in that order."""

    image: int
    is_srgb: Optional[bool] = None  # by default, colours are and other data is not
    channel: Optional[int] = None  # the one that stands for all; by default, as a scene's own map is read
    scale: Array = field(default_factory=lambda: np.ones(4))
    bias: Array = field(default_factory=lambda: np.zeros(4))
    under: Optional[Array] = None  # the colour that shows where the image is clear
    uv_set: int = 0
    transform: Array = field(default_factory=lambda: np.eye(3))  # with v up
    wrap: tuple[int, int] = (REPEAT, REPEAT)  # beyond a BORDER, the image is black and clear
    is_nearest: bool = False
    tiles: dict[int, int] = field(default_factory=dict)  # the images of UDIM tiles, by their numbers


class Glb:
    def __init__(self, job: Job, frame: Optional[Array] = None) -> None:
        """`frame` takes the top nodes to metres, with +Y up."""
        self.job = job
        self.frame = np.eye(4) if frame is None else frame
        self.lists: dict[str, list[Json]] = defaultdict(list)
        self.lights: list[Json] = []
        self.variants: list[str] = []
        self.sky: Optional[Json] = None
        self.chunks: list[bytes] = []
        self.size = 0
        self.tops: set[int] = set()
        self.images: dict[str, int] = {}
        self.accessors: dict[tuple[bytes, str, bool], int] = {}
        # Surfaces that wait for their normals, each with its vertices' points and its accessors.
        self.unsmoothed: list[tuple[Surface, Array, Json]] = []
        self.view(b"")  # all accessors share this one, which grows to span the buffer

    def add(self, name: str, item: Json) -> int:
        self.lists[name].append(item)
        return len(self.lists[name]) - 1

    def view(self, data: bytes) -> int:
        return self.add("bufferViews", {"buffer": 0, "byteOffset": self.append(data), "byteLength": len(data)})

    def append(self, data: bytes) -> int:
        offset = self.size
        self.chunks += [data, bytes(-len(data) % 4)]
        self.size += len(data) + -len(data) % 4
        self.job.check_bytes(self.size)
        return offset

    def accessor(self, values: Array, is_index: bool = False) -> int:
        """Equal values share one, as the indices of many small parts do."""
        data, kind = values.astype("<u4" if is_index else "<f4").tobytes(), KINDS[values.shape[1:]]
        if (key := (data, kind, is_index)) not in self.accessors:
            item = {"bufferView": 0, "byteOffset": self.append(data), "count": len(values), "type": kind}
            self.accessors[key] = self.add("accessors", item | {"componentType": 5125 if is_index else 5126})
        return self.accessors[key]

    def image(self, name: str, data: bytes = b"") -> int:
        """Without data, Lucida looks for the file as it does for a glTF's."""
        if name not in self.images:
            place: Json = {"bufferView": self.view(data)} if data else {"uri": quote(name)}
            self.images[name] = self.add("images", {"name": name, **place})
        return self.images[name]

    def material(
        self, name: str, keys: Json, maps: Optional[dict[str, Map]] = None, former_names: Sequence[str] = ()
    ) -> int:
        """In the terms of the scene format's `pbr`. Scenes of earlier releases know it by `former_names`."""

        def described(each: Map) -> Json:
            filtering = NEAREST if each.is_nearest else LINEAR
            sampler = self.add("samplers", {"wrapS": each.wrap[0], "wrapT": each.wrap[1], "magFilter": filtering})

            def texture(image: int) -> Json:
                return {"index": self.add("textures", {"source": image, "sampler": sampler})}

            optional = {"srgb": each.is_srgb, "channel": each.channel, "under": each.under}
            return {
                **texture(each.image),
                **{key: value for key, value in optional.items() if value is not None},
                "texCoord": each.uv_set,
                "matrix": (FLIP_V @ each.transform @ FLIP_V).T,
                "scale": each.scale,
                "bias": each.bias,
                "border": [wrap == BORDER for wrap in each.wrap],
                "tiles": [{"number": number, **texture(image)} for number, image in each.tiles.items()],
            }

        own = {
            "keys": keys,
            "maps": {slot: described(each) for slot, each in (maps or {}).items()},
            "formerNames": former_names,
        }
        return self.add("materials", {"name": name, "extensions": {OWN: own}})

    def vertices(self, surface: Surface, examples: Array) -> Json:
        points = surface.corners[examples]
        attributes = {"POSITION": surface.points.take(points, 0)}
        for name, values in (("NORMAL", surface.normals), ("COLOR_0", surface.colors)):
            if values is not None:
                attributes[name] = values[examples]
        for i, uvs in enumerate(surface.uvs[:2]):
            attributes[f"TEXCOORD_{i}"] = uvs[examples] * FLIP_V.diagonal()[:2] + FLIP_V[:2, 2]
        for name, values in (("JOINTS", surface.joints), ("WEIGHTS", surface.weights)):
            if values is not None:
                padded = np.pad(values[points], ((0, 0), (0, -values.shape[1] % 4)))
                attributes |= {f"{name}_{i}": four for i, four in enumerate(np.hsplit(padded, padded.shape[1] // 4))}
        rest = surface.smooth_normals(surface.points) if surface.morphs else 0
        targets = [
            {
                "POSITION": self.accessor(offsets[points]),
                "NORMAL": self.accessor((surface.smooth_normals(surface.points + offsets) - rest)[points]),
            }
            for offsets in surface.morphs
        ]
        accessors = {name: self.accessor(values) for name, values in attributes.items()}
        if surface.is_smooth and surface.normals is None:
            self.unsmoothed.append((surface, points, accessors))
            if len(self.unsmoothed) >= SMOOTHED_TOGETHER or len(points) >= MANY_VERTICES:
                self.add_smooth_normals()
        return {"attributes": accessors, **({"targets": targets} if targets else {})}

    def add_smooth_normals(self) -> None:
        if self.unsmoothed:
            found = smooth_normals_of_all([surface for surface, _, _ in self.unsmoothed])
            for (_, points, accessors), normals in zip(self.unsmoothed, found):
                accessors["NORMAL"] = self.accessor(normals.take(points, 0))
            self.unsmoothed.clear()

    def mesh(self, surface: Surface, materials: Sequence[Optional[int]]) -> int:
        """A polygon whose material is negative is left out."""
        if len(surface.corners) == 0:
            return self.add("meshes", {"primitives": []})
        examples, indices = surface.welded()
        vertices = self.vertices(surface, examples)
        places = np.zeros(len(surface.counts), int) if surface.materials is None else surface.materials
        is_uniform = not np.count_nonzero(places - places[0])
        primitives = []
        used = [place for place in (places[:1] if is_uniform else np.unique(places)).tolist() if place >= 0]
        for place in used:
            counts = surface.counts if is_uniform else surface.counts[places == place]
            own = indices if is_uniform else indices[np.repeat(places == place, surface.counts)]
            primitive: Json = {**vertices, "indices": self.accessor(own, True)}
            distinct = counts.tolist() if len(counts) < 100 else [int(counts.min()), int(counts.max())]
            polygons = (
                {"corners": distinct[0]} if len(set(distinct)) == 1 else {"polygons": self.accessor(counts, True)}
            )
            primitive["extensions"] = {OWN: polygons}
            if place < len(materials) and materials[place] is not None:
                primitive["material"] = materials[place]
            primitives.append(primitive)
        if surface.subdivision is None:
            return self.add("meshes", {"primitives": primitives})
        arrays = {
            "points": surface.corners[examples],
            "polygons": surface.counts,
            "indices": indices,
            "primitives": np.where(places < 0, HOLE, np.searchsorted(used, places)),
        }
        cage = {name: self.accessor(values, True) for name, values in arrays.items()} | surface.subdivision
        return self.add("meshes", {"primitives": primitives, "extensions": {OWN: {"cage": cage}}})

    def node(self, name: str, parent: Optional[int], matrix: Optional[Array] = None, **more: Any) -> int:
        matrix = np.eye(4) if matrix is None else matrix
        numbers = (self.frame @ matrix if parent is None else matrix).T.ravel().tolist()
        numbers = numbers if math.isfinite(sum(numbers)) else np.nan_to_num(numbers).tolist()
        node = self.add("nodes", {"name": name, "matrix": numbers, **more})
        if parent is None:
            self.tops.add(node)
        else:
            self.lists["nodes"][parent].setdefault("children", []).append(node)
        return node

    def attach(self, node: int, **more: Any) -> None:
        self.lists["nodes"][node].update(more)

    def instance(self, node: int, matrices: Array) -> None:
        attributes = {name.upper(): self.accessor(values) for name, values in decomposed(matrices).items()}
        self.attach(node, extensions={"EXT_mesh_gpu_instancing": {"attributes": attributes}})

    def skin(self, node: int, joints: list[int], joints_from_mesh: Array) -> None:
        inverses = self.accessor(joints_from_mesh.transpose(0, 2, 1))
        self.attach(node, skin=self.add("skins", {"joints": joints, "inverseBindMatrices": inverses}))

    def camera(self, node: int, is_perspective: bool, half_size: Sequence[float]) -> None:
        """It looks along -Z. `half_size` is of its view, at a distance of 1 or in metres."""
        width, height = half_size
        lens = (
            {"perspective": {"yfov": 2 * np.arctan(height), "aspectRatio": width / (height or 1)}}
            if is_perspective
            else {"orthographic": {"xmag": width, "ymag": height}}
        )
        self.attach(node, camera=self.add("cameras", lens))

    def light(self, node: int, kind: str, keys: Json) -> None:
        """It shines along -Z. In the terms of the scene format, and in metres."""
        self.attach(node, extensions={"KHR_lights_punctual": {"light": len(self.lights)}})
        self.lights.append({"extensions": {OWN: {"type": kind, "keys": keys}}})

    def animation(self, name: str) -> int:
        return self.add("animations", {"name": name, "channels": [], "samplers": []})

    def track(self, animation: int, node: int, path: str, seconds: Array, values: Array) -> None:
        clip = self.lists["animations"][animation]
        clip["channels"].append({"sampler": len(clip["samplers"]), "target": {"node": node, "path": path}})
        output = self.accessor(values.ravel() if path == "weights" else values)
        clip["samplers"].append({"input": self.accessor(seconds), "output": output})

    def move(self, animation: int, node: int, seconds: Array, matrices: Array) -> None:
        for path, values in decomposed(self.frame @ matrices if node in self.tops else matrices).items():
            self.track(animation, node, path, seconds, values)

    def save(self, path: Path) -> None:
        self.add_smooth_normals()
        self.lists["animations"] = [clip for clip in self.lists["animations"] if clip["channels"]]
        self.lists["bufferViews"][0]["byteLength"] = self.size
        extensions = {
            "KHR_lights_punctual": {"lights": self.lights},
            "KHR_materials_variants": {"variants": [{"name": name} for name in self.variants]},
            OWN: {"sky": self.sky} if self.sky else {},
        }
        document = {"asset": {"version": "2.0"}, "buffers": [{}], "extensions": extensions, **self.lists}
        text = json.dumps(
            document, default=lambda array: array.tolist(), separators=(",", ":"), check_circular=False
        ).encode()
        self.job.check_bytes(28 + len(text) + self.size)
        with path.open("wb") as file:
            file.write(struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + self.size, len(text), b"JSON") + text)
            file.write(struct.pack("<I4s", self.size, b"BIN"))
            file.writelines(self.chunks)
