"""3MF, through lib3mf."""

from typing import Any, Iterator, Optional

import lib3mf
import numpy as np
from glb import CLAMP, MIRROR, REPEAT, Glb, Map
from job import Job, Refusal
from open_3mf import open_model
from surface import Y_UP_FROM_Z_UP, Array, Surface, linear_from_srgb, scaling

METRES = (1e-6, 1e-3, 1e-2, 0.0254, 0.3048, 1)  # in the order of lib3mf's units
MOST_NAMED_COLORS = 64  # of one group; more become vertex colours
Kind = lib3mf.PropertyType


def table(records: list[Any], kind: str, width: int) -> Array:
    return np.frombuffer(b"".join(map(bytes, records)), kind).reshape(-1, width)


def matrix_of(transform: Any) -> Array:
    return np.vstack([table([transform], "f4", 3).T, [0, 0, 0, 1]])


def linear(colors: list[Any]) -> Array:
    return linear_from_srgb(table(colors, "u1", 4)[:, :3] / 255)


def components_of(thing: Any) -> Iterator[tuple[int, Array]]:
    for i in range(thing.GetComponentCount()):
        component = thing.GetComponent(i)
        yield component.GetObjectResourceID(), matrix_of(component.GetTransform())


def each(iterator: Any) -> Iterator[Any]:
    while iterator.MoveNext():
        yield iterator


class ThreeMfReader:
    def __init__(self, job: Job) -> None:
        self.model = open_model(job)
        self.job = job
        self.glb = Glb(job, Y_UP_FROM_Z_UP @ scaling(METRES[self.model.GetUnit()]))
        things = [at.GetCurrentObject() for at in each(self.model.GetObjects())]
        self.names = {
            thing.GetUniqueResourceID(): thing.GetName() or f"object {thing.GetModelResourceID()}" for thing in things
        }
        groups = [at.GetCurrentComponentsObject() for at in each(self.model.GetComponentsObjects())]
        self.components = {group.GetUniqueResourceID(): list(components_of(group)) for group in groups}
        self.with_mesh = {thing.GetUniqueResourceID() for thing in things if thing.IsMeshObject()}
        # Slicers keep their modifiers as objects of this type.
        self.unprinted = {thing.GetUniqueResourceID() for thing in things if thing.GetType() == lib3mf.ObjectType.Other}
        self.counts: dict[int, Optional[int]] = {}
        self.meshes: dict[int, int] = {}
        self.materials: dict[tuple[int, int], int] = {}

    def read(self) -> Glb:
        items = [at.GetCurrent() for at in each(self.model.GetBuildItems())]
        self.job.check_instances(sum(self.count(item.GetObjectResourceID()) for item in items))
        for item in items:
            self.place(item.GetObjectResourceID(), None, matrix_of(item.GetObjectTransform()))
        return self.glb

    def count(self, thing: int) -> int:
        if thing not in self.counts:
            self.counts[thing] = None
            self.counts[thing] = 1 + sum(self.count(child) for child, _ in self.components.get(thing, []))
        if (count := self.counts[thing]) is None:
            raise Refusal(f"{self.names[thing]} is a component of itself")
        return count

    def place(self, thing: int, parent: Optional[int], matrix: Array) -> None:
        if thing in self.unprinted:
            return self.job.warn("its objects that are not printed, such as modifiers, are left out")
        node = self.glb.node(self.names[thing], parent, matrix)
        for child, placement in self.components.get(thing, []):
            self.place(child, node, placement)
        if thing in self.with_mesh:
            if thing not in self.meshes:
                self.meshes[thing] = self.mesh_of(self.model.GetMeshObjectByID(thing))
                self.job.report(len(self.meshes), len(self.with_mesh))
            self.glb.attach(node, mesh=self.meshes[thing])
        elif thing not in self.components:
            self.job.warn("its level sets are left out")

    def mesh_of(self, mesh: Any) -> int:
        if mesh.BeamLattice().GetBeamCount():
            self.job.warn("its beam lattices are left out")
        triangles = table(mesh.GetTriangleIndices(), "u4", 3)
        surface = Surface(table(mesh.GetVertices(), "f4", 3), np.full(len(triangles), 3), triangles.ravel())
        properties = table(
            mesh.GetAllTriangleProperties(), "u4", 4
        ).copy()  # a group, and a place in it for each corner
        group, place, has_own = mesh.GetObjectLevelProperty()
        if has_own:
            properties[properties[:, 0] == 0] = group, place, place, place
        materials = np.full(len(triangles), -1)
        for group in np.unique(properties[:, 0]).tolist():
            if group != 0:
                faces = np.flatnonzero(properties[:, 0] == group)
                materials[faces] = self.assign_materials(surface, faces, group, properties[faces, 1:])
        used, surface.materials = np.unique(materials, return_inverse=True)
        return self.glb.mesh(surface, [None if material < 0 else material for material in used.tolist()])

    def assign_materials(self, surface: Surface, faces: Array, group: int, places: Array) -> Array:
        """Gives these faces their colours or UVs, and returns their materials."""
        kind = self.model.GetPropertyTypeByID(group)
        distinct, inverse = np.unique(places, return_inverse=True)
        used, inverse = distinct.tolist(), inverse.reshape(-1, 3)
        if kind == Kind.Multi:
            layers = self.model.GetMultiPropertyGroupByID(group)
            self.job.warn("of its layered properties only the top one is shown")
            top = layers.GetLayerCount() - 1
            tops = np.array([(*layers.GetMultiProperty(place), *[1] * top)[top] for place in used])
            return self.assign_materials(surface, faces, layers.GetLayer(top).ResourceID, tops[inverse])
        if kind == Kind.TexCoord:
            coordinates = self.model.GetTexture2DGroupByID(group)
            surface.uvs = surface.uvs or [np.zeros((len(surface.corners), 2))]
            uvs = table([coordinates.GetTex2Coord(place) for place in used], "f8", 2)
            surface.uvs[0].reshape(-1, 3, 2)[faces] = uvs[inverse]
            return np.full(len(faces), self.textured(coordinates.GetTexture2D()))
        names, colors = self.colors_of(kind, group, used)
        if kind == Kind.BaseMaterial or (len(used) <= MOST_NAMED_COLORS and (places == places[:, :1]).all()):
            own = [self.plain((group, place), name, color) for place, name, color in zip(used, names, colors)]
            materials: Array = np.array(own)[inverse[:, 0]]
            return materials
        surface.colors = np.ones((len(surface.corners), 3)) if surface.colors is None else surface.colors
        surface.colors.reshape(-1, 3, 3)[faces] = colors[inverse]
        return np.full(len(faces), self.plain((0, 0), "vertex colours", np.ones(3)))

    def colors_of(self, kind: int, group: int, places: list[int]) -> tuple[list[str], Array]:
        if kind == Kind.BaseMaterial:
            bases = self.model.GetBaseMaterialGroupByID(group)
            return [bases.GetName(place) for place in places], linear(
                [bases.GetDisplayColor(place) for place in places]
            )
        if kind == Kind.Composite:
            mixes = self.model.GetCompositeMaterialsByID(group)
            bases = mixes.GetBaseMaterialGroup()
            colors = [
                np.average(
                    linear([bases.GetDisplayColor(share.PropertyID) for share in shares]),
                    0,
                    [share.MixingRatio + 1e-9 for share in shares],
                )
                for shares in map(mixes.GetComposite, places)
            ]
            return [f"mix {place}" for place in places], np.array(colors)
        stored = list(map(self.model.GetColorGroupByID(group).GetColor, places))
        return ["#" + bytes(color)[:3].hex().upper() for color in stored], linear(stored)

    def plain(self, key: tuple[int, int], name: str, color: Array) -> int:
        if key not in self.materials:
            self.materials[key] = self.glb.material(name, {"base_color": color})
        return self.materials[key]

    def textured(self, texture: Any) -> int:
        if (key := (texture.GetUniqueResourceID(), 0)) not in self.materials:
            file = texture.GetAttachment()
            wrap_u, wrap_v = ((REPEAT, MIRROR, CLAMP, CLAMP)[style] for style in texture.GetTileStyleUV())
            image = Map(self.glb.image(file.GetPath(), bytes(file.WriteToBuffer())), wrap=(wrap_u, wrap_v))
            self.materials[key] = self.glb.material(
                file.GetPath().split("/")[-1], {"base_color": 1}, {"base_color": image}
            )
        return self.materials[key]


def read(job: Job) -> Glb:
    return ThreeMfReader(job).read()
