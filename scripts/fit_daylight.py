#!/usr/bin/env python3
"""Prints the tables of src/scene/daylight.cpp, which are fitted to the model of Hosek and Wilkie (2012, 2013).

It needs Mitsuba 3, whose `sunsky` evaluates that model, and NumPy.
"""

from typing import Any

import drjit as dr
import mitsuba as mi
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
LUX = 683 * 106.75  # for an irradiance of 1: Mitsuba divides by the integral of the CIE's luminosity function
LUMINANCE = np.array([0.2126, 0.7152, 0.0722])


def illuminance(elevation: float, turbidity: float, is_of_sun: bool) -> Array:
    """Of the sun on a surface that faces it, or of the rest of the sky on level ground."""
    sun = np.array([np.cos(elevation), 0, np.sin(elevation)])
    keys = {"sun_direction": sun.tolist(), "turbidity": turbidity, "sky_scale" if is_of_sun else "sun_scale": 0.0}
    u, turn = (each.ravel() for each in np.meshgrid(*[(np.arange(200) + 0.5) / 200] * 2))
    reach = np.radians(0.3) if is_of_sun else 1
    x, y = reach * np.sqrt(u) * [np.cos(2 * np.pi * turn), np.sin(2 * np.pi * turn)]
    axes = np.array([[sun[2], 0, -sun[0]], [0, 1, 0], sun]).T if is_of_sun else np.eye(3)
    rays = dr.zeros(mi.SurfaceInteraction3f, len(u))
    rays.wi = mi.Vector3f(-(axes @ [x, y, np.sqrt(1 - x * x - y * y)]).astype("f4"))
    return np.asarray(LUX * np.pi * reach**2 * np.array(mi.load_dict({"type": "sunsky", **keys}).eval(rays)).mean(1))


def air_mass(elevation: float) -> float:
    return float(1 / (np.sin(elevation) + 0.50572 * (np.degrees(elevation) + 6.07995) ** -1.6364))


def fit(terms: list[list[float]], values: Array) -> None:
    weights = np.linalg.lstsq(np.array(terms), np.log(values), rcond=None)[0]
    print(np.round(weights, 5).tolist(), f"worst: {np.abs(np.array(terms) @ weights - np.log(values)).max():.1%}")


def main() -> None:
    mi.set_variant("llvm_ad_rgb")
    cases = [(np.radians(e), float(t)) for e in (2, 5, 8, 12, 17, 24, 32, 42, 55, 70, 89) for t in range(2, 11)]
    suns = np.array([illuminance(*case, True) for case in cases])
    is_high = np.array([elevation > 0.1 for elevation, _ in cases])
    masses = [(air_mass(elevation), turbidity) for elevation, turbidity in cases]
    for channel in range(3):
        terms = [[1, m, m * m, m * t, m * t * t, m * t**3] for (m, t), high in zip(masses, is_high) if high]
        fit(terms, suns[is_high, channel])
    skies = np.array([illuminance(*case, False) for case in cases]) @ LUMINANCE
    fit([[e ** (i / 2) * (t / 10) ** j for i in range(4) for j in range(3)] for e, t in cases], skies)


if __name__ == "__main__":
    main()
