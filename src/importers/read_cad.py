"""STEP and IGES, through Open CASCADE."""

import gzip
import re
import tempfile
import zipfile
from pathlib import Path
from typing import Any, Iterator, Optional

from cad_parts import Color, Part, Styles, matrix_of, tessellate
from glb import Glb
from job import Job, Refusal
from OCP.IFSelect import IFSelect_RetDone
from OCP.IGESCAFControl import IGESCAFControl_Reader
from OCP.STEPCAFControl import STEPCAFControl_Reader
from OCP.TCollection import TCollection_ExtendedString
from OCP.TDataStd import TDataStd_Name
from OCP.TDF import TDF_ChildIterator, TDF_Label
from OCP.TDocStd import TDocStd_Document
from OCP.XCAFDoc import XCAFDoc_DocumentTool, XCAFDoc_ShapeTool
from surface import Y_UP_FROM_Z_UP, scaling

TAIL_BYTES = 1 << 14  # a signature may follow the end
REFERENCE = re.compile(rb"(?:DOCUMENT_FILE|APPLIED_EXTERNAL_IDENTIFICATION_ASSIGNMENT)\s*\(\s*'([^']+)'")


def unpacked(job: Job, stored: bytes) -> bytes:
    """A .stpZ is gzip from some programs, and a zip archive of one file from others."""
    if stored.startswith(b"\x1f\x8b"):
        pieces, size = [], 0
        with gzip.open(job.path) as stream:
            while piece := stream.read(1 << 24):
                pieces.append(piece)
                job.check_bytes(size := size + len(piece))
        return b"".join(pieces)
    if stored.startswith(b"PK"):
        archive: zipfile.ZipFile = job.open_archive()
        return archive.read(max(archive.infolist(), key=lambda entry: entry.file_size))
    return stored


def as_utf8(text: bytes) -> bytes:
    """The standard asks for escapes, but exporters write their code page. Windows' western one extends Latin-1."""
    try:
        text.decode()
        return text
    except UnicodeDecodeError:
        return text.decode("cp1252", "replace").encode()


def stand_ins_for(iges: bytes) -> dict[int, int]:
    """For each letter of a code page, a control character. IGES has fixed columns, which UTF-8 would shift."""
    if as_utf8(iges) is iges:
        return {}
    return dict(zip(sorted(set(iges.translate(None, bytes(range(128))))), [*range(1, 9), *range(14, 26)]))


def follow_references(job: Job, step: bytes) -> None:
    """Looks at each file that an assembly refers to, and at those that they refer to, before the library reads them."""
    waiting, seen = [(job.path, step)], {job.path.resolve()}
    while waiting:
        path, text = waiting.pop()
        for name in REFERENCE.findall(text):
            job.depend_on(other := path.parent / name.decode(errors="replace"))
            if not other.exists() and other.suffix.lower() in (".stp", ".step"):
                job.warn(f"{other.name}, which it refers to, was not found")
            if other.is_file() and other.resolve() not in seen:
                seen.add(other.resolve())
                waiting.append((other, b"".join(found[0] for found in REFERENCE.finditer(other.read_bytes()))))


def check_records(job: Job, model: Any) -> None:
    """Exporters often leave a slip or a few loose references, which the library reads past. More is damage."""
    check = model.GlobalCheck()
    failures = [check.CFail(i + 1) for i in range(check.NbFails())]
    lost = sum("Unresolved" in failure for failure in failures)
    if lost > (0 if any("syntax" in failure for failure in failures) else 4):
        raise Refusal("it is damaged: some of its records cannot be read")
    if lost:
        job.warn("it refers to records that it lacks")


def read_document(job: Job, is_step: bool, stored: bytes, stand_ins: dict[int, int]) -> Any:
    table = bytes.maketrans(bytes(stand_ins), bytes(stand_ins.values()))
    text = as_utf8(unpacked(job, stored)) if is_step else stored.translate(table)
    # The library would make do with what there is.
    if not re.search(b"END-ISO-10303-21" if is_step else b"S[ 0-9]{7}G[ 0-9]{7}D[ 0-9]{7}P", text[-TAIL_BYTES:]):
        raise Refusal(f"it is cut short, or is not {'STEP' if is_step else 'IGES'}")
    follow_references(job, text)
    reader = STEPCAFControl_Reader() if is_step else IGESCAFControl_Reader()
    if not is_step:
        reader.SetReadVisible(True)
    with tempfile.TemporaryDirectory() as folder:
        path = job.path
        if text is not stored:
            (path := Path(folder, "model.step")).write_bytes(text)
        if reader.ReadFile(str(path)) != IFSelect_RetDone:
            raise Refusal("it is damaged")
        if is_step and text is not stored:  # the files that it refers to lie beside the original
            reader.Reader().WS().SetLoadedFile(str(job.path))
        check_records(job, (reader.Reader() if is_step else reader).Model())
        job.report(2, 10)
        document = TDocStd_Document(TCollection_ExtendedString("BinXCAF"))
        if not reader.Transfer(document):
            raise Refusal("it is damaged, or has no shapes")
    return document


def children_of(label: Any) -> Iterator[Any]:
    iterator = TDF_ChildIterator(label)
    while iterator.More():
        if XCAFDoc_ShapeTool.IsShape_s(iterator.Value()):
            yield iterator.Value()
        iterator.Next()


def name_of(label: Any) -> str:
    name = TDataStd_Name()
    has_name = label.IsAttribute(TDataStd_Name.GetID_s()) and label.FindAttribute(TDataStd_Name.GetID_s(), name)
    return str(name.Get().ToExtString()) if has_name else ""


def product_of(use: Any) -> Any:
    product = TDF_Label()
    return product if XCAFDoc_ShapeTool.GetReferredShape_s(use, product) else use


def components_of(product: Any) -> list[Any]:
    return list(children_of(product)) if XCAFDoc_ShapeTool.IsAssembly_s(product) else []


class CadReader:
    def __init__(self, job: Job, is_step: bool) -> None:
        self.job = job
        stored = job.path.read_bytes()
        stand_ins = {} if is_step else stand_ins_for(stored)
        self.letters = {stand_in: bytes([letter]).decode("cp1252", "replace") for letter, stand_in in stand_ins.items()}
        self.document = read_document(job, is_step, stored, stand_ins)
        self.glb = Glb(job, Y_UP_FROM_Z_UP @ scaling(0.001))
        self.styles = Styles(self.glb, self.document)
        self.counts: dict[int, int] = {}  # by a product's tag
        self.parts: dict[int, Part] = {}

    def read(self) -> Glb:
        products = children_of(XCAFDoc_DocumentTool.ShapesLabel_s(self.document.Main()))
        tops = [product for product in products if XCAFDoc_ShapeTool.IsFree_s(product)]
        self.job.check_instances(sum(self.count(product_of(top)) for top in tops))
        self.job.report(4, 10)
        tessellate(self.job, list(self.parts.values()))
        self.job.report(8, 10)
        for top in tops:
            self.place([top], None, None, None)
        return self.glb

    def count(self, product: Any) -> int:
        if product.Tag() not in self.counts:
            components = components_of(product)
            if not XCAFDoc_ShapeTool.IsAssembly_s(product):
                self.parts[product.Tag()] = Part(product, list(children_of(product)), self.styles)
            self.counts[product.Tag()] = max(sum(self.count(product_of(each)) for each in components), 1)
        return self.counts[product.Tag()]

    def place(
        self, uses: list[Any], parent: Optional[int], imposed: Optional[Color], inherited: Optional[Color]
    ) -> None:
        """`uses` lead from the top to this one. A use's colour wins over a part's, and that over an assembly's."""
        use, product = uses[-1], product_of(uses[-1])
        own = [*self.styles.of_occurrence(uses), *([] if use.IsEqual(product) else [use])]
        if not all(map(self.styles.is_visible, [*own, product])):
            return
        imposed = imposed or next(filter(None, map(self.styles.color_of, own)), None)
        name = (name_of(product) or name_of(use)).translate(self.letters)
        node = self.glb.node(name, parent, matrix_of(XCAFDoc_ShapeTool.GetLocation_s(use)))
        if part := self.parts.get(product.Tag()):
            self.glb.attach(node, mesh=part.mesh(imposed, inherited))
        for component in components_of(product):
            self.place([*uses, component], node, imposed, self.styles.color_of(product) or inherited)


def read(job: Job) -> Glb:
    return CadReader(job, job.path.suffix.lower() not in (".igs", ".iges")).read()
