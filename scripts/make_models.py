"""Generates assets/models: a tumbler, a drink that reaches a little into its wall, an ice cube, a studio sweep,
and a knob, a soft box and a vase to build things from."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def arc(x: float, y: float, radius: float, degrees: tuple[float, float]) -> list[tuple[float, float]]:
    return [(x + radius * np.cos(a), y + radius * np.sin(a)) for a in np.radians(np.linspace(*degrees, 5))]


def lathed(profile: list[tuple[float, float]], segments: int = 64) -> Array:
    """Rows of points, from a profile of radii and heights that runs up the outside."""
    radius, height = np.array(profile).T[..., None]
    turn = np.linspace(0, 2 * np.pi, segments + 1)
    return np.stack(np.broadcast_arrays(radius * np.sin(turn), height, radius * np.cos(turn)), axis=-1)


def ice_cube() -> Array:
    """A ball, pressed into a cube whose faces are a little uneven."""
    ball = lathed([(np.sin(a), -np.cos(a)) for a in np.linspace(0, np.pi, 25)], 48)
    cube = ball / np.linalg.norm(ball, ord=8, axis=-1, keepdims=True)
    return np.asarray(0.0115 * cube * (1 + 0.02 * np.sin(3.1 * cube @ [1, 0.6, -0.8] + 1))[..., None])


def soft_box() -> Array:
    """From -1 to 1, with continuous corners. Its rows and columns crowd there."""
    def signed_root(value: Array) -> Array:
        return np.asarray(np.sign(value) * np.abs(value.round(9)) ** 0.2)

    def eased(quarters: int) -> Array:
        steps = np.linspace(0, quarters, 16 * quarters + 1)
        part = steps % 1
        return np.asarray((np.floor(steps) + part**1.6 / (part**1.6 + (1 - part) ** 1.6)) * np.pi / 2)

    rise, turn = eased(2)[:, None], eased(4)
    ring = signed_root(np.sin(rise))
    axes = ring * signed_root(np.sin(turn)), -signed_root(np.cos(rise)), ring * signed_root(np.cos(turn))
    return np.stack(np.broadcast_arrays(*axes), axis=-1)


def vase() -> Array:
    heights = np.linspace(0, 1, 33)
    radii = 0.07 + 0.27 * np.exp(-(((heights - 0.33) / 0.3) ** 2))
    return lathed([(0, 0), *zip(radii, heights), (0.06, 1), (0.06, 0.8), (0, 0.8)], 48)


def sweep() -> Array:
    """A floor that curves up into a wall, behind the origin."""
    bend = [(-1 - np.sin(a), 1 - np.cos(a)) for a in np.linspace(0, np.pi / 2, 25)]
    profile = [(8, 0), (-0.99, 0), *bend, (-2, 1.01), (-2, 6)]
    return np.array([[(x, y, z) for x in (-10, 10)] for z, y in profile])


def obj_text(rows: Array) -> str:
    points, indices = np.unique(rows.reshape(-1, 3).round(6) + 0.0, axis=0, return_inverse=True)
    grid = indices.reshape(rows.shape[:2]) + 1
    quads = np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]], axis=-1).reshape(-1, 4)
    lines = [f"v {x:g} {y:g} {z:g}" for x, y, z in points] + ["s 1"]
    return "\n".join(lines + ["f " + " ".join(map(str, dict.fromkeys(quad))) for quad in quads]) + "\n"


def main() -> None:
    tumbler = [(0, 0), (0.0285, 0), *arc(0.029, 0.004, 0.004, (-90, -4)), (0.03304, 0.0045), (0.03895, 0.0873),
               *arc(0.0375, 0.088, 0.0015, (-4, 176)), (0.03595, 0.0873), (0.03085, 0.0188),
               *arc(0.0258, 0.018, 0.005, (-4, -90)), (0.025, 0.013), (0, 0.013)]
    drink = [(0, 0.0115), (0.031, 0.0115), (0.0352, 0.0612), (0.034, 0.0612), (0.0332, 0.0603), (0.0315, 0.06),
             (0.031, 0.06), (0, 0.06)]
    folder = Path(__file__).resolve().parent.parent / "assets/models"
    folder.mkdir(exist_ok=True)
    models = {"tumbler": lathed(tumbler), "tumbler-drink": lathed(drink), "ice-cube": ice_cube(), "sweep": sweep()}
    knob = [(0, 0), (1, 0), (1, 0.01), (1, 0.93), *arc(0.94, 0.94, 0.06, (0, 90)), (0.93, 1), (0, 1)]
    models |= {"knob": lathed(knob), "soft-box": soft_box(), "vase": vase()}
    for name, rows in models.items():
        (folder / f"{name}.obj").write_text(obj_text(rows))


if __name__ == "__main__":
    main()
