#!/usr/bin/python3
"""Generates the built-in skies under assets/skybox/. Needs numpy."""

import itertools
from pathlib import Path
from typing import Any, Iterator

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

FOLDER = Path(__file__).resolve().parent.parent / "assets" / "skybox"

# The Earth's atmosphere in kilometres, with the coefficients of Hillaire 2020.
GROUND, TOP = 6360.0, 6460.0
RAYLEIGH = np.array([5.802, 13.558, 33.1]) * 1e-3
MIE_SCATTERING, MIE_EXTINCTION, MIE_ASYMMETRY = 3.996e-3, 4.44e-3, 0.8
OZONE = np.array([0.650, 1.881, 0.085]) * 1e-3
HAZE = 4.0  # aerosols, relative to that very clear standard
GROUND_ALBEDO = np.array([0.24, 0.22, 0.19])


def direction(azimuth: float, elevation: float) -> Array:
    """In degrees; azimuth 0 is +Z, and 90 is +X."""
    a, e = np.radians([azimuth, elevation])
    return np.array([np.sin(a) * np.cos(e), np.sin(e), np.cos(a) * np.cos(e)])


def smoothstep(low: float, high: float, x: Array) -> Array:
    t: Array = np.clip((x - low) / (high - low), 0, 1)
    return t * t * (3 - 2 * t)


def equirectangular(height: int) -> Array:
    angles = (np.arange(2 * height) + 0.5) / height * np.pi
    polar, azimuth = np.meshgrid(angles[:height], angles - np.pi, indexing="ij")
    return np.stack([np.sin(polar) * np.cos(azimuth), np.cos(polar), np.sin(polar) * np.sin(azimuth)], axis=-1)


def cube_faces(side: int) -> dict[str, Array]:
    down, right = np.meshgrid(*[(np.arange(side) + 0.5) / side * 2 - 1] * 2, indexing="ij")
    one = np.ones_like(down)
    faces = {
        "px": (one, -down, right),
        "nx": (-one, -down, -right),
        "py": (right, one, -down),
        "ny": (right, -one, down),
        "pz": (right, -down, -one),
        "nz": (-right, -down, one),
    }
    return {name: np.stack(axes, axis=-1) / np.sqrt(1 + down**2 + right**2)[..., None] for name, axes in faces.items()}


def march(radius: Array, cosine: Array, steps: int) -> Iterator[tuple[Array, Array, Array]]:
    """The distance, length and radius of each step from a point to the top of the atmosphere."""
    end = np.sqrt(TOP**2 - radius**2 * (1 - cosine**2)) - radius * cosine
    for step in range(steps):
        distance = end * ((step + 0.5) / steps) ** 2
        length = end * (2 * step + 1) / steps**2
        yield distance, length, np.sqrt(radius**2 + distance * (distance + 2 * radius * cosine))


def air(radius: Array) -> tuple[Array, Array, Array]:
    """Rayleigh scattering, Mie scattering and extinction."""
    height = np.maximum(radius - GROUND, 0)[..., None]
    rayleigh, aerosols = RAYLEIGH * np.exp(-height / 8), HAZE * np.exp(-height / 1.2)
    ozone = OZONE * np.maximum(0, 1 - np.abs(height - 25) / 15)
    return rayleigh, MIE_SCATTERING * aerosols, rayleigh + MIE_EXTINCTION * aerosols + ozone


def transmittance(radius: Array, cosine: Array) -> Array:
    return np.asarray(np.exp(-sum(air(r)[2] * length[..., None] for _, length, r in march(radius, cosine, 12))))


def scattered_light(views: Array, sun: Array, ambient: Array) -> Array:
    """Single scattering of a sun of irradiance 1 (Nishita et al. 1993); `ambient` stands for the higher orders."""
    cosine = views @ sun
    g = MIE_ASYMMETRY
    rayleigh_phase = (3 / (16 * np.pi) * (1 + cosine**2))[..., None]
    mie_phase = ((1 - g * g) / (4 * np.pi * (1 + g * g - 2 * g * cosine) ** 1.5))[..., None]
    radiance, seen = np.zeros(views.shape), np.ones(views.shape)
    for distance, length, radius in march(np.full(cosine.shape, GROUND), np.abs(views[..., 1]), 24):
        rayleigh, mie, extinction = air(radius)
        sunlight = transmittance(radius, (GROUND * sun[1] + distance * cosine) / radius)
        source = sunlight * (rayleigh * rayleigh_phase + mie * mie_phase) + (rayleigh + mie) * ambient
        through = np.exp(-extinction * length[..., None])
        radiance += seen * source * (1 - through) / extinction
        seen *= through
    return radiance


def atmosphere(views: Array, sun: Array, sun_radius: float, pixel_angle: float) -> Array:
    """Sky, sun and ground, scaled so that level ground receives an irradiance of pi."""
    probe = equirectangular(32)[:16]
    solid_angle = (np.hypot(probe[..., 0], probe[..., 2]) * (np.pi / 32) ** 2)[..., None]
    sunlight = transmittance(np.array(GROUND), sun[1])
    ambient, irradiance = np.zeros(3), np.zeros(3)
    for _ in range(4):
        sky = scattered_light(probe, sun, ambient) * solid_angle
        irradiance = sunlight * sun[1] + (sky * probe[..., 1:2]).sum(axis=(0, 1))
        ambient = sky.sum(axis=(0, 1)) / (4 * np.pi) + GROUND_ALBEDO * irradiance / (2 * np.pi)

    off_centre = np.arccos(np.clip(views @ sun, -1, 1))
    disc = smoothstep(sun_radius + pixel_angle, sun_radius - pixel_angle, off_centre)[..., None]
    above = scattered_light(views, sun, ambient) + disc * sunlight / (np.pi * sun_radius**2)
    ground = smoothstep(0, -0.06, views[..., 1:2])
    radiance = above * (1 - ground) + ground * GROUND_ALBEDO * irradiance / np.pi
    return np.asarray(radiance * np.pi / irradiance.mean())


def with_soft_boxes(radiance: Array, views: Array, boxes: list[Any]) -> Array:
    """Each box has its direction, the slopes of half its width and height, and its radiance."""
    for axis, half_width, half_height, color in boxes:
        right = np.cross([0, 1, 0], axis) / np.hypot(axis[0], axis[2])
        depth = np.maximum(views @ axis, 1e-6)
        x, y = np.abs(views @ right) / depth / half_width, np.abs(views @ np.cross(axis, right)) / depth / half_height
        inside = smoothstep(1, 0.9, x) * smoothstep(1, 0.9, y) * np.maximum(1 - 0.2 * (x * x + y * y), 0)
        radiance = radiance + inside[..., None] * color
    return np.asarray(radiance)


def showroom(views: Array) -> Array:
    """A bright, neutral room, in which a colour that faces +Z and up shows at its own value and no mirror is black."""
    height = views[..., 1:2]
    walls = 0.42 - 0.2 * smoothstep(0.25, 0.9, np.sin(2 * np.arctan2(views[..., :1], views[..., 2:]) + 2.6))
    radiance = (0.5 + smoothstep(-0.06, 0.02, height) * (walls * (0.55 + 0.6 * np.abs(height)) - 0.5)) * np.ones(3)
    boxes = [
        (direction(-22, 48), 0.42, 0.36, 5.2),
        (direction(88, 16), 0.2, 0.5, 2.2),
        (direction(-100, 14), 0.1, 0.55, 3.0),
        (direction(-165, 50), 0.5, 0.18, 2.0),
    ]
    return with_soft_boxes(radiance, views, boxes)


def studio(views: Array) -> Array:
    """A grey cove with three soft boxes and an overhead panel."""
    radiance = (0.10 + 0.16 * smoothstep(-0.5, 0.7, views[..., 1:2])) * np.ones(3)
    boxes = [
        (direction(-42, 32), 0.36, 0.30, (13.0, 12.4, 11.4)),
        (direction(62, 14), 0.26, 0.42, (2.6, 2.8, 3.1)),
        (direction(140, 30), 0.10, 0.45, (11.0, 11.5, 12.5)),
        (direction(0, 82), 0.5, 0.25, (2.5, 2.5, 2.5)),
    ]
    return with_soft_boxes(radiance, views, boxes)


def run_lengths(values: bytes) -> bytes:
    packed, literals = bytearray(), bytearray()

    def flush() -> None:
        for start in range(0, len(literals), 128):
            chunk = literals[start:start + 128]
            packed.extend(bytes([len(chunk)]) + chunk)
        literals.clear()

    for value, group in itertools.groupby(values):
        count = len(list(group))
        while count > 2:
            flush()
            packed.extend([128 + min(count, 127), value])
            count -= min(count, 127)
        literals.extend([value] * count)
    flush()
    return bytes(packed)


def write_hdr(path: Path, image: Array) -> None:
    height, width, _ = image.shape
    exponent = np.frexp(image.max(axis=2, keepdims=True) * 256 / 255)[1]
    rgbe = np.concatenate([np.round(np.ldexp(image, 8 - exponent)), exponent + 128], axis=2).astype(np.uint8)
    rows = (b"\2\2" + width.to_bytes(2, "big") + b"".join(run_lengths(c.tobytes()) for c in row.T) for row in rgbe)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {height} +X {width}\n".encode() + b"".join(rows))


def main() -> None:
    # The suns are wider than the real one, which would be hardly more than a pixel.
    write_hdr(FOLDER / "daylight.hdr", atmosphere(equirectangular(512), direction(-35, 38), 0.02, np.pi / 512))
    write_hdr(FOLDER / "showroom.hdr", showroom(equirectangular(512)))
    write_hdr(FOLDER / "studio.hdr", studio(equirectangular(512)))
    for name, views in cube_faces(256).items():
        write_hdr(FOLDER / "sunset" / f"{name}.hdr", 0.5 * atmosphere(views, direction(-118, 5), 0.03, 2 / 256))


if __name__ == "__main__":
    main()
