"""USD in all its forms, through OpenUSD."""

from typing import Any, Iterator, Optional

import numpy as np
from glb import Glb
from job import Job, Refusal
from pxr import Sdf, Tf, Usd, UsdGeom, UsdLux, UsdShade
from surface import Y_UP_FROM_Z_UP, Array, scaling
from usd_materials import Binding, UsdMaterials, shared_path
from usd_motion import Motion, matrices_of
from usd_optics import LIGHTS, add_camera, add_light
from usd_surfaces import SHAPES, primvar, surface_of, transform, turn_inside_out

# Unlike USD's default, this reaches the prototypes that an instancer keeps under an `over`.
DEFINED = Usd.TraverseInstanceProxies(Usd.PrimIsActive & Usd.PrimIsLoaded & Usd.PrimHasDefiningSpecifier)
MOST_MOVING_INSTANCES = 10_000  # of one instancer


def choose_variants(stage: Any, wanted: str) -> list[str]:
    """Returns all that there are, each as SET=CHOICE. `wanted` may have several, with commas between."""

    def offers() -> Iterator[tuple[str, Any, str]]:
        for prim in stage.Traverse():
            for name in prim.GetVariantSets().GetNames():
                choices = prim.GetVariantSet(name)
                yield from ((f"{name}={choice}", choices, choice) for choice in choices.GetVariantNames())

    names = [name for name, _, _ in offers()]
    stage.SetEditTarget(stage.GetSessionLayer())
    is_known = bool(wanted)
    for each in filter(None, wanted.split(",")):
        found = [(choices, choice) for name, choices, choice in offers() if name == each.strip()]
        is_known &= bool(found)
        for choices, choice in found:
            if choices.GetPrim():
                choices.SetVariantSelection(choice)
    return list(dict.fromkeys([*names, wanted] if is_known else names))


class UsdReader:
    def __init__(self, job: Job) -> None:
        try:
            self.stage = Usd.Stage.Open(str(job.path))
        except Tf.ErrorException as error:
            raise Refusal(f"it is damaged or cut short ({error.args[0].commentary})") from error
        variants = choose_variants(self.stage, job.variant)
        for problem in self.stage.GetCompositionErrors()[:1]:
            job.warn(f"some of what it refers to is left out: {problem}")
        self.job = job
        self.metres = UsdGeom.GetStageMetersPerUnit(self.stage)
        upright = Y_UP_FROM_Z_UP if UsdGeom.GetStageUpAxis(self.stage) == "Z" else np.eye(4)
        self.glb = Glb(job, upright @ scaling(self.metres))
        self.glb.variants = variants
        self.motion = Motion(self.glb, self.stage)
        self.time = self.motion.start
        self.materials = UsdMaterials(self.glb, self.time)
        self.counts: dict[str, int] = {}
        self.meshes: dict[tuple[Any, ...], int] = {}
        self.placed: list[tuple[int, Any]] = []

    def read(self) -> Glb:
        top = self.stage.GetPseudoRoot()
        self.job.check_instances(self.count(top))
        for prim in self.children(top):
            self.add(prim, None)
        for node, prim in self.placed:
            self.motion.bind(node, prim)
        return self.glb

    def children(self, prim: Any) -> Iterator[Any]:
        for child in prim.GetFilteredChildren(DEFINED):
            if child.GetSpecifier() == Sdf.SpecifierClass:
                continue
            shown = UsdGeom.Imageable(child)
            if child.IsA(UsdShade.NodeGraph) or child.IsA(UsdShade.Shader) or child.IsA(UsdGeom.Subset):
                continue
            if shown and shown.GetVisibilityAttr().ValueMightBeTimeVarying():
                self.job.warn("what it shows and hides over time stays as it starts")
            if not shown or (
                shown.GetPurposeAttr().Get() in ("default", "render")
                and shown.GetVisibilityAttr().Get(self.time) != "invisible"
            ):
                yield child

    def prototypes(self, instancer: Any) -> list[Any]:
        return [self.stage.GetPrimAtPath(path) for path in instancer.GetPrototypesRel().GetTargets()]

    def count(self, prim: Any) -> int:
        prim = prim.GetPrototype() if prim.IsInstance() else prim
        if (path := str(prim.GetPath())) not in self.counts:
            if instancer := UsdGeom.PointInstancer(prim):
                uses = np.bincount(np.array(instancer.GetProtoIndicesAttr().Get(self.time) or [], int)).tolist()
                below = sum(times * self.count(each) for times, each in zip(uses, self.prototypes(instancer)) if each)
            else:
                below = sum(map(self.count, self.children(prim)))
            self.counts[path] = max(below, 1)
        return self.counts[path]

    def local(self, prim: Any, time: float) -> Array:
        movable = UsdGeom.Xformable(prim)
        return matrices_of(movable.GetLocalTransformation(time)) if movable else np.eye(4)

    def add(self, prim: Any, parent: Optional[int]) -> None:
        kind = prim.GetTypeName()
        if kind == "Scope" and not any(self.children(prim)):  # as holds the materials
            return
        movable = UsdGeom.Xformable(prim)
        node = self.glb.node(
            prim.GetDisplayName() or prim.GetName(),
            None if movable and movable.GetResetXformStack() else parent,
            self.local(prim, self.time),
        )
        self.job.report(len(self.placed), self.counts["/"])
        if movable:
            self.motion.follow([node], movable.GetTimeSamples(), lambda time: [self.local(prim, time)])
        if kind == "PointInstancer":
            return self.add_instances(UsdGeom.PointInstancer(prim), node)
        if kind in SHAPES:
            self.glb.attach(node, mesh=self.mesh_of(prim))
            self.motion.deform(node, self.motion.point_times(prim))
            self.placed.append((node, prim))
        elif kind == "Camera":
            add_camera(self.glb, node, prim, self.time, self.metres)
        elif kind in LIGHTS:
            add_light(self.glb, node, prim, self.time, self.metres)
        elif kind == "SkelRoot":
            self.motion.note_skeleton_root(prim)
        elif kind == "Skeleton":
            self.motion.add_skeleton(node, prim)
        elif prim.IsA(UsdGeom.Gprim) or prim.HasAPI(UsdLux.LightAPI):
            self.job.warn(f"its {kind} prims are left out")
        for child in self.children(prim):
            self.add(child, node)

    def mesh_of(self, prim: Any, placement: Optional[Array] = None) -> int:
        subsets = UsdShade.MaterialBindingAPI(prim).GetMaterialBindSubsets() or UsdGeom.Subset.GetAllGeomSubsets(
            UsdGeom.Imageable(prim)
        )
        bindings = [self.materials.bound_to(each) for each in (prim, *(subset.GetPrim() for subset in subsets))]
        primvars = UsdGeom.PrimvarsAPI(prim)
        inherited = [primvars.FindPrimvarWithInheritance(each.color_name) for each in bindings if each.color_name]
        key = (
            shared_path(prim),
            None if placement is None else placement.tobytes(),
            *(each.material for each in bindings),
            *(shared_path(each.GetAttr().GetPrim()) for each in inherited if each),
        )
        if key not in self.meshes:
            self.meshes[key] = self.read_mesh(prim, subsets, bindings, placement)
        return self.meshes[key]

    def read_mesh(self, prim: Any, subsets: list[Any], bindings: list[Binding], placement: Optional[Array]) -> int:
        surface = surface_of(prim, max((each.uv_names for each in bindings), key=len), self.time, self.job)
        surface.materials = np.zeros(len(surface.counts), int)
        for place, subset in enumerate(subsets, 1):
            faces = np.array(subset.GetIndicesAttr().Get(self.time) or [], int)
            if subset.GetElementTypeAttr().Get() == "face" and bindings[place].material != bindings[0].material:
                surface.materials[faces[faces < len(surface.counts)]] = place
        for place, binding in enumerate(bindings):
            if binding.color_name and (colors := primvar(prim, binding.color_name, surface, self.time)) is not None:
                is_own = np.repeat(surface.materials == place, surface.counts)[:, None]
                surface.colors = np.where(
                    is_own, colors.reshape(len(colors), -1)[:, :3], 1 if surface.colors is None else surface.colors
                )
        if UsdGeom.Mesh(prim) and UsdGeom.Mesh(prim).GetOrientationAttr().Get() == "leftHanded":
            turn_inside_out(surface)
        if placement is not None:
            transform(surface, placement)
        else:
            self.motion.add_influences(surface, prim)
            times = self.motion.point_times(prim)
            self.job.check_bytes(24 * len(times) * len(surface.points))
            surface.morphs = [
                np.array(prim.GetAttribute("points").Get(time)) - np.float32(surface.points) for time in times
            ]
        return self.glb.mesh(surface, [each.material for each in bindings])

    def placements(self, instancer: Any, time: float) -> Array:
        found = instancer.ComputeInstanceTransformsAtTime(time, time, instancer.ExcludeProtoXform, instancer.IgnoreMask)
        return matrices_of(found) if found else np.zeros((0, 4, 4))

    def uses(self, instancer: Any) -> Iterator[tuple[Any, Array]]:
        """Each prototype, with the numbers of its visible instances."""
        indices = np.array(instancer.GetProtoIndicesAttr().Get(self.time) or [], int)
        is_shown = np.array(instancer.ComputeMaskAtTime(self.time) or True, bool)
        for place, prototype in enumerate(self.prototypes(instancer)):
            if prototype and len(numbers := np.flatnonzero((indices == place) & is_shown)):
                yield prototype, numbers

    def flattened(self, prim: Any, above: Array) -> Iterator[tuple[Any, int, Array]]:
        """The shapes of a prototype, each with its mesh and where that stands in the prototype."""
        matrix = above @ self.local(prim, self.time)
        if prim.GetTypeName() in SHAPES:
            yield prim, self.mesh_of(prim, matrix), np.eye(4)[None]
        if not (instancer := UsdGeom.PointInstancer(prim)):
            for child in self.children(prim):
                yield from self.flattened(child, matrix)
            return
        placements = matrix @ self.placements(instancer, self.time)
        for prototype, numbers in self.uses(instancer):
            for shape, mesh, inner in self.flattened(prototype, np.eye(4)):
                yield shape, mesh, (placements[numbers, None] @ inner).reshape(-1, 4, 4)

    def add_instances(self, instancer: Any, parent: int) -> None:
        placements = self.placements(instancer, self.time)
        samples = [
            time
            for name in ("positions", "orientations", "orientationsf", "scales")
            for time in instancer.GetPrim().GetAttribute(name).GetTimeSamples()
        ]
        moves = len(set(samples)) > 1
        if moves and (
            len(placements) > MOST_MOVING_INSTANCES or instancer.GetProtoIndicesAttr().GetNumTimeSamples() > 1
        ):
            self.job.warn("its instancers that are very large, or whose instances come and go, stand still")
            moves = False
        nodes = [self.glb.node(f"instance {i}", parent, matrix) for i, matrix in enumerate(placements)] if moves else []
        self.motion.follow(nodes, samples if moves else [], lambda time: self.placements(instancer, time))
        for prototype, numbers in self.uses(instancer):
            for shape, mesh, inner in self.flattened(prototype, np.eye(4)):
                groups = (
                    [(nodes[number], inner) for number in numbers]
                    if moves
                    else [(parent, (placements[numbers, None] @ inner).reshape(-1, 4, 4))]
                )
                for owner, matrices in groups:
                    self.glb.instance(self.glb.node(shape.GetName(), owner, mesh=mesh), matrices)


def read(job: Job) -> Glb:
    return UsdReader(job).read()
