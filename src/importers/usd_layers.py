"""Opens the layers of a stage one by one, so that each file is looked at before OpenUSD reads it."""

import zlib
from pathlib import Path
from typing import Any

from job import Job, Refusal
from pxr import Ar, Sdf, Tf, UsdUtils
from usd_mtlx import layer_of_mtlx

LAYER_SUFFIXES = (".usd", ".usda", ".usdc", ".usdz")


def check_archive(job: Job) -> None:
    """OpenUSD maps a USDZ's files as they lie, and would not notice damage."""
    try:
        if job.open_archive().testzip():
            raise Refusal("it is damaged")
    except zlib.error as error:
        raise Refusal("it is damaged") from error


def open_layers(job: Job) -> list[Any]:
    """The first is the root. A stage uses these very layers for as long as they are kept."""
    if job.path.suffix.lower() == ".usdz":
        check_archive(job)
    try:
        layers = [Sdf.Layer.FindOrOpen(str(job.path))]
    except Tf.ErrorException as error:
        raise Refusal(f"it is damaged or cut short ({error.args[0].commentary})") from error
    if not layers[0]:
        raise Refusal("it is damaged or cut short")
    opened = {layers[0].identifier: layers[0]}
    for layer in layers:
        if layer.anonymous:
            continue
        names = set(layer.GetCompositionAssetDependencies())
        if not layer.identifier.endswith((".usdz", "]")):  # value clips are layers too
            names.update(*UsdUtils.ExtractExternalReferences(layer.identifier))
        for name in sorted(names):
            if not name.lower().endswith((*LAYER_SUFFIXES, ".mtlx")):
                continue
            wanted = Sdf.ComputeAssetPathRelativeToLayer(layer, name)
            resolved = str(Ar.GetResolver().Resolve(wanted))
            job.depend_on(job.path.parent / Ar.SplitPackageRelativePathOuter(resolved or wanted)[0])
            if resolved and resolved not in opened:
                opened[resolved] = open_layer(resolved)
                layers += [opened[resolved]] if opened[resolved] else []
            if resolved and opened[resolved] and opened[resolved].anonymous:
                layer.UpdateCompositionAssetDependency(name, opened[resolved].identifier)
    return layers


def open_layer(resolved: str) -> Any:
    if Path(resolved.rstrip("]")).suffix.lower() == ".mtlx":
        return layer_of_mtlx(resolved)
    try:
        return Sdf.Layer.FindOrOpen(resolved)
    except Tf.ErrorException:
        return None  # the stage will tell of it, if it needs it
