"""The triangles and colours of a CAD model's parts."""

from collections import defaultdict
from typing import Any, Iterator, Optional

import numpy as np
from glb import Glb
from job import Job
from OCP.Bnd import Bnd_Box
from OCP.BRep import BRep_Builder, BRep_Tool
from OCP.BRepBndLib import BRepBndLib
from OCP.BRepLib import BRepLib_ToolTriangulatedShape
from OCP.BRepMesh import BRepMesh_IncrementalMesh
from OCP.collections import Sequence_TDF_Attribute, Sequence_TDF_Label
from OCP.IMeshTools import IMeshTools_Parameters
from OCP.Quantity import Quantity_ColorRGBA
from OCP.TopAbs import TopAbs_EDGE, TopAbs_FACE, TopAbs_REVERSED
from OCP.TopExp import TopExp_Explorer
from OCP.TopLoc import TopLoc_Location
from OCP.TopoDS import TopoDS, TopoDS_Compound
from OCP.XCAFDoc import XCAFDoc_ColorGen, XCAFDoc_ColorSurf, XCAFDoc_ColorTool, XCAFDoc_DocumentTool, XCAFDoc_ShapeTool
from surface import Array, Surface

Color = tuple[float, ...]  # linear, with alpha

PAINT: Color = (0.6, 0.6, 0.6, 1)
MOST_TURN = 0.25  # from one facet to the next, in radians
MOST_GAP = 2e-4  # between a facet and its surface, as a share of the largest part's size


def faces_of(shape: Any) -> Iterator[Any]:
    explorer = TopExp_Explorer(shape, TopAbs_FACE)
    while explorer.More():
        yield TopoDS.Face(explorer.Current())
        explorer.Next()


def matrix_of(location: Any) -> Array:
    placement = location.Transformation()
    return np.array([*([placement.Value(row, column) for column in (1, 2, 3, 4)] for row in (1, 2, 3)), [0, 0, 0, 1]])


class Styles:
    """The colours and the visibility of a document's labels."""

    def __init__(self, glb: Glb, document: Any) -> None:
        self.glb = glb
        self.layers = XCAFDoc_DocumentTool.LayerTool_s(document.Main())
        self.materials: dict[Optional[Color], int] = {}

    def is_visible(self, label: Any) -> bool:
        layers = Sequence_TDF_Label()
        self.layers.GetLayers(label, layers)
        is_on_shown_layer = layers.IsEmpty() or any(map(self.layers.IsVisible, layers))
        return is_on_shown_layer and bool(XCAFDoc_ColorTool.IsVisible_s(label))

    @staticmethod
    def color_of(label: Any) -> Optional[Color]:
        color = Quantity_ColorRGBA()
        if not any(XCAFDoc_ColorTool.GetColor_s(label, kind, color) for kind in (XCAFDoc_ColorSurf, XCAFDoc_ColorGen)):
            return None
        return color.GetRGB().Red(), color.GetRGB().Green(), color.GetRGB().Blue(), color.Alpha()

    @staticmethod
    def of_occurrence(uses: list[Any]) -> Iterator[Any]:
        """The labels that style the last of these uses only where it is reached through the ones before it."""
        for start in range(len(uses) - 1):
            found = Sequence_TDF_Attribute()
            XCAFDoc_ShapeTool.GetAllComponentSHUO_s(uses[start], found)
            for top in (attribute.Label() for attribute in found):
                links = [top]
                for use in uses[start + 1:]:
                    following = Sequence_TDF_Label()
                    for link in links:
                        XCAFDoc_ShapeTool.GetSHUONextUsage_s(link, following)
                    links = [link for link in following if link.Father().IsEqual(use)]
                if any(not XCAFDoc_ShapeTool.GetSHUONextUsage_s(link, Sequence_TDF_Label()) for link in links):
                    yield top

    def material(self, color: Optional[Color]) -> int:
        if color not in self.materials:
            *rgb, alpha = color or PAINT
            keys = {"base_color": rgb, "roughness": 0.4, "double_sided": True, "backface_culling": True}
            keys |= {"alpha": alpha, "alpha_mode": "blend"} if alpha < 1 else {}
            former_name = f"mat_{len(self.materials)}"
            self.materials[color] = self.glb.material(name_of_color(color), keys, former_names=[former_name])
        return self.materials[color]


def name_of_color(color: Optional[Color]) -> str:
    """A word for it, and its sRGB code."""
    if not color:
        return "unpainted"
    linear = np.array(color[:3])
    rgb = np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
    hue = np.degrees(np.arctan2(3**0.5 * (rgb[1] - rgb[2]), 2 * rgb[0] - rgb[1] - rgb[2])) % 360
    hues = {15: "red", 45: "orange" if rgb.max() > 0.65 else "brown", 70: "yellow", 165: "green", 195: "cyan"}
    hues |= {255: "blue", 290: "violet", 340: "magenta", 361: "red"}
    grey = "black" if rgb.max() < 0.2 else "white" if rgb.min() > 0.85 else "grey"
    word = grey if np.ptp(rgb) < 0.12 else next(name for end, name in hues.items() if hue < end)
    return f"{'clear ' if color[3] < 1 else ''}{word} " + "".join(f"{round(255 * each):02X}" for each in rgb)


class Part:
    """A product that is no assembly. `sublabels` may style its bodies and faces."""

    def __init__(self, product: Any, sublabels: list[Any], styles: Styles) -> None:
        self.shape = XCAFDoc_ShapeTool.GetShape_s(product)
        self.color = styles.color_of(product)
        self.sublabels = sublabels
        self.styles = styles
        self.meshes: dict[tuple[Optional[Color], ...], int] = {}
        self.surface: Optional[Surface] = None
        self.colors: list[Optional[Color]] = []  # by the surface's materials

    def mesh(self, imposed: Optional[Color], inherited: Optional[Color]) -> int:
        """`imposed` takes the place of the part's own colours, and `inherited` is for what has none."""
        self.surface = self.surface or self.triangles()
        colors = tuple(imposed or own or self.color or inherited for own in self.colors)
        if colors not in self.meshes:
            self.meshes[colors] = self.styles.glb.mesh(self.surface, [self.styles.material(each) for each in colors])
        return self.meshes[colors]

    def styled_faces(self) -> dict[Optional[Color], list[Any]]:
        """The visible faces by their own colours. A face's style wins over that of its body."""
        shapes = [(XCAFDoc_ShapeTool.GetShape_s(label), label) for label in self.sublabels]
        colors: dict[int, list[tuple[Any, Optional[Color], bool]]] = defaultdict(list)  # by the faces' hashes
        for shape, label in sorted(shapes, key=lambda pair: int(pair[0].ShapeType().value)):
            color, is_visible = self.styles.color_of(label), self.styles.is_visible(label)
            for face in faces_of(shape) if color or not is_visible else ():
                colors[hash(face)].append((face, color, is_visible))
        groups = defaultdict(list)
        for face in faces_of(self.shape):
            found = [entry for entry in colors.get(hash(face), ()) if entry[0].IsSame(face)]
            if all(is_visible for _, _, is_visible in found):
                groups[next((color for _, color, _ in reversed(found) if color), None)].append(face)
        return groups

    def triangles(self) -> Surface:
        """No vertex is shared between faces, and the normals are the exact surfaces' own."""
        empty = np.zeros((0, 3))
        points, normals, corners, materials = [empty], [empty], [empty.astype(int)], [np.zeros(0, int)]
        count = 0
        for color, faces in self.styled_faces().items():
            for face in faces:
                if arrays := triangles_of(face):
                    points.append(arrays[0])
                    normals.append(arrays[1])
                    corners.append(arrays[2] + count)
                    materials.append(np.full(len(arrays[2]), len(self.colors)))
                    count += len(arrays[0])
            self.colors.append(color)
        indices, places = np.concatenate(corners).ravel(), np.concatenate(materials)
        return Surface(
            np.concatenate(points), np.full(len(places), 3), indices, places, np.concatenate(normals)[indices]
        )


def triangles_of(face: Any) -> Optional[tuple[Array, Array, Array]]:
    location = TopLoc_Location()
    mesh = BRep_Tool.Triangulation_s(face, location)
    if mesh is None or mesh.NbTriangles() == 0:
        return None
    nodes = range(1, mesh.NbNodes() + 1)
    points = np.array([mesh.Node(i).Coord() for i in nodes])
    if not mesh.HasNormals() and BRep_Tool.IsGeometric_s(face):
        BRepLib_ToolTriangulatedShape.ComputeNormals_s(face, mesh)
    normals = np.array([mesh.Normal(i).Coord() for i in nodes]) if mesh.HasNormals() else np.zeros_like(points)
    corners = np.array([mesh.Triangle(i + 1).Get() for i in range(mesh.NbTriangles())]) - 1
    if face.Orientation() == TopAbs_REVERSED:
        corners, normals = corners[:, ::-1], -normals
    if not location.IsIdentity():
        matrix = matrix_of(location)
        points, normals = points @ matrix[:3, :3].T + matrix[:3, 3], normals @ matrix[:3, :3].T
        corners = corners if np.linalg.det(matrix) > 0 else corners[:, ::-1]
    return points, normals, corners


def tessellate(job: Job, parts: list[Part]) -> None:
    """Each distinct part once. The angle keeps small parts round, and the gap large ones."""
    compound, builder = TopoDS_Compound(), BRep_Builder()
    builder.MakeCompound(compound)
    largest = 0.0
    for part in parts:
        box = Bnd_Box()
        BRepBndLib.Add_s(part.shape, box)
        largest = largest if box.IsOpen() else max(largest, box.SquareExtent() ** 0.5)
        builder.Add(compound, part.shape)
    fineness = IMeshTools_Parameters()
    fineness.Deflection = max(MOST_GAP * largest, 1e-6)
    fineness.Angle = fineness.AngleInterior = MOST_TURN
    fineness.MinSize = 1e-3 * fineness.Deflection  # or else the faces of small parts would stay coarse
    fineness.InParallel = True
    BRepMesh_IncrementalMesh(compound, fineness)
    if lost := sum(BRep_Tool.Triangulation_s(face, TopLoc_Location()) is None for face in faces_of(compound)):
        job.warn(f"{lost} of its faces could not be tessellated")
    if TopExp_Explorer(compound, TopAbs_EDGE, TopAbs_FACE).More():
        job.warn("its curves are left out")
