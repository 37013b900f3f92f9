"""USD's meshes and simple shapes."""

from typing import Any, Optional

import numpy as np
from job import Refusal
from pxr import UsdGeom
from surface import Array, Surface, lathed
from usd_materials import Binding

SHAPES = ("Mesh", "Cube", "Plane", "Sphere", "Cylinder", "Cylinder_1", "Cone", "Capsule", "Capsule_1")
UNPAINTED = 0.8
SUBDIVIDING = ("subdivisionScheme", "creaseIndices", "cornerIndices")
RULES = ("interpolateBoundary", "faceVaryingLinearInterpolation")


def by_corner(surface: Surface, values: Any, interpolation: str) -> Optional[Array]:
    """Nothing if there are too few."""
    if values is None:
        return None
    if interpolation == "uniform":
        places = np.repeat(np.arange(len(surface.counts)), surface.counts)
    elif interpolation == "faceVarying":
        places = np.arange(len(surface.corners))
    else:
        places = np.zeros_like(surface.corners) if interpolation == "constant" else surface.corners
    return np.array(values)[places] if len(values) > places.max(initial=0) else None


def primvar(prim: Any, name: str, surface: Surface, time: float) -> Optional[Array]:
    found = UsdGeom.PrimvarsAPI(prim).FindPrimvarWithInheritance(name)
    if not found or (values := found.ComputeFlattened(time)) is None:
        return None
    return by_corner(surface, values if found.GetTypeName().isArray else [values], found.GetInterpolation())


def uvs_of(prim: Any, name: str, surface: Surface, time: float) -> Optional[Array]:
    """The set that a material names, or else the first that the prim has."""
    if name and (uvs := primvar(prim, name, surface, time)) is not None and uvs.ndim == 2:
        return uvs[:, :2]
    for each in UsdGeom.PrimvarsAPI(prim).GetPrimvarsWithAuthoredValues():
        is_pair = each.GetTypeName() in ("texCoord2f[]", "float2[]")
        if is_pair and (uvs := primvar(prim, each.GetPrimvarName(), surface, time)) is not None:
            return uvs
    return None


def dress(
    surface: Surface, prim: Any, authored: list[str], bindings: list[Binding], tint: dict[str, Array], time: float
) -> None:
    """Gives each face the UVs and colours that its own material reads, and opens the holes."""
    assert surface.materials is not None
    count = len(surface.corners)
    for place, binding in enumerate(bindings):
        own: Any = slice(None) if len(bindings) == 1 else np.repeat(surface.materials == place, surface.counts)
        for i, name in enumerate(binding.uv_names[:2] or [""] * any(each.startswith("primvars:") for each in authored)):
            if (uvs := uvs_of(prim, name, surface, time)) is not None:
                surface.uvs += [np.zeros((count, 2)) for _ in range(len(surface.uvs), i + 1)]
                surface.uvs[i][own] = uvs[own]
        for name, channels in ((binding.color_name, slice(3)), (binding.opacity_name, slice(3, 4))):
            if not name:
                continue
            values = primvar(prim, name, surface, time)
            if name in tint and not prim.GetAttribute("primvars:" + name).HasAuthoredValue():
                values = np.tile(tint[name], (count, 1))
            if values is None and name in binding.fallbacks:
                values = np.tile(binding.fallbacks[name], (count, 1))
            if values is None and name == "displayColor" and binding.opacity_name:
                values = np.full(count, UNPAINTED)
            if values is not None and count:
                surface.colors = np.ones((count, 4)) if surface.colors is None else surface.colors
                surface.colors[own, channels] = values.reshape(count, -1)[own, : 3 if channels.start is None else 1]
    if "holeIndices" in authored and (holes := prim.GetAttribute("holeIndices").Get(time)):
        surface.materials[np.isin(np.arange(len(surface.counts)), holes)] = -1


def subdivision_of(mesh: Any, time: float) -> dict[str, Any]:
    """In the terms of io/importer.h."""
    points, lengths, given = (
        list(attribute.Get(time) or [])
        for attribute in (mesh.GetCreaseIndicesAttr(), mesh.GetCreaseLengthsAttr(), mesh.GetCreaseSharpnessesAttr())
    )
    # There is a sharpness for each chain of edges, or else for each edge.
    by_chain = (sharpness for sharpness, length in zip(given, lengths) for _ in range(length - 1))
    sharpnesses = by_chain if len(given) == len(lengths) else iter(given)
    chains = np.split(np.array(points, int), np.cumsum(lengths, dtype=int))[:-1]
    corners = zip(mesh.GetCornerIndicesAttr().Get(time) or [], mesh.GetCornerSharpnessesAttr().Get(time) or [])
    return {
        "scheme": mesh.GetSubdivisionSchemeAttr().Get(),
        "boundary": mesh.GetInterpolateBoundaryAttr().Get(),
        "linearUvs": mesh.GetFaceVaryingLinearInterpolationAttr().Get(),
        "creases": [[a, b, next(sharpnesses, 0)] for chain in chains for a, b in zip(chain, chain[1:])],
        "corners": list(corners),
    }


def mesh_of(prim: Any, authored: list[str], time: float) -> Surface:
    mesh = UsdGeom.Mesh(prim)
    points = mesh.GetPointsAttr().Get(time) or []
    counts = mesh.GetFaceVertexCountsAttr().Get(time) or []
    corners = mesh.GetFaceVertexIndicesAttr().Get(time) or []
    surface = Surface(np.array(points, float).reshape(-1, 3), np.array(counts, int), np.array(corners, int))
    if len(surface.points) == 0:
        return Surface(surface.points, surface.counts[:0], surface.corners[:0])
    is_valid, reason = mesh.ValidateTopology(corners, counts, len(points))
    if not is_valid:
        raise Refusal(f"{prim.GetPath()}: {reason}")
    if "primvars:normals" in authored:
        surface.normals = primvar(prim, "normals", surface, time)
    if surface.normals is None and "normals" in authored:
        surface.normals = by_corner(surface, mesh.GetNormalsAttr().Get(time), mesh.GetNormalsInterpolation())
    if "subdivisionScheme" not in authored or mesh.GetSubdivisionSchemeAttr().Get() in ("catmullClark", "loop"):
        surface.is_smooth = True
        # Catmull-Clark is also the fallback, which most exporters of plain polygons leave in place without meaning it.
        # Maya leaves it in place and does mean it; it then writes no normals.
        signs = SUBDIVIDING if surface.normals is not None else SUBDIVIDING + RULES
        if any(name in authored and prim.GetAttribute(name).HasAuthoredValue() for name in signs):
            surface.subdivision = subdivision_of(mesh, time)
    return surface


def shape_of(prim: Any, time: float) -> Surface:
    def value(*names: str) -> Any:
        return next(
            found
            for name in names
            if (attribute := prim.GetAttribute(name)) and (found := attribute.Get(time)) is not None
        )

    kind = prim.GetTypeName().removesuffix("_1")
    if kind == "Cube":
        points = (np.arange(8)[:, None] >> np.arange(3) & 1) - 0.5
        faces = np.array([0, 4, 6, 2, 1, 3, 7, 5, 0, 1, 5, 4, 2, 6, 7, 3, 0, 2, 3, 1, 4, 5, 7, 6])
        return Surface(points * value("size"), np.full(6, 4), faces)
    if kind == "Plane":
        square = np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]]) - [0.5, 0.5, 0]
        surface = Surface(square * [value("width"), value("length"), 1], np.array([4]), np.arange(4))
    elif kind in ("Sphere", "Capsule"):
        angles = np.linspace(0, np.pi / 2, 25)
        upper = np.stack([np.cos(angles), np.sin(angles)], axis=1)
        lower = upper[::-1] * [1, -1]
        shift = [0, value("height") / 2 if kind == "Capsule" else 0]
        surface = lathed(
            np.vstack([lower * value("radius", "radiusBottom") - shift, upper * value("radius", "radiusTop") + shift]),
            np.vstack([lower, upper]),
        )
    else:
        half, low = value("height") / 2, value("radius", "radiusBottom")
        high = 0 if kind == "Cone" else value("radius", "radiusTop")
        side = [2 * half, low - high]
        surface = lathed(
            np.array([[0, -half], [low, -half], [low, -half], [high, half], [high, half], [0, half]]),
            np.array([[0, -1], [0, -1], side, side, [0, 1], [0, 1]]),
        )
    turns = 0 if kind == "Sphere" else "ZXY".index(value("axis"))
    surface.points = np.roll(surface.points, turns, axis=1)
    surface.normals = None if surface.normals is None else np.roll(surface.normals, turns, axis=1)
    return surface


def surface_of(prim: Any, authored: list[str], time: float) -> Surface:
    """`authored` names the prim's properties that a layer gives, so that the many others need not be asked for."""
    return mesh_of(prim, authored, time) if prim.GetTypeName() == "Mesh" else shape_of(prim, time)


def turn_inside_out(surface: Surface) -> None:
    order = surface.reversed_corners()
    surface.corners = surface.corners[order]
    surface.normals, surface.colors = (
        None if each is None else each[order] for each in (surface.normals, surface.colors)
    )
    surface.uvs = [uvs[order] for uvs in surface.uvs]


def transform(surface: Surface, matrix: Array) -> None:
    surface.points = surface.points @ matrix[:3, :3].T + matrix[:3, 3]
    if surface.normals is not None:
        surface.normals = surface.normals @ np.linalg.pinv(matrix[:3, :3])
    if np.linalg.det(matrix) < 0:
        turn_inside_out(surface)
