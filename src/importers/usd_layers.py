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
        root = Sdf.Layer.FindOrOpen(str(job.path))
    except Tf.ErrorException as error:
        raise Refusal(f"it is damaged or cut short ({error.args[0].commentary})") from error
    if not root:
        raise Refusal("it is damaged or cut short")
    opened = {root.identifier: root}
    # Each layer, with the expression variables that hold in it.
    visits = [(root, dict(root.expressionVariables))]
    seen = set()
    for layer, variables in visits:
        for name in sorted(names_in(layer)):
            path = Sdf.Layer.SplitIdentifier(evaluated(name, variables))[0]
            if not path.lower().rstrip("]").endswith((*LAYER_SUFFIXES, ".mtlx")):
                continue
            wanted = Sdf.ComputeAssetPathRelativeToLayer(layer, path)
            resolved = str(Ar.GetResolver().Resolve(wanted))
            depend_on_layer(job, resolved or wanted)
            if resolved and resolved not in opened:
                opened[resolved] = open_layer(resolved)
            if not (inner := opened.get(resolved)):
                continue
            if inner.anonymous:
                layer.UpdateCompositionAssetDependency(name, inner.identifier)
                continue
            inherited = variables if name in layer.subLayerPaths else dict(inner.expressionVariables) | variables
            if (visit := (resolved, repr(sorted(inherited.items())))) not in seen:
                seen.add(visit)
                visits.append((inner, inherited))
    return [layer for layer in opened.values() if layer]


def depend_on_layer(job: Job, path: str) -> None:
    job.depend_on(job.path.parent / Ar.SplitPackageRelativePathOuter(path)[0])


def names_in(layer: Any) -> set[str]:
    names = set(layer.GetCompositionAssetDependencies())
    if not layer.identifier.endswith((".usdz", "]")):  # value clips are layers too
        names.update(*UsdUtils.ExtractExternalReferences(layer.identifier))
    return names


def evaluated(name: str, variables: dict[str, Any]) -> str:
    if not Sdf.VariableExpression.IsExpression(name):
        return name
    return str(Sdf.VariableExpression(name).Evaluate(variables).value or "")


def open_layer(resolved: str) -> Any:
    if Path(resolved.rstrip("]")).suffix.lower() == ".mtlx":
        return layer_of_mtlx(resolved)
    try:
        return Sdf.Layer.FindOrOpen(resolved)
    except Tf.ErrorException:
        return None  # the stage will tell of it, if it needs it
