"""Polygons and transforms as arrays. Matrices act on columns, and have their translation in the last."""

from dataclasses import dataclass, field
from typing import Any, Optional

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

Y_UP_FROM_Z_UP: Array = np.array([[1.0, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]])


def scaling(factor: float) -> Array:
    return np.diag([factor, factor, factor, 1.0])


def normalized(vectors: Array) -> Array:
    unit: Array = vectors / np.maximum(np.sqrt((vectors * vectors).sum(-1, keepdims=True)), 1e-30)
    return unit


def linear_from_srgb(colors: Array) -> Array:
    return np.where(colors <= 0.04045, colors / 12.92, ((np.maximum(colors, 0) + 0.055) / 1.055) ** 2.4)


def decomposed(matrices: Array) -> dict[str, Array]:
    """Shear is lost. The quaternion is the largest row of its outer product with itself (Shepperd 1978)."""
    mirror = np.where(np.linalg.det(matrices[:, :3, :3]) < 0, -1, 1)[:, None]
    scale = np.linalg.norm(matrices[:, :3, :3], axis=1) * mirror
    turn = matrices[:, :3, :3] / np.where(scale == 0, 1, scale)[:, None, :]
    trace = np.trace(turn, axis1=1, axis2=2)
    outer = np.empty((len(turn), 4, 4))
    outer[:, :3, :3] = turn + turn.transpose(0, 2, 1) + (1 - trace)[:, None, None] * np.eye(3)
    outer[:, 3, :3] = outer[:, :3, 3] = turn[:, [2, 0, 1], [1, 2, 0]] - turn[:, [1, 2, 0], [2, 0, 1]]
    outer[:, 3, 3] = 1 + trace
    largest = outer[np.arange(len(turn)), outer.diagonal(axis1=1, axis2=2).argmax(axis=1)]
    return {"translation": matrices[:, :3, 3], "rotation": normalized(largest), "scale": scale}


@dataclass
class Surface:
    points: Array
    counts: Array  # of each polygon's corners
    corners: Array  # their points, counter-clockwise
    materials: Optional[Array] = None  # for each polygon, a place in the mesh's list, or -1 for a hole
    # For each corner. UVs have v up.
    normals: Optional[Array] = None
    colors: Optional[Array] = None
    uvs: list[Array] = field(default_factory=list)
    # For each point.
    joints: Optional[Array] = None
    weights: Optional[Array] = None
    morphs: list[Array] = field(default_factory=list)  # offsets
    is_smooth: bool = False  # whether it gets smooth normals if it has none
    subdivision: Optional[dict[str, Any]] = None  # the rules and creases of its cage, as io/importer.h lists them

    def first_corners(self) -> Array:
        """For each corner, that of its polygon."""
        return np.repeat(np.cumsum(self.counts) - self.counts, self.counts)

    def reversed_corners(self) -> Array:
        order: Array = 2 * self.first_corners() + np.repeat(self.counts, self.counts) - 1 - np.arange(len(self.corners))
        return order

    def smooth_normals(self, points: Array) -> Array:
        """For each of these points, weighted by area."""
        spokes = points[self.corners] - points[self.corners[self.first_corners()]]
        areas = np.zeros((len(spokes) + 1, 3))
        areas[:-2] = np.cross(spokes[:-1], spokes[1:])  # the spoke that follows a polygon's last is zero
        of_corners = np.add.reduceat(areas, self.counts.cumsum() - self.counts).repeat(self.counts, 0)
        sums = np.bincount((3 * self.corners[:, None] + np.arange(3)).ravel(), of_corners.ravel(), points.size)
        return normalized(sums.reshape(-1, 3))

    def welded(self) -> tuple[Array, Array]:
        """A corner for each distinct vertex, and each corner's vertex."""
        given = [each for each in (self.normals, self.colors, *self.uvs) if each is not None]
        example = np.zeros(len(self.points), np.int64)
        example[self.corners] = np.arange(len(self.corners))
        if not given:
            return example, self.corners
        rows = np.concatenate(
            [self.corners.astype("u4")[:, None], *(each.astype("f4").view("u4") for each in given)], 1
        )
        same_as = example[self.corners]
        # Sorting whole rows is slow, so only the corners along seams take part.
        odd = np.flatnonzero((rows != rows[same_as]).any(axis=1))
        if len(odd):
            keys = np.ascontiguousarray(rows[odd]).view(f"V{4 * rows.shape[1]}").ravel()
            _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
            same_as[odd] = odd[first][inverse]
        is_example = same_as == np.arange(len(rows))
        return np.flatnonzero(is_example), (np.cumsum(is_example) - 1)[same_as]


def smooth_normals_of_all(surfaces: list[Surface]) -> list[Array]:
    """In one go, since NumPy takes as long for a tiny mesh as for a hundred, and a file may have ten thousand."""
    sizes = np.array([len(each.points) for each in surfaces])
    ends = sizes.cumsum()
    shifts = np.repeat(ends - sizes, [len(each.corners) for each in surfaces])
    points, counts, corners = map(np.concatenate, zip(*((each.points, each.counts, each.corners) for each in surfaces)))
    normals = Surface(points, counts, corners + shifts).smooth_normals(points)
    return [normals[end - size:end] for end, size in zip(ends.tolist(), sizes.tolist())]


def lathed(profile: Array, slopes: Array) -> Surface:
    """Turns points (radius, z) about Z. `slopes` are their normals, in the same terms."""
    sides = 96
    angles = np.linspace(0, 2 * np.pi, sides + 1)

    def turned(pairs: Array) -> Array:
        radii, heights = pairs[:, :1], pairs[:, 1:]
        rings: Array = np.stack(np.broadcast_arrays(radii * np.cos(angles), radii * np.sin(angles), heights), -1)
        return rings.reshape(-1, 3)

    lower = (np.arange(len(profile) - 1)[:, None] * (sides + 1) + np.arange(sides)).reshape(-1, 1)
    corners = (lower + [0, 1, sides + 2, sides + 1]).ravel()
    return Surface(turned(profile), np.full(len(lower), 4), corners, normals=normalized(turned(slopes))[corners])
