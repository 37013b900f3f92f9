"""USD in all its forms, through OpenUSD."""

from functools import cache
from typing import Any, Iterator, Optional

import numpy as np
from glb import Glb
from job import Job
from pxr import Sdf, Usd, UsdGeom, UsdLux, UsdShade
from surface import Y_UP_FROM_Z_UP, Array, scaling
from usd_layers import depend_on_layer, open_layers
from usd_materials import Binding, UsdMaterials, shared_path
from usd_motion import Motion, matrices_of
from usd_optics import DOMES, LIGHTS, add_camera, add_dome, add_light
from usd_surfaces import SHAPES, dress, surface_of, transform, turn_inside_out

# Unlike USD's default, this reaches the prototypes that an instancer keeps under an `over`.
DEFINED = Usd.TraverseInstanceProxies(Usd.PrimIsActive & Usd.PrimIsLoaded & Usd.PrimHasDefiningSpecifier)
MOST_MOVING_INSTANCES = 10_000  # of one instancer
MOST_TINTS = 256  # of one prototype, since each takes a copy of its meshes

Tint = dict[str, Array]  # an instance's own values of primvars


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
        self.layers = open_layers(job)
        self.stage = Usd.Stage.Open(self.layers[0])
        variants = choose_variants(self.stage, job.variant)
        known = set(self.layers)
        for layer in self.stage.GetUsedLayers():  # in case OpenUSD has found one that open_layers did not
            if layer.realPath and layer not in known:
                depend_on_layer(job, layer.realPath)
        for problem in self.stage.GetCompositionErrors()[:1]:
            job.warn(f"some of what it refers to is left out: {problem}")
        self.job = job
        self.metres = UsdGeom.GetStageMetersPerUnit(self.stage)
        upright = Y_UP_FROM_Z_UP if UsdGeom.GetStageUpAxis(self.stage) == "Z" else np.eye(4)
        self.glb = Glb(job, upright @ scaling(self.metres))
        self.glb.variants = variants
        self.motion = Motion(self.glb, self.stage)
        self.time = self.motion.start
        self.materials = UsdMaterials(self.glb, self.time, self.metres)
        self.counts: dict[Any, int] = {}
        self.meshes: dict[tuple[Any, ...], int] = {}
        self.placed: list[tuple[int, Any]] = []
        self.shown_children: dict[Any, list[Any]] = {}
        self.is_animated = any(layer.ListAllTimeSamples() for layer in self.layers)
        self.point_times = cache(lambda prim: self.motion.point_times(prim) if self.is_animated else [])
        self.transforms = UsdGeom.XformCache(self.time)
        self.authored = cache(Usd.Prim.GetAuthoredPropertyNames)
        self.total = self.count(self.stage.GetPseudoRoot())

    def read(self) -> Glb:
        self.job.check_instances(self.total)
        self.materials.find_bindings([prim for prim in self.shown_children if prim.GetTypeName() == "Mesh"])
        for prim in self.children(self.stage.GetPseudoRoot()):
            self.add(prim, None)
        for node, prim in self.placed:
            self.motion.bind(node, prim)
        return self.glb

    def children(self, prim: Any) -> list[Any]:
        if (found := self.shown_children.get(prim)) is None:
            found = self.shown_children[prim] = list(self.find_children(prim))
        return found

    def find_children(self, prim: Any) -> Iterator[Any]:
        for child in prim.GetFilteredChildren(DEFINED):
            if child.GetSpecifier() == Sdf.SpecifierClass:
                continue
            if child.GetTypeName() in ("Material", "NodeGraph", "Shader", "GeomSubset"):
                continue
            shown = UsdGeom.Imageable(child) if not {"visibility", "purpose"}.isdisjoint(self.authored(child)) else None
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
        if prim not in self.counts:
            if prim.GetTypeName() == "PointInstancer":
                instancer = UsdGeom.PointInstancer(prim)
                uses = np.bincount(np.array(instancer.GetProtoIndicesAttr().Get(self.time) or [], int)).tolist()
                below = sum(times * self.count(each) for times, each in zip(uses, self.prototypes(instancer)) if each)
            else:
                below = sum(map(self.count, self.children(prim)))
            self.counts[prim] = max(below, 1)
        return self.counts[prim]

    def local(self, prim: Any, time: float) -> Array:
        movable = UsdGeom.Xformable(prim)
        return matrices_of(movable.GetLocalTransformation(time)) if movable else np.eye(4)

    def add(self, prim: Any, parent: Optional[int]) -> None:
        kind = prim.GetTypeName()
        if kind == "Scope" and not self.children(prim):  # as holds the materials
            return
        matrix, resets = self.transforms.GetLocalTransformation(prim)
        node = self.glb.node(prim.GetDisplayName() or prim.GetName(), None if resets else parent, matrices_of(matrix))
        self.job.report(len(self.placed), self.total)
        if self.is_animated and (movable := UsdGeom.Xformable(prim)):
            self.motion.follow([node], movable.GetTimeSamples(), lambda time: [self.local(prim, time)])
        if kind == "PointInstancer":
            return self.add_instances(UsdGeom.PointInstancer(prim), node)
        if kind in SHAPES:
            self.glb.attach(node, mesh=self.mesh_of(prim))
            self.motion.deform(node, self.point_times(prim))
            self.placed.append((node, prim))
        elif kind == "Camera":
            add_camera(self.glb, node, prim, self.time, self.metres)
        elif kind in LIGHTS:
            add_light(self.glb, node, prim, self.time, self.metres)
        elif kind in DOMES:
            add_dome(self.glb, prim, self.materials.nodes)
        elif kind == "SkelRoot":
            self.motion.note_skeleton_root(prim)
        elif kind == "Skeleton":
            self.motion.add_skeleton(node, prim)
        elif prim.IsA(UsdGeom.Gprim) or prim.HasAPI(UsdLux.LightAPI):
            self.job.warn(f"its {kind} prims are left out")
        for child in self.children(prim):
            self.add(child, node)

    def mesh_of(self, prim: Any, placement: Optional[Array] = None, tint: Optional[Tint] = None) -> int:
        subsets = []
        if prim.GetChildrenNames() or prim.IsInstanceProxy():
            subsets = UsdShade.MaterialBindingAPI(prim).GetMaterialBindSubsets()
            subsets = subsets or UsdGeom.Subset.GetAllGeomSubsets(UsdGeom.Imageable(prim))
        is_double_sided = "doubleSided" in self.authored(prim) and bool(prim.GetAttribute("doubleSided").Get())
        owners = (prim, *(subset.GetPrim() for subset in subsets))
        bindings = [self.materials.bound_to(each, is_double_sided, "displayOpacity" in (tint or {})) for each in owners]
        if placement is None and not prim.IsInstanceProxy():  # nothing else can use this mesh
            return self.read_mesh(prim, subsets, bindings, None, {})
        names = [name for each in bindings for name in (each.color_name, each.opacity_name) if name]
        inherited = map(UsdGeom.PrimvarsAPI(prim).FindPrimvarWithInheritance, names)
        key = (
            shared_path(prim),
            None if placement is None else placement.tobytes(),
            *(each.material for each in bindings),
            *(shared_path(each.GetAttr().GetPrim()) for each in inherited if each),
            *(values.tobytes() for name, values in (tint or {}).items() if name in names),
        )
        if key not in self.meshes:
            self.meshes[key] = self.read_mesh(prim, subsets, bindings, placement, tint or {})
        return self.meshes[key]

    def read_mesh(
        self, prim: Any, subsets: list[Any], bindings: list[Binding], placement: Optional[Array], tint: Tint
    ) -> int:
        authored = self.authored(prim)
        surface = surface_of(prim, authored, self.time)
        surface.materials = np.zeros(len(surface.counts), int)
        for place, subset in enumerate(subsets, 1):
            faces = np.array(subset.GetIndicesAttr().Get(self.time) or [], int)
            if subset.GetElementTypeAttr().Get() == "face" and bindings[place].material != bindings[0].material:
                surface.materials[faces[faces < len(surface.counts)]] = place
        dress(surface, prim, authored, bindings, tint, self.time)
        if "orientation" in authored and prim.GetAttribute("orientation").Get() == "leftHanded":
            turn_inside_out(surface)
        if placement is not None:
            transform(surface, placement)
        else:
            self.motion.add_influences(surface, prim)
            times = self.point_times(prim)
            self.job.check_bytes(24 * len(times) * len(surface.points))
            surface.morphs = [
                np.array(prim.GetAttribute("points").Get(time)) - np.float32(surface.points) for time in times
            ]
        return self.glb.mesh(surface, [each.material for each in bindings])

    def placements(self, instancer: Any, time: float) -> Array:
        found = instancer.ComputeInstanceTransformsAtTime(time, time, instancer.ExcludeProtoXform, instancer.IgnoreMask)
        return matrices_of(found) if found else np.zeros((0, 4, 4))

    def uses(self, instancer: Any) -> Iterator[tuple[Any, Array, Tint]]:
        """Each prototype in each of its tints, with the numbers of those visible instances."""
        indices = np.array(instancer.GetProtoIndicesAttr().Get(self.time) or [], int)
        is_shown = np.array(instancer.ComputeMaskAtTime(self.time) or True, bool)
        for place, prototype in enumerate(self.prototypes(instancer)):
            if prototype and len(numbers := np.flatnonzero((indices == place) & is_shown)):
                yield from ((prototype, *group) for group in self.by_tint(instancer.GetPrim(), numbers))

    def by_tint(self, instancer: Any, numbers: Array) -> Iterator[tuple[Array, Tint]]:
        columns = {
            each.GetPrimvarName(): np.array(values, float).reshape(len(values), -1)[numbers]
            for each in UsdGeom.PrimvarsAPI(instancer).GetPrimvarsWithAuthoredValues()
            if each.GetInterpolation() != "constant"
            and (each.GetTypeName() == "color3f[]" or each.GetPrimvarName() == "displayOpacity")
            and len(values := each.ComputeFlattened(self.time) or []) > numbers.max()
        }
        rows = np.hstack([np.zeros((len(numbers), 1)), *columns.values()])
        groups, step = np.unique(rows, axis=0, return_inverse=True)[1].ravel(), 1 / 64
        while groups.max() >= MOST_TINTS:
            self.job.warn(f"the colours of its instances are rounded to {MOST_TINTS} for each prototype")
            groups, step = np.unique((rows / step).round(), axis=0, return_inverse=True)[1].ravel(), step * 1.5
        for is_own in (groups == group for group in range(groups.max() + 1)):
            yield numbers[is_own], {name: values[is_own].mean(axis=0) for name, values in columns.items()}

    def flattened(self, prim: Any, above: Array, tint: Tint) -> Iterator[tuple[Any, int, Array]]:
        """The shapes of a prototype, each with its mesh and where that stands in the prototype."""
        matrix = above @ self.local(prim, self.time)
        if prim.GetTypeName() in SHAPES:
            yield prim, self.mesh_of(prim, matrix, tint), np.eye(4)[None]
        if not (instancer := UsdGeom.PointInstancer(prim)):
            for child in self.children(prim):
                yield from self.flattened(child, matrix, tint)
            return
        placements = matrix @ self.placements(instancer, self.time)
        for prototype, numbers, own in self.uses(instancer):
            for shape, mesh, inner in self.flattened(prototype, np.eye(4), tint | own):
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
        for prototype, numbers, tint in self.uses(instancer):
            for shape, mesh, inner in self.flattened(prototype, np.eye(4), tint):
                groups = (
                    [(nodes[number], inner) for number in numbers]
                    if moves
                    else [(parent, (placements[numbers, None] @ inner).reshape(-1, 4, 4))]
                )
                for owner, matrices in groups:
                    self.glb.instance(self.glb.node(shape.GetName(), owner, mesh=mesh), matrices)


def read(job: Job) -> Glb:
    return UsdReader(job).read()
