"""The parts of a 3MF archive, as XML whose meshes are tables."""

import re
import zipfile
from dataclasses import dataclass
from typing import Optional
from urllib.parse import unquote
from xml.etree.ElementTree import Element, fromstring

from job import Job, Refusal
from xml_table import XmlTable

LONG_LIST = re.compile(rb"<((?:[\w.-]+:)?(vertices|triangles))\s*>")
NUMBERS = {**dict.fromkeys("xyz", "f4"), **dict.fromkeys(("v1", "v2", "v3", "pid", "p1", "p2", "p3"), "i4")}
PAINTS = ("paint_color", "mmu_segmentation")


def parsed(text: bytes) -> Element:
    """Without namespaces, since no two extensions use one name in one place."""
    root = fromstring(text.strip())
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.attrib = {name.rpartition("}")[2]: value for name, value in element.attrib.items()}
    return root


@dataclass
class ModelPart:
    root: Element
    resources: dict[str, Element]  # by their ids
    tables: list[XmlTable]

    def table(self, element: Optional[Element]) -> XmlTable:
        if element is None or "table" not in element.attrib:
            return XmlTable(memoryview(b""), {})
        return self.tables[int(element.attrib["table"])]


class Package:
    def __init__(self, job: Job) -> None:
        self.archive: zipfile.ZipFile = job.open_archive()
        self.names = {self.key_of(name): name for name in self.archive.namelist()}
        self.parts: dict[str, ModelPart] = {}
        links = parsed(self.read("_rels/.rels") or b"<none/>")
        roots = [link.attrib["Target"] for link in links if link.get("Type", "").endswith("/3dmodel")]
        self.main = self.part(roots[0] if roots else "3D/3dmodel.model")

    @staticmethod
    def key_of(path: str) -> str:
        return unquote(path).replace("\\", "/").lstrip("/").lower()

    def read(self, path: str) -> bytes:
        """Empty if there is no such part."""
        name = self.names.get(self.key_of(path))
        return self.archive.read(name) if name else b""

    def part(self, path: str) -> ModelPart:
        if (key := self.key_of(path)) not in self.parts:
            if not (text := self.read(path)):
                raise Refusal(f"it is damaged: it lacks {path}")
            self.parts[key] = self.model_of(text)
        return self.parts[key]

    @staticmethod
    def model_of(text: bytes) -> ModelPart:
        if b"<!--" in text:
            text = re.sub(rb"(?s)<!--.*?(?:-->|\Z)", b"", text)
        rest: list[bytes] = []
        tables: list[XmlTable] = []
        start = 0
        while found := LONG_LIST.search(text, start):
            rest += [text[start:found.start()], b'<%b table="%d">' % (found[1], len(tables))]
            start = text.index(b"</" + found[1], found.end())
            tables.append(XmlTable(memoryview(text)[found.end():start], NUMBERS, PAINTS))
        root = parsed(b"".join([*rest, text[start:]]))
        return ModelPart(root, {each.get("id", "").strip(): each for each in root.iterfind("resources/*")}, tables)
