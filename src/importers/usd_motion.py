"""USD's time samples and skeletons."""

from typing import Any, Callable

import numpy as np
from glb import Glb
from pxr import Usd, UsdSkel
from surface import Array, Surface

MOST_KEYS = 20_000  # of one track


def matrices_of(rows: Any) -> Array:
    """USD's act on rows."""
    return np.array(rows, float).swapaxes(-1, -2)


class Motion:
    def __init__(self, glb: Glb, stage: Any) -> None:
        self.glb = glb
        self.start: float = stage.GetStartTimeCode()
        self.end: float = stage.GetEndTimeCode() if stage.HasAuthoredTimeCodeRange() else np.inf
        self.rate: float = stage.GetTimeCodesPerSecond() or 24
        self.frame: float = self.rate / (stage.GetFramesPerSecond() or 24)
        self.clip = glb.animation("")
        self.cache = UsdSkel.Cache()
        self.has_skeletons: Any = False
        self.joints: dict[str, list[int]] = {}

    def times(self, samples: list[float]) -> Array:
        """With each frame between them: a turn of 360 degrees has two samples, which are one matrix."""
        first, last = max(min(samples), self.start), min(max(samples), self.end)
        frames = np.linspace(first, last, int(np.clip((last - first) / self.frame, 0, MOST_KEYS)) + 1)
        times: Array = np.unique(np.clip([*frames, *samples], self.start, self.end).round(4))
        return times

    def seconds(self, times: Array) -> Array:
        return (times - self.start) / self.rate

    def follow(self, nodes: list[int], samples: list[float], matrices_at: Callable[[float], Any]) -> None:
        """`matrices_at` gives one for each node."""
        if len(samples) > 1:
            times = self.times(samples)
            self.glb.job.check_bytes(128 * len(times) * len(nodes))
            matrices = np.array([matrices_at(time) for time in times])
            for i, node in enumerate(nodes):
                self.glb.move(self.clip, node, self.seconds(times), matrices[:, i])

    def point_times(self, prim: Any) -> list[float]:
        """Of the mesh's morph targets. There are none where its topology changes too."""
        points = prim.GetAttribute("points")
        samples = points.GetTimeSamples() if points else []
        if len(samples) < 2:
            return []
        if len({len(points.Get(time) or []) for time in (self.start, *samples)}) > 1:
            self.glb.job.warn("its meshes whose topology changes stand still")
            return []
        return sorted({min(max(time, self.start), self.end) for time in samples})

    def deform(self, node: int, times: list[float]) -> None:
        if len(times) > 1:
            self.glb.job.check_bytes(4 * len(times) ** 2)
            self.glb.track(self.clip, node, "weights", self.seconds(np.array(times)), np.eye(len(times), dtype="f4"))

    def note_skeleton_root(self, prim: Any) -> None:
        self.has_skeletons = True
        self.cache.Populate(UsdSkel.Root(prim), Usd.TraverseInstanceProxies())

    def add_skeleton(self, node: int, prim: Any) -> None:
        query = self.cache.GetSkelQuery(UsdSkel.Skeleton(prim))
        if not query or not (rest := query.ComputeJointLocalTransforms(self.start)):
            return
        joints = self.joints[str(prim.GetPath())] = []
        for i, (name, matrix) in enumerate(zip(query.GetJointOrder(), matrices_of(rest))):
            parent = query.GetTopology().GetParent(i)
            joints.append(self.glb.node(name.split("/")[-1], joints[parent] if parent >= 0 else node, matrix))
        if animation := query.GetAnimQuery():
            self.follow(
                joints,
                animation.GetJointTransformTimeSamples(),
                lambda time: matrices_of(query.ComputeJointLocalTransforms(time)),
            )

    def add_influences(self, surface: Surface, prim: Any) -> None:
        query = self.has_skeletons and self.cache.GetSkinningQuery(prim)
        if query and query.HasBlendShapes():
            self.glb.job.warn("its blend shapes are left at rest")
        if query and query.HasJointInfluences() and (found := query.ComputeVaryingJointInfluences(len(surface.points))):
            surface.joints, surface.weights = (np.array(each).reshape(len(surface.points), -1) for each in found)

    def bind(self, node: int, prim: Any) -> None:
        """Once all skeletons are added."""
        query = self.has_skeletons and self.cache.GetSkinningQuery(prim)
        if not query or not query.HasJointInfluences():
            return
        skeleton = UsdSkel.BindingAPI(prim).GetInheritedSkeleton()
        if not skeleton or not (joints := self.joints.get(str(skeleton.GetPath()))):
            return
        names = list(skeleton.GetJointsAttr().Get())
        order = [names.index(name) if name in names else 0 for name in query.GetJointOrder() or names]
        bound = matrices_of(skeleton.GetBindTransformsAttr().Get())[order]
        self.glb.skin(
            node, [joints[i] for i in order], np.linalg.inv(bound) @ matrices_of(query.GetGeomBindTransform(self.start))
        )
