"""A progressive path tracer on OpenGL compute shaders.

scene = lucida.Scene.load("scene.json")
scene["camera.aperture"] = 0.1
tracer = lucida.PathTracer(scene)
tracer.render(spp=64)
image = tracer.radiance()
"""

import os
import sys

from ._core import Error, version
from .labels import Flow, Labels, box_of
from .scene import Scene
from .tracer import PathTracer

__all__ = ["Error", "Flow", "Labels", "PathTracer", "Scene", "box_of"]
__version__ = version()

# The extra `formats` puts the importers' packages into this Python.
if "LUCIDA_IMPORTERS" not in os.environ and sys.executable:
    os.environ.setdefault("LUCIDA_PYTHON", sys.executable)
