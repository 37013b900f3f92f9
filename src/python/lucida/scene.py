"""A scene, in the keys of the scene format."""

import json
import re
import threading
from typing import Any, Optional

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import (
    FilePath,
    as_json,
    convention_named,
    linear_colors,
    matrix_rows,
    numbers,
    rgba,
    rows,
    text,
    whole_number,
)
from ._core import Error

_ASSET_NAME = re.compile(r"builtin:(?:mesh|image)-[0-9a-f]{16}")


class AssetName(str):
    """The name of a mesh or a texture that came from arrays. It keeps that alive, also while no scene uses it."""

    hold: _core.Hold

    def __str__(self) -> str:
        return self

    def __deepcopy__(self, memo: object) -> "AssetName":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """Its arrays go with it, since another process knows nothing of them."""
        if self.startswith("builtin:mesh-"):
            return _restored_mesh, _core.mesh_named(self)
        return _restored_texture, _core.image_named(self)


def _restored_mesh(*arrays: NDArray[Any]) -> str:
    scene = Scene()
    return scene._holding(scene._core.add_model(*arrays))


def _restored_texture(width: int, pixels: NDArray[Any]) -> str:
    return Scene().add_texture(pixels.reshape(-1, width, 4))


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

    def save(self, file: FilePath) -> None:
        """As a scene file. Meshes and textures from arrays go into the folder `lucida-assets` beside it."""
        with self._lock:
            self._core.save(text("file", file))

    def copy(self) -> "Scene":
        """It changes by itself, and shares the meshes and textures, which never change."""
        scene = type(self).__new__(type(self))
        with self._lock:
            vars(scene).update(vars(self), _core=self._core.copy(), _lock=threading.RLock())
        return scene

    def __copy__(self) -> "Scene":
        return self.copy()

    def __deepcopy__(self, memo: object) -> "Scene":
        return self.copy()

    def __getstate__(self) -> dict[str, Any]:
        with self._lock:
            keys = self._core.text()
            return {"keys": keys, "assets": {name: self._holding(name) for name in _ASSET_NAME.findall(keys)}}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Scene.__init__(self)
        names: dict[str, str] = state["assets"]
        keys = _ASSET_NAME.sub(lambda found: names[found[0]], state["keys"])
        self._core = _core.Scene.parse(keys, ".")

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
        have v up, and colours are linear from 0 to 1, or sRGB if uint8. `keys` are an object's, such as `material`.
        """
        vertices = rows("positions", positions, 3)
        indices = rows("triangles", triangles, 3, "iu")
        if len(strays := indices[(indices < 0) | (indices >= len(vertices))]):
            raise Error(f"triangles: a mesh of {len(vertices)} vertices has no vertex {strays[0]}")
        arrays = vertices, rows("normals", normals, 3), rows("uvs", uvs, 2), linear_colors("colors", colors)
        points, *attributes = (np.ascontiguousarray(each, np.float32) for each in arrays)
        with self._lock:
            name = self._holding(self._core.add_model(points, np.ascontiguousarray(indices, np.uint32), *attributes))
        return self.add_object(**{**keys, "file": name})

    def update_mesh(self, index: int, positions: ArrayLike, *, normals: Optional[ArrayLike] = None) -> None:
        """Moves the vertices of an object from `add_mesh`. Its triangles, UVs and colours stay, and its normals go."""
        key = f"objects.{whole_number('index', index)}.file"
        points = np.ascontiguousarray(rows("positions", positions, 3), np.float32)
        directions = np.ascontiguousarray(rows("normals", normals, 3), np.float32)
        with self._lock:
            if key not in self or not self[key].startswith("builtin:mesh-"):
                raise Error(f"index: objects.{index} is no mesh from arrays")
            before, indices, _, uvs, colors = _core.mesh_named(self[key])
            if points.size != before.size:
                raise Error(f"positions: found {len(points)} vertices, expected {before.size // 3}")
            self[key] = self._holding(self._core.add_model(points, indices, directions, uvs, colors))

    def remove(self, index: int, section: str = "objects") -> None:
        """From `objects` or `lights`. The later ones move up a place, and all objects keep their ids."""
        with self._lock:
            self._core.remove(text("section", section), whole_number("index", index))

    @property
    def ids(self) -> list[int]:
        """For each place in `objects`, the number by which labels know it."""
        with self._lock:
            return self._core.object_ids()

    def bounds(self, index: Optional[int] = None) -> Optional[NDArray[np.float64]]:
        """The lowest and the highest corner of one object or of all, as (2, 3). Planes do not count."""
        with self._lock:
            corners = self._core.bounds(None if index is None else whole_number("index", index))
        return None if corners is None else np.reshape(corners, (2, 3))

    def matrix(self, index: int, part: str = "") -> NDArray[np.float64]:
        """From the coordinates of the object's file or arrays into the world; with `part`, as that part has them."""
        with self._lock:
            return np.reshape(self._core.matrix_of(whole_number("index", index), text("part", part)), (4, 4))

    def set_matrix(self, index: int, matrix: ArrayLike, part: str = "") -> None:
        with self._lock:
            self._core.set_matrix(whole_number("index", index), text("part", part), matrix_rows("matrix", matrix))

    def camera_matrix(self, convention: str) -> NDArray[np.float64]:
        """From the camera's axes, which are "opencv"'s or "opengl"'s, into the world."""
        with self._lock:
            return np.reshape(self._core.camera_matrix(convention_named(convention)), (4, 4))

    def set_camera_matrix(self, matrix: ArrayLike, convention: str) -> None:
        with self._lock:
            self._core.set_camera_matrix(matrix_rows("matrix", matrix), convention_named(convention))

    def intrinsics(self) -> NDArray[np.float64]:
        """OpenCV's 3 x 3 matrix of a perspective camera, by whichever keys that is given."""
        with self._lock:
            fx, fy, cx, cy = self._core.intrinsics()
        return np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]])

    def set_intrinsics(self, matrix: ArrayLike, distortion: Optional[ArrayLike] = None) -> None:
        """As OpenCV's calibration gives them, for the film's size."""
        k = rows("matrix", matrix, 3)
        if len(k) != 3 or k[0, 1] != 0 or k[1, 0] != 0 or k[2].tolist() != [0, 0, 1]:
            raise Error(f"matrix: found {k.tolist()}, expected [[fx, 0, cx], [0, fy, cy], [0, 0, 1]]")
        terms = np.append(numbers("distortion", [] if distortion is None else distortion), np.zeros(5))
        if terms[5:].any():
            raise Error("distortion: only k1, k2, p1, p2 and k3 may differ from 0")
        with self._lock:
            # These two would move the principal point further.
            if "camera.level" in self and self["camera.level"]:
                self.set_camera_matrix(self.camera_matrix("opencv"), "opencv")
            self["camera.shift"] = [0, 0]
            self["camera.intrinsics"] = [k[0, 0], k[1, 1], k[0, 2], k[1, 2]]
            self["camera.distortion"] = terms[:5]

    def add_texture(self, image: ArrayLike) -> str:
        """Returns a name to give as a map, or as a label's `file`.

        The top row is first. uint8 is as in a PNG, and floats are linear.
        """
        pixels = rgba("image", image)
        with self._lock:
            name = self._core.add_bytes(pixels) if pixels.dtype == np.uint8 else self._core.add_floats(pixels)
            return self._holding(name)
