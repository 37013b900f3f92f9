"""Ground truth, as arrays."""

from dataclasses import dataclass
from typing import NamedTuple, Optional

import numpy as np
from numpy.typing import NDArray

from . import _core


@dataclass(frozen=True)
class Labels:
    """What some rays hit first. A surface counts if its alpha is 0.5 or more, and glass counts as any other."""

    depth: NDArray[np.float32]  # infinite without a hit
    position: NDArray[np.float32]  # in the world; NaN without a hit
    normal: NDArray[np.float32]  # of length 1, in the world, smooth but unmapped, on the ray's side
    uv: NDArray[np.float32]  # with v up
    instance: NDArray[np.int32]  # one of `Scene.ids`; 0 without a hit, and -1 for a lamp
    part: NDArray[np.int32]  # a place in `PathTracer.parts`, or -1
    material: NDArray[np.int32]  # a place in `materials`, or -1
    materials: list[str]

    @classmethod
    def _of(cls, arrays: "_core.LabelArrays", shape: tuple[int, ...]) -> "Labels":
        depth, position, normal, uv, instance, part, material, materials = arrays
        vectors = position.reshape(*shape, 3), normal.reshape(*shape, 3), uv.reshape(*shape, 2)
        numbers = instance.reshape(shape), part.reshape(shape), material.reshape(shape)
        return cls(depth.reshape(shape), *vectors, *numbers, materials)

    def masks(self) -> dict[int, NDArray[np.bool_]]:
        """For the id of each object that was hit, where it was."""
        return {int(each): self.instance == each for each in np.unique(self.instance) if each > 0}


class Flow(NamedTuple):
    vectors: NDArray[np.float32]  # right and down, in pixels; NaN if the surface is gone or behind the camera
    occluded: NDArray[np.bool_]  # whether it is then hidden or outside the picture


def box_of(mask: NDArray[np.bool_]) -> Optional[tuple[int, int, int, int]]:
    """The left, top, width and height of a mask's pixels, as COCO has a box."""
    columns, rows = np.flatnonzero(mask.any(0)), np.flatnonzero(mask.any(1))
    if not rows.size:
        return None
    return int(columns[0]), int(rows[0]), int(columns[-1] - columns[0] + 1), int(rows[-1] - rows[0] + 1)
