"""3MF, with its production extension."""

from collections import Counter
from typing import Iterator, Optional
from xml.etree.ElementTree import Element

import numpy as np
from glb import Glb
from job import Job, Refusal
from package_3mf import PAINTS, ModelPart, Package
from properties_3mf import Properties, colors_of
from slicers_3mf import Project, Volume, apply_paint
from surface import Y_UP_FROM_Z_UP, Array, Surface, scaling
from xml_table import XmlTable

METRES = {"micron": 1e-6, "millimeter": 1e-3, "centimeter": 1e-2, "inch": 0.0254, "foot": 0.3048, "meter": 1}
MISSING = np.int32(-1)


def matrix_of(use: Element) -> Array:
    rows = np.array(use.get("transform", "").split() or np.eye(4, 3).ravel(), float).reshape(4, 3)
    return np.vstack([rows.T, [0, 0, 0, 1]])


def name_of(thing: Element) -> str:
    return thing.get("name") or f"object {thing.get('id')}"


class ThreeMfReader:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.package = Package(job)
        self.glb = Glb(job, Y_UP_FROM_Z_UP @ scaling(METRES[self.package.main.root.get("unit", "millimeter")]))
        self.properties = Properties(self.glb, self.package)
        self.project = Project(job, self.package)
        self.counts: dict[Element, Optional[int]] = {}
        self.times_used: Counter[Element] = Counter()  # by the item of the build that is being placed
        self.meshes: dict[tuple[Element, tuple[Volume, ...]], int] = {}

    def read(self) -> Glb:
        items = list(self.uses(self.package.main, self.package.main.root, "build/item"))
        self.job.check_instances(sum(self.count(part, thing) for part, thing, _ in items))
        for done, (part, thing, matrix) in enumerate(items):
            self.job.report(done, len(items))
            self.times_used.clear()
            self.place(part, thing, thing.attrib["id"], None, matrix)
        return self.glb

    def uses(self, part: ModelPart, owner: Element, path: str) -> Iterator[tuple[ModelPart, Element, Array]]:
        for use in owner.iterfind(path):
            holder = self.package.part(use.attrib["path"]) if use.get("path") else part
            if (thing := holder.resources.get(use.attrib["objectid"].strip())) is None:
                raise Refusal(f"it is damaged: it lacks object {use.attrib['objectid']}")
            yield holder, thing, matrix_of(use)

    def count(self, part: ModelPart, thing: Element) -> int:
        if thing not in self.counts:
            self.counts[thing] = None
            self.counts[thing] = 1 + sum(self.count(*use[:2]) for use in self.uses(part, thing, "components/component"))
        if (count := self.counts[thing]) is None:
            raise Refusal(f"{name_of(thing)} is a component of itself")
        return count

    def place(self, part: ModelPart, thing: Element, top: str, parent: Optional[int], matrix: Array) -> None:
        volumes = self.project.volumes(top, thing.attrib["id"], self.times_used[thing])
        self.times_used[thing] += 1
        is_unprinted = thing.get("type") == "other" or Volume(False, volumes[-1].filament) in volumes
        if is_unprinted or not all(volume.is_printed for volume in volumes):
            self.job.warn("its objects that are not printed, such as modifiers, are left out")
        if is_unprinted:
            return
        node = self.glb.node(name_of(thing), parent, matrix)
        for holder, child, placement in self.uses(part, thing, "components/component"):
            self.place(holder, child, top, node, placement)
        if (mesh := thing.find("mesh")) is not None:
            if (thing, volumes) not in self.meshes:
                self.meshes[thing, volumes] = self.mesh_of(part, thing, mesh, volumes)
            self.glb.attach(node, mesh=self.meshes[thing, volumes])
        elif thing.find("components") is None:
            self.job.warn("its level sets, booleans and displaced meshes are left out")

    def mesh_of(self, part: ModelPart, thing: Element, mesh: Element, volumes: tuple[Volume, ...]) -> int:
        if mesh.find("beamlattice") is not None:
            self.job.warn("its beam lattices are left out")
        vertices, triangles = part.table(mesh.find("vertices")), part.table(mesh.find("triangles"))
        points = np.column_stack([vertices.column(axis, np.float32(0)) for axis in "xyz"])
        corners = np.column_stack([triangles.column(name, MISSING) for name in ("v1", "v2", "v3")]).ravel()
        if len(corners) and not 0 <= corners.min() <= corners.max() < len(points):
            raise Refusal(f"it is damaged: a triangle of {name_of(thing)} names a vertex that is not there")
        surface = Surface(points, np.full(triangles.count, 3), corners)

        filaments = np.zeros(triangles.count, np.int32)
        for volume in volumes:
            filaments[slice(*volume.triangles)] = volume.filament if volume.is_printed else -1
        for name in PAINTS:
            if triangles.has(name) and self.project.colors:
                filaments = apply_paint(surface, filaments, triangles.column(name, np.array(b"", object)), self.job)
                break
        materials = np.array([self.filament(number) for number in range(filaments.max(initial=0) + 1)], np.int32)[
            filaments
        ]
        self.apply_properties(part, thing, triangles, surface, materials)
        surface.materials = np.where(filaments < 0, -1, materials + 1)
        return self.glb.mesh(surface, [None, *range(materials.max(initial=-1) + 1)])

    def filament(self, number: int) -> int:
        """Its material, or -1 if it has no colour."""
        if not 0 < number <= len(self.project.colors):
            return -1
        color = colors_of([self.project.colors[number - 1]])[0, :3]
        return self.properties.material((number,), f"filament {number}", {"base_color": color}, ("default",))

    def apply_properties(
        self, part: ModelPart, thing: Element, triangles: XmlTable, surface: Surface, materials: Array
    ) -> None:
        """What the standard says of a triangle wins over a slicer's filament."""
        if "pid" not in thing.attrib and not triangles.has("pid"):
            return
        usual, first = np.int32(thing.get("pid", -1)), triangles.column("p1", MISSING)
        groups = np.where(first < 0, usual, triangles.column("pid", usual))
        first[first < 0] = int(thing.get("pindex", 0))
        places = np.column_stack([first, triangles.column("p2", first), triangles.column("p3", first)])
        for group in np.unique(groups[groups >= 0]).tolist():
            faces = np.flatnonzero(groups == group)
            materials[faces] = self.properties.assign(part, surface, faces, group, places[faces])


def read(job: Job) -> Glb:
    return ThreeMfReader(job).read()
