"""Checks of what callers pass, with errors that name the argument."""

import json
import os
import warnings
from typing import Any, Optional, Union

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._core import Convention, Error

FilePath = Union[str, "os.PathLike[str]"]


def text(name: str, value: object) -> str:
    plain = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(plain, str) or any(letter == "\0" or "\ud800" <= letter <= "\udfff" for letter in plain):
        raise Error(f"{name}: found {value!r}, expected text")
    return plain


def whole_number(name: str, value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, (int, np.integer)) or not 0 <= int(value) < 2**31:
        raise Error(f"{name}: found {value!r}, expected a whole number from 0")
    return int(value)


def as_json(name: str, value: object) -> str:
    def plain(each: Any) -> Any:
        return each.tolist() if isinstance(each, (np.ndarray, np.generic)) else os.fspath(each)

    try:
        return json.dumps(value, default=plain, allow_nan=False)
    except (TypeError, ValueError):
        raise Error(
            f"{name}: found {value!r:.80}, expected finite numbers or text, or lists or dicts of them"
        ) from None


def numbers(name: str, value: ArrayLike, kinds: str = "iuf") -> NDArray[Any]:
    try:
        array = np.asarray(value)
    except (TypeError, ValueError) as error:
        raise Error(f"{name}: {error}") from None
    if array.dtype.kind not in kinds and array.size > 0:
        raise Error(f"{name}: found {array.dtype}, expected {'numbers' if 'f' in kinds else 'integers'}")
    return array


def rows(name: str, value: Optional[ArrayLike], width: int, kinds: str = "iuf") -> NDArray[Any]:
    array = np.zeros((0, width), int) if value is None else numbers(name, value, kinds)
    if array.ndim != 2 or array.shape[1] != width:
        raise Error(f"{name}: found the shape {array.shape}, expected (n, {width})")
    return array


def matrix_rows(name: str, value: ArrayLike) -> list[float]:
    array = numbers(name, value)
    if array.shape != (4, 4):
        raise Error(f"{name}: found the shape {array.shape}, expected (4, 4)")
    return [float(each) for each in array.flat]


def convention_named(name: str) -> Convention:
    if text("convention", name).lower() not in Convention.__members__:
        raise Error(f"convention: found {name!r}, expected 'opencv' or 'opengl'")
    return Convention[name.lower()]


def linear_colors(name: str, value: Optional[ArrayLike]) -> NDArray[Any]:
    """uint8 is sRGB, as in a PLY. All else is linear, from 0 to 1."""
    colors = rows(name, value, 3)
    if colors.dtype == np.uint8:
        return np.where(colors <= 10, colors / 255 / 12.92, ((colors / 255 + 0.055) / 1.055) ** 2.4)
    if colors.dtype.kind != "f" and (colors > 1).any():
        raise Error(f"{name}: found {colors.dtype} up to {colors.max()}, expected uint8, or linear numbers from 0 to 1")
    if (colors > 1.01).any():
        warnings.warn(f"{name}: numbers up to {colors.max():g} are taken as 1; give 0 to 255 as uint8", stacklevel=3)
    return colors


def rgba(name: str, value: ArrayLike) -> NDArray[Any]:
    image = numbers(name, value)
    if image.dtype.kind != "f" and image.dtype != np.uint8:
        raise Error(f"{name}: found {image.dtype}, expected uint8 or floats")
    channels = image.shape[2] if image.ndim == 3 else 1
    if image.ndim not in (2, 3) or channels not in (1, 3, 4) or image.size == 0:
        raise Error(f"{name}: found the shape {image.shape}, expected (height, width), perhaps with 1, 3 or 4 channels")
    is_bytes = image.dtype == np.uint8
    whole = np.full((*image.shape[:2], 4), 255 if is_bytes else 1, np.uint8 if is_bytes else np.float32)
    whole[..., : max(channels, 3)] = np.atleast_3d(image)
    return whole
