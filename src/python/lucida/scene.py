"""A scene, in the keys of the scene format."""

import json
import threading
from typing import Any, Optional

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arguments import FilePath, as_json, rgba, rows, text
from ._core import Error


class AssetName(str):
    """The name of a mesh or a texture that came from arrays. It keeps that alive, also while no scene uses it."""

    hold: _core.Hold

    def __str__(self) -> str:
        return self

    def __deepcopy__(self, memo: object) -> "AssetName":
        return self

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (str.__str__(self),)


class Scene:
    """Empty at first, under the daylight sky, with a camera that frames whatever is added."""

    def __init__(self) -> None:
        self._core = _core.Scene()
        self._lock = threading.RLock()

    @classmethod
    def load(cls, file: FilePath) -> "Scene":
        """A scene file, a model, a picture that carries its scene, or builtin:NAME."""
        scene = cls()
        scene._core = _core.Scene.load(text("file", file))
        return scene

    def __getitem__(self, key: str) -> Any:
        """A copy of the value of any key of `--set`, or of a whole section such as "camera"."""
        with self._lock:
            value = self._core.get(text("key", key))
            return self._with_holds(json.loads(value)) if "builtin:" in value else json.loads(value)

    def _holding(self, name: str) -> str:
        """Hands the care of an added mesh or texture over to its name. Any other text is returned as it is."""
        held = AssetName(name)
        held.hold = self._core.release(name)
        return held if held.hold else name

    def _with_holds(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self._with_holds(member) for key, member in value.items()}
        if isinstance(value, list):
            return [self._with_holds(member) for member in value]
        return self._holding(value) if isinstance(value, str) and value.startswith("builtin:") else value

    def __setitem__(self, key: str, value: Any) -> None:
        """A mistake in this key raises at once. One between keys, such as a missing one, raises when it is read."""
        chooses = text("key", key) in ("look", "view")
        with self._lock:
            self._core.set(key, text(key, value) if chooses else as_json(key, value))

    def __contains__(self, key: str) -> bool:
        self["version"]  # a scene that cannot be read raises here
        try:
            self[key]
        except Error:
            return False
        return True

    def add_object(self, **keys: Any) -> int:
        """A shape or a model's file. Returns its place in `objects`."""
        with self._lock:
            return self._core.add("objects", as_json("keys", keys))

    def add_light(self, **keys: Any) -> int:
        """Returns its place in `lights`."""
        with self._lock:
            return self._core.add("lights", as_json("keys", keys))

    def add_mesh(
        self,
        positions: ArrayLike,
        triangles: ArrayLike,
        *,
        normals: Optional[ArrayLike] = None,
        uvs: Optional[ArrayLike] = None,
        colors: Optional[ArrayLike] = None,
        **keys: Any,
    ) -> int:
        """Returns its place in `objects`.

        Each array has a row for a vertex, but `triangles` three indices, counter-clockwise from the front. UVs
        have v up, and colours are linear, from 0 to 1. `keys` are an object's, such as `material`.
        """
        vertices = rows("positions", positions, 3)
        indices = rows("triangles", triangles, 3, "iu")
        if len(strays := indices[(indices < 0) | (indices >= len(vertices))]):
            raise Error(f"triangles: a mesh of {len(vertices)} vertices has no vertex {strays[0]}")
        arrays = vertices, rows("normals", normals, 3), rows("uvs", uvs, 2), rows("colors", colors, 3)
        points, *attributes = (np.ascontiguousarray(each, np.float32) for each in arrays)
        with self._lock:
            name = self._holding(self._core.add_model(points, np.ascontiguousarray(indices, np.uint32), *attributes))
        return self.add_object(**{**keys, "file": name})

    def add_texture(self, image: ArrayLike) -> str:
        """Returns a name to give as a map, or as a label's `file`.

        The top row is first. uint8 is as in a PNG, and floats are linear.
        """
        pixels = rgba("image", image)
        with self._lock:
            name = self._core.add_bytes(pixels) if pixels.dtype == np.uint8 else self._core.add_floats(pixels)
            return self._holding(name)
