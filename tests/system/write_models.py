"""Writes a small model as glTF, STEP and USD into the working folder."""

import base64
import json
import struct
from pathlib import Path

from OCP.BRepPrimAPI import BRepPrimAPI_MakeCylinder
from OCP.STEPControl import STEPControl_AsIs, STEPControl_Writer

corners = base64.b64encode(struct.pack("9f", 0, 0, 0, 1, 0, 0, 0, 1, 0)).decode()
gltf = {
    "asset": {"version": "2.0"},
    "scenes": [{"nodes": [0]}],
    "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}],
    "buffers": [{"byteLength": 36, "uri": f"data:application/octet-stream;base64,{corners}"}],
}
Path("model.gltf").write_text(json.dumps(gltf))
Path("model.usda").write_text('#usda 1.0\ndef Sphere "ball" {\n}\n')
writer = STEPControl_Writer()
writer.Transfer(BRepPrimAPI_MakeCylinder(10, 20).Shape(), STEPControl_AsIs)
writer.Write("model.step")
