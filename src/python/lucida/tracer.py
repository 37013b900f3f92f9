"""Rendering, and the picture as arrays."""

import atexit
import os
import tempfile
import threading
import warnings
import weakref
from pathlib import Path
from typing import Callable, Optional, Union

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import FilePath, numbers, text, whole_number
from ._core import Error
from ._progress import ProgressLine
from .labels import Flow, Labels
from .scene import Scene

_CHANNELS = {name: count for name, count in _core.layer_names().items() if name != "identity"}
LAYERS = ("depth", *_CHANNELS)

_tracers: "weakref.WeakSet[PathTracer]" = weakref.WeakSet()
_is_exiting = threading.Event()


@atexit.register
def _stop_all() -> None:
    """A daemon thread that is still rendering would meet a driver that has shut down."""
    _is_exiting.set()
    for tracer in list(_tracers):
        tracer._lock.acquire()


def _free_locks() -> None:
    """A forked process lacks the thread that may have held one. Its tracers then raise, in place of waiting."""
    for tracer in _tracers:
        tracer._lock = threading.RLock()


os.register_at_fork(after_in_child=_free_locks)


class PathTracer:
    """Accumulates samples of a scene, in an OpenGL context of its own. Arrays have their top row first.

    `device` counts as in `lucida info`. `bounces` keeps the light by the number of its bounces too, for `layer`.
    """

    def __init__(self, scene: Scene, device: Optional[int] = None, *, bounces: bool = False) -> None:
        self.scene = scene
        self._lock = threading.RLock()
        self._core = _core.PathTracer(None if device is None else whole_number("device", device))
        self._core.split_bounces(bool(bounces))
        _tracers.add(self)
        self._follow_scene()

    def _follow_scene(self) -> None:
        if not isinstance(self.scene, Scene):
            raise Error(f"scene: found {self.scene!r:.80}, expected a lucida.Scene")
        with self.scene._lock:
            problems = self._core.set_scene(self.scene._core)
        for problem in problems:
            warnings.warn(problem, stacklevel=3)

    def render(self, spp: int = 1, *, progress: Union[bool, Callable[[int, int], object]] = True) -> None:
        """Adds samples to each pixel. If the scene has changed in what is traced, the picture first starts again.

        `progress` may be a function of the samples done and wanted, which stops the render if it returns False.
        After that, or Ctrl+C, the samples so far are kept.
        """
        total = whole_number("spp", spp)
        line = ProgressLine()
        report = progress if callable(progress) else line if progress else None
        with self._lock:
            self._follow_scene()
            try:
                self._core.render(
                    total,
                    lambda done: not _is_exiting.is_set() and (report is None or report(done, total) is not False),
                )
            finally:
                line.close()

    @property
    def samples(self) -> int:
        with self._lock:
            return self._core.samples()

    @property
    def statistics(self) -> _core.Statistics:
        """`seconds` and `rays` of this picture; `mesh_uploads` and `kernels` since the tracer was made."""
        with self._lock:
            return self._core.statistics()

    def radiance(self, *, alpha: bool = False) -> NDArray[np.float32]:
        """Linear Rec. 709, as (height, width, 3); or with premultiplied alpha, 4."""
        with self._lock:
            return np.ascontiguousarray(self._core.radiance()[..., : 4 if alpha else 3])

    def image(self, *, alpha: bool = False) -> NDArray[np.uint8]:
        """Tone mapped sRGB, as (height, width, 3); or with straight alpha, 4."""
        with self._lock:
            return np.ascontiguousarray(self._core.screen()[..., : 4 if alpha else 3])

    def layer(self, name: str) -> NDArray[np.float32]:
        """One of LAYERS. Depth is (height, width), along the view axis, and infinite where nothing is hit."""
        if text("name", name) not in LAYERS:
            raise Error(f"there is no layer {name!r}; there are {', '.join(LAYERS)}")
        with self._lock:
            pixels = self._core.layer("identity" if name == "depth" else name)
        return np.ascontiguousarray(pixels[..., 1] if name == "depth" else pixels[..., : _CHANNELS[name]])

    def object_ids(self) -> NDArray[np.int32]:
        """For each pixel's centre, a place in `objects`, or -1. The lights' places follow the objects'."""
        with self._lock:
            return (self._core.layer("identity")[..., 0] - 1).astype(np.int32)

    def masks(self, index: int = 0) -> dict[str, NDArray[np.bool_]]:
        """For each part of this object that is in view, the pixels whose centre shows it or a part below it."""
        with self._lock:
            parts = self._core.parts(whole_number("index", index))
            identity = self._core.layer("identity")
        ids = np.where(identity[..., 0] == index + 1, identity[..., 2] - 1, -1).astype(np.int32)
        seen_before = np.searchsorted(np.unique(ids), np.arange(len(parts) + 1))
        return {
            part.name: (ids >= i) & (ids < i + part.size)
            for i, part in enumerate(parts)
            if seen_before[i + part.size] > seen_before[i]
        }

    def _shape(self) -> tuple[int, int]:
        width, height = self._core.size()
        return height, width

    def parts(self, index: int) -> list[str]:
        """The names of an object's parts, in the order that labels count them."""
        with self._lock:
            self._follow_scene()
            return [part.name for part in self._core.parts(whole_number("index", index))]

    def labels(self) -> Labels:
        """Of a pinhole ray through each pixel's centre, in the scene as it is now. Depth is along the view axis."""
        with self._lock:
            self._follow_scene()
            return Labels._of(self._core.labels(), self._shape())

    def cast(self, origins: ArrayLike, directions: ArrayLike) -> Labels:
        """Of any rays in the world. The two broadcast to (..., 3), and depth is the distance along each ray."""
        try:
            starts, ways = np.broadcast_arrays(numbers("origins", origins), numbers("directions", directions))
        except ValueError as error:
            raise Error(f"origins and directions: {error}") from None
        if starts.shape[-1:] != (3,):
            raise Error(f"origins and directions: found the shape {starts.shape}, expected (..., 3)")
        with self._lock:
            self._follow_scene()
            arrays = self._core.cast(np.array(starts, np.float64, order="C"), np.array(ways, np.float64, order="C"))
        return Labels._of(arrays, starts.shape[:-1])

    def amodal_masks(self) -> dict[int, NDArray[np.bool_]]:
        """For the id of each object in the picture's field, the pixels that would show it if nothing hid it."""
        with self._lock:
            self._follow_scene()
            shape, covered = self._shape(), self._core.amodal_pixels()
        masks = {each: np.zeros(shape, np.bool_) for each in covered}
        for each, pixels in covered.items():
            np.put(masks[each], pixels, True)
        return masks

    def flow(self, later: Scene) -> Flow:
        """Where each pixel's surface goes in another state of the scene. Objects are matched by their ids."""
        if not isinstance(later, Scene):
            raise Error(f"later: found {later!r:.80}, expected a lucida.Scene")
        state = later.copy()
        with self._lock:
            self._follow_scene()
            shape, (vectors, occluded) = self._shape(), self._core.flow(state._core)
        return Flow(vectors.reshape(*shape, 2), occluded.reshape(shape) != 0)

    def save(self, file: FilePath) -> None:
        """A .png, .jpg, .exr, .hdr or .pfm."""
        with self._lock:
            self._core.save(text("file", file))

    def _repr_png_(self) -> Optional[bytes]:
        if self.samples == 0:
            return None
        with tempfile.TemporaryDirectory() as folder:
            self.save(file := Path(folder, "picture.png"))
            return file.read_bytes()
