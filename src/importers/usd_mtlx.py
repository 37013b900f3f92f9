"""A MaterialX document as a USD layer, laid out as OpenUSD's own plug-in does it, which its Python package lacks."""

import re
from pathlib import Path
from typing import Any, Optional
from xml.etree import ElementTree

from pxr import Ar, Sdf, Tf, Usd, UsdShade

Element = ElementTree.Element

TYPES = {"float": "float", "integer": "int", "boolean": "bool", "color3": "color3f", "color4": "color4f"}
TYPES |= {"vector2": "float2", "vector3": "float3", "vector4": "float4", "filename": "asset", "string": "string"}


def type_of(element: Element) -> Any:
    return Sdf.ValueTypeNames.Find(TYPES.get(element.get("type", ""), "token"))


def identifier(element: Element) -> str:
    return str(Tf.MakeValidIdentifier(element.get("name", "")))


class MaterialWriter:
    """Writes one material, with its own copy of each node that it uses, since a scene may refer to it alone."""

    def __init__(self, stage: Any, document: Element, layer: str, element: Element) -> None:
        self.stage = stage
        self.document = document
        self.layer = layer
        self.material = UsdShade.Material.Define(stage, f"/MaterialX/Materials/{identifier(element)}")
        self.written: dict[Element, Any] = {}
        for given in element.findall("input[@name='surfaceshader']"):
            if output := self.output_for(given, document, is_surface=True):
                self.material.CreateSurfaceOutput("mtlx").ConnectToSource(output)

    @staticmethod
    def child(scope: Element, name: Optional[str]) -> Optional[Element]:
        return next((each for each in scope if name and each.get("name") == name), None)

    def output_for(self, port: Element, scope: Element, is_surface: bool = False) -> Any:
        if (graph := self.child(self.document, port.get("nodegraph"))) is not None:
            outputs = [each for each in graph.findall("output") if port.get("output") in (None, each.get("name"))]
            port, scope = (outputs[0], graph) if outputs else (port, scope)
        if (node := self.child(scope, port.get("nodename"))) is None:
            return None
        return self.write_node(node, scope, is_surface).CreateOutput(port.get("output", "out"), type_of(port))

    def write_node(self, node: Element, scope: Element, is_surface: bool) -> Any:
        if node not in self.written:
            path = self.material.GetPath().AppendChild(f"{identifier(node)}_{len(self.written)}")
            shader = self.written[node] = UsdShade.Shader.Define(self.stage, path)
            shader.CreateIdAttr(f"ND_{node.tag}")
            for given in node.findall("input"):
                target = shader.CreateInput(identifier(given), type_of(given))
                if (outer := self.child(scope, given.get("interfacename"))) is not None:
                    given = outer
                if output := self.output_for(given, scope):
                    target.ConnectToSource(output)
                elif given.get("value"):
                    if is_surface:  # a scene overrides these on the material
                        target.ConnectToSource(outer := self.material.CreateInput(identifier(given), type_of(given)))
                        target = outer
                    self.set(target, given, (given, node, scope, self.document))
        return self.written[node]

    def set(self, target: Any, given: Element, scopes: tuple[Element, ...]) -> None:
        def inherited(name: str) -> str:
            return next((each.attrib[name] for each in scopes if name in each.attrib), "")

        text, kind = given.attrib["value"], given.get("type", "")
        if kind == "filename":
            name = (inherited("fileprefix") + text).replace("\\", "/")
            package, inner = Ar.SplitPackageRelativePathInner(self.layer)
            beside = (Path(inner or package).parent / name).as_posix()
            target.Set(Sdf.AssetPath(Ar.JoinPackageRelativePath(package, beside) if inner else beside))
        elif kind in ("float", "integer") or kind.startswith(("color", "vector")):
            numbers = tuple(map(float, text.split(",")))
            target.Set(int(numbers[0]) if kind == "integer" else numbers[0] if kind == "float" else numbers)
        else:
            target.Set(text == "true" if kind == "boolean" else text)
        if (scopes[1] if kind == "filename" else given).get("type", "").startswith("color"):
            target.GetAttr().SetColorSpace(inherited("colorspace"))


def layer_of_mtlx(resolved: str) -> Any:
    asset = Ar.GetResolver().OpenAsset(Ar.ResolvedPath(resolved))
    # MaterialX's own writer does not escape the brackets of <UDIM>, although XML asks for that.
    text = re.sub(rb'="[^"]*"', lambda found: found[0].replace(b"<", b"&lt;"), bytes(asset.Read(asset.GetSize(), 0)))
    document = ElementTree.fromstring(text)
    layer = Sdf.Layer.CreateAnonymous()
    stage = Usd.Stage.Open(layer)
    stage.SetDefaultPrim(stage.DefinePrim("/MaterialX"))
    for element in document.findall("surfacematerial"):
        MaterialWriter(stage, document, resolved, element)
    return layer
