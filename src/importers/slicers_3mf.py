"""What PrusaSlicer, Bambu Studio and their descendants add to a 3MF: modifiers, filaments and paint."""

import json
import re
from dataclasses import dataclass
from typing import Iterator, Optional
from xml.etree.ElementTree import Element

import numpy as np
from job import Job, Refusal
from package_3mf import Package, parsed
from surface import Array, Surface

PRINTED = ("ModelPart", "normal_part")
SUBTRACTED = ("NegativeVolume", "negative_part")
# The pieces of a triangle with one, two or three sides cut in half. Points 0 to 2 are its corners, from the one that
# the code names on, and points 3 to 5 are the middles of the sides that begin at them.
PIECES = {
    1: [(0, 1, 4), (4, 2, 0)],
    2: [(0, 3, 5), (3, 1, 5), (1, 2, 5)],
    3: [(0, 3, 5), (3, 1, 4), (4, 2, 5), (3, 4, 5)],
}


@dataclass(frozen=True)
class Volume:
    is_printed: bool = True
    filament: int = 0  # from 1; 0 leaves it to the object
    triangles: tuple[int, Optional[int]] = (0, None)  # from the first to before the last


def settings_of(element: Element) -> dict[str, str]:
    return {each.get("key", ""): each.get("value", "") for each in element.iterfind("metadata")}


class Project:
    def __init__(self, job: Job, package: Package) -> None:
        self.job = job
        settings = package.read("Metadata/model_settings.config") or package.read("Metadata/Slic3r_PE_model.config")
        # The slicers give embossed text an element whose prefix they never declare.
        root = parsed(re.sub(rb"(</?)\w+:", rb"\1", settings) or b"<none/>")
        self.objects = {each.get("id", ""): each for each in root.iterfind("object")}
        self.colors = self.filament_colors(package)

    @staticmethod
    def filament_colors(package: Package) -> list[str]:
        if settings := package.read("Metadata/project_settings.config"):
            return list(json.loads(settings).get("filament_colour", []))
        lines = package.read("Metadata/Slic3r_PE.config").decode(errors="replace")
        of_filaments, of_extruders = (
            [
                each.strip('" \r')
                for found in re.findall(rf"(?m)^; *{name}_colour *=(.*)", lines)
                for each in found.split(";")
            ]
            for name in ("filament", "extruder")
        )
        return [own or color for color, own in zip(of_filaments, [*of_extruders, *[""] * len(of_filaments)])]

    def volumes(self, top: str, own: str, use: int) -> tuple[Volume, ...]:
        """Of the mesh object `own`, where the object `top` that the build names has used it `use` times before."""
        if (settings := self.objects.get(top)) is None:
            return (Volume(filament=1),)
        usual = int(settings_of(settings).get("extruder") or 0) or 1
        parts = [each for each in settings.iterfind("part") if each.get("id") == own]
        listed = [*(parts[use:use + 1] or parts[:1]), *settings.iterfind("volume")]
        return (Volume(filament=usual), *(self.volume(each, usual) for each in listed))

    def volume(self, element: Element, usual: int) -> Volume:
        settings = settings_of(element)
        kind = (
            element.get("subtype")
            or settings.get("volume_type")
            or ("" if settings.get("modifier") == "1" else PRINTED[0])
        )
        if kind in SUBTRACTED:
            self.job.warn("its negative volumes are not cut out of their objects")
        last: Optional[str] = element.get("lastid")
        triangles = (int(element.get("firstid", 0)), int(last) + 1 if last else None)
        return Volume(kind in PRINTED, int(settings.get("extruder") or 0) or usual, triangles)


def painted_pieces(code: bytes) -> Iterator[tuple[Array, int]]:
    """Each with its corners as barycentric weights, and its filament. The code is a tree, read from its last digit."""
    digits = [int(digit, 16) for digit in code.decode()]
    waiting = [np.eye(3)]
    while waiting:
        if not digits:
            raise Refusal("it is damaged: the paint of a triangle is cut short")
        corners, (rest, cuts) = waiting.pop(), divmod(digits.pop(), 4)
        if cuts:
            corners = np.roll(corners, -rest, axis=0)
            points = np.vstack([corners, (corners + np.roll(corners, -1, axis=0)) / 2])
            waiting += [points[list(piece)] for piece in PIECES[cuts]]
            continue
        goes_on = rest == 3
        while goes_on and digits:
            goes_on = digits[-1] == 15
            rest += digits.pop()
        yield corners, rest


def apply_paint(surface: Surface, filaments: Array, codes: Array, job: Job) -> Array:
    """Adds the pieces of partly painted triangles, which it then leaves out. Returns the filaments of all triangles."""
    faces_of_code: dict[bytes, list[int]] = {}
    for face in np.flatnonzero((codes != b"") & (filaments >= 0)).tolist():
        faces_of_code.setdefault(codes[face], []).append(face)
    triangles = surface.corners.reshape(-1, 3)
    corners, added, total = [], [filaments], 0
    for code, faces in faces_of_code.items():
        weights, paints = (np.array(each) for each in zip(*painted_pieces(code)))
        own = np.where(paints > 0, paints, filaments[faces, None])
        filaments[faces] = own[:, 0] if len(paints) == 1 else -1
        if len(paints) > 1:
            job.check_bytes(48 * (total := total + own.size))
            corners.append((weights @ surface.points[triangles[faces]][:, None]).reshape(-1, 3))
            added.append(own.ravel())
    surface.corners = np.concatenate([surface.corners, len(surface.points) + np.arange(3 * total)])
    surface.points = np.concatenate([surface.points, *corners])
    surface.counts = np.full(len(triangles) + total, 3)
    return np.concatenate(added)
