"""The surface shaders that USD files have, in the terms of `pbr`."""

from typing import Any, Callable

import numpy as np
from glb import Json
from surface import Array
from usd_nodes import Feed, Nodes, four, is_srgb, kind_of, placement

Translation = tuple[dict[str, Feed], Json]  # the keys that an image may feed, and the others


class Inputs:
    def __init__(self, nodes: Nodes, shader: Any) -> None:
        self.nodes = nodes
        self.shader = shader

    def __call__(self, name: str, fallback: Any, weight: str = "", usual_weight: float = 1) -> Feed:
        feed = self.nodes.feed(self.shader, name, fallback)
        return self.nodes.product(feed, self.nodes.feed(self.shader, weight, usual_weight)) if weight else feed

    def constant(self, name: str, fallback: Any) -> Any:
        if (feeder := self.nodes.feeder(self.shader, name)) and kind_of(feeder) != "constant":
            self.nodes.glb.job.warn(f"the nodes that give its materials' {name} are left out")
        return self.nodes.value(self.shader, name, fallback)

    def uniform(self, name: str, fallback: Any) -> Array:
        """Of an input for which `pbr` has no map."""
        if not (feed := self(name, fallback)).varies():
            return feed.bias
        self.nodes.glb.job.warn(f"the image or primvar of its materials' {name} is left out")
        return four(fallback)

    def warn_of(self, *names: str) -> None:
        for name in names:
            if self(name, 0).varies() or self(name, 0).bias[:3].any():
                self.nodes.glb.job.warn(f"its materials' {name} is left out")


def coverage(alpha: Feed, threshold: float = 0) -> Json:
    is_cut = alpha.varies() or alpha.bias[0] < 1
    return {"alpha_mode": "mask" if threshold > 0 else "blend" if is_cut else "opaque", "alpha_cutoff": threshold}


def preview_surface(given: Inputs) -> Translation:
    is_specular = given.constant("useSpecularWorkflow", 0) == 1
    feeds = {
        "base_color": given("diffuseColor", 0.18),
        "emission": given("emissiveColor", 0),
        "roughness": given("roughness", 0.5),
        "clearcoat": given("clearcoat", 0),
        "clearcoat_roughness": given("clearcoatRoughness", 0.01),
        "normal": given("normal", 0),
        **({"specular_color": given("specularColor", 0)} if is_specular else {"metallic": given("metallic", 0)}),
    }
    given.warn_of("displacement")
    keys = {"ior": given.constant("ior", 1.5), "specular_glossiness": is_specular}
    opacity, threshold = given("opacity", 1), given.constant("opacityThreshold", 0)
    # A clear surface keeps its reflection. Exporters that state no mode mean a cut-out by an image, though.
    mode = given.constant("opacityMode", "presence" if opacity.varies() else "transparent")
    is_metal = not is_specular and feeds["metallic"].bias[0] > 0.5
    if threshold > 0 or mode in ("presence", 1) or is_metal or opacity.primvar:
        return {**feeds, "alpha": opacity}, keys | coverage(opacity, threshold)
    transmission = opacity.times(-1, 1)
    is_clear = bool(transmission.varies() or transmission.bias[0] > 0)
    return {**feeds, "transmission": transmission}, {**keys, "straight_transmission": is_clear}


def interior(given: Inputs, feeds: dict[str, Feed], share: str, is_thin: bool) -> Json:
    """What standard surface and OpenPBR have alike: `pbr` tints transmitted light with its base colour."""
    weight, depth = feeds["transmission"].bias[0], given.constant("transmission_depth", 0)
    if weight >= 1 and depth <= 0 and not feeds["transmission"].varies():
        tint, feeds["base_color"] = four(1), given("transmission_color", 1)
    else:
        tint = given.uniform("transmission_color", 1)
        feeds["base_color"] = feeds["base_color"].times(1 - weight, weight * (1 if depth > 0 else tint))
    if feeds["transmission"].varies():
        given.nodes.glb.job.warn("where an image makes its materials clear, their base colour tints what is behind")
    feeds["base_color"] = feeds["base_color"].times(1 + feeds["clearcoat"].bias * (given.uniform("coat_color", 1) - 1))
    if (scattered := given.constant(share, 0)) > 0:
        color = given("subsurface_color", 0.8)
        feeds["base_color"] = color if scattered > 0.5 else feeds["base_color"]
    solid = {"attenuation_color": tint[:3], "attenuation_distance": depth} if depth > 0 else {}
    return {"thickness": float(not is_thin), "diffuse_transmission" if is_thin else "subsurface": scattered, **solid}


def standard_surface(given: Inputs) -> Translation:
    feeds = {
        "base_color": given("base_color", 0.8, "base"),
        "metallic": given("metalness", 0),
        "roughness": given("specular_roughness", 0.2),
        "specular": given("specular", 1),
        "specular_color": given("specular_color", 1),
        "transmission": given("transmission", 0),
        "sheen_color": given("sheen_color", 1, "sheen", 0),
        "sheen_roughness": given("sheen_roughness", 0.3),
        "clearcoat": given("coat", 0),
        "clearcoat_roughness": given("coat_roughness", 0.1),
        "emission": given("emission_color", 1, "emission", 0),
        "alpha": given("opacity", 1).channel(0),
        "normal": given("normal", 0),
        "clearcoat_normal": given("coat_normal", 0),
    }
    film = given.constant("thin_film_thickness", 0)
    return feeds, {
        "ior": given.constant("specular_IOR", 1.5),
        "anisotropy": given.constant("specular_anisotropy", 0),
        "anisotropy_rotation": 360 * given.constant("specular_rotation", 0),
        "subsurface_radius": given.uniform("subsurface_radius", 1)[:3] * given.constant("subsurface_scale", 1),
        **({"iridescence": 1, "iridescence_thickness": film} if film > 0 else {}),
        "iridescence_ior": given.constant("thin_film_IOR", 1.5),
        **interior(given, feeds, "subsurface", given.constant("thin_walled", False)),
        **coverage(feeds["alpha"]),
    }


def open_pbr(given: Inputs) -> Translation:
    feeds = {
        "base_color": given("base_color", 0.8, "base_weight"),
        "metallic": given("base_metalness", 0),
        "roughness": given("specular_roughness", 0.3),
        "specular": given("specular_weight", 1),
        "specular_color": given("specular_color", 1),
        "transmission": given("transmission_weight", 0),
        "sheen_color": given("fuzz_color", 1, "fuzz_weight", 0),
        "sheen_roughness": given("fuzz_roughness", 0.5),
        "clearcoat": given("coat_weight", 0),
        "clearcoat_roughness": given("coat_roughness", 0),
        "emission": given("emission_color", 1, "emission_luminance", 0),
        "alpha": given("geometry_opacity", 1),
        "normal": given("geometry_normal", 0),
        "clearcoat_normal": given("geometry_coat_normal", 0),
        "iridescence": given("thin_film_weight", 0),
    }
    abbe = given.constant("transmission_dispersion_abbe_number", 20) or 20
    radii = given.uniform("subsurface_radius_scale", (1, 0.5, 0.25))[:3] * given.constant("subsurface_radius", 1)
    return feeds, {
        "ior": given.constant("specular_ior", 1.5),
        "anisotropy": given.constant("specular_roughness_anisotropy", 0),
        "dispersion": given.constant("transmission_dispersion_scale", 0) * 20 / abbe,
        "subsurface_radius": radii,
        "iridescence_thickness": 1000 * given.constant("thin_film_thickness", 0.5),
        "iridescence_ior": given.constant("thin_film_ior", 1.4),
        **interior(given, feeds, "subsurface_weight", given.constant("geometry_thin_walled", False)),
        **coverage(feeds["alpha"]),
    }


def gltf_pbr(given: Inputs) -> Translation:
    same = {"base_color": 1, "metallic": 1, "roughness": 1, "normal": 0, "transmission": 0, "alpha": 1, "specular": 1}
    same |= dict.fromkeys(("sheen_color", "sheen_roughness", "clearcoat", "clearcoat_roughness", "iridescence"), 0)
    feeds = {name: given(name, fallback) for name, fallback in {**same, "specular_color": 1}.items()}
    return {**feeds, "emission": given("emissive", 0, "emissive_strength")}, {
        "ior": given.constant("ior", 1.5),
        "thickness": given.constant("thickness", 0),
        "alpha_mode": ("opaque", "mask", "blend")[given.constant("alpha_mode", 0) % 3],
        "alpha_cutoff": given.constant("alpha_cutoff", 0.5),
    }


def realitykit_pbr(given: Inputs) -> Translation:
    feeds = {
        "base_color": given("baseColor", 0.218),
        "emission": given("emissiveColor", 0),
        "metallic": given("metallic", 0),
        "roughness": given("roughness", 0.5),
        "specular_color": given("specular", 0.5).channel(0).times(2),
        "clearcoat": given("clearcoat", 0),
        "clearcoat_roughness": given("clearcoatRoughness", 0),
        "normal": given("normal", 0),
        "alpha": given("opacity", 1),
    }
    return feeds, coverage(feeds["alpha"], given.constant("opacityThreshold", 0))


def unlit(given: Inputs) -> Translation:
    feeds = {"base_color": given("emission_color", 1), "alpha": given("opacity", 1)}
    if given.shader.GetInput("color"):
        feeds["base_color"] = given("color", 1)
    return feeds, {"unlit": True, **coverage(feeds["alpha"])}


def omni_pbr(given: Inputs) -> Translation:
    """An MDL material, whose inputs name images themselves."""
    uvs = placement(
        *(given.constant(f"texture_{name}", v) for name, v in (("scale", 1), ("rotate", 0), ("translate", 0)))
    )

    def image(name: str, otherwise: Feed, channel: Any = None, influence: float = 1) -> Feed:
        if influence <= 0 or not (feed := given.nodes.image_input(given.shader, name)) or not feed.map:
            return otherwise
        feed.map.transform = uvs
        feed.map.is_srgb = is_srgb(given.shader.GetInput(name).GetAttr().GetColorSpace())
        return (feed if channel is None else feed.channel(channel)).times(influence, (1 - influence) * otherwise.bias)

    def scalar(name: str, usual: float, texture: str, packed_channel: int) -> Feed:
        is_packed = given.constant("enable_ORM_texture", False)
        source = ("ORM_texture", packed_channel) if is_packed else (texture, 0)
        return image(
            source[0], given(f"{name}_constant", usual), source[1], given.constant(f"{name}_texture_influence", 0)
        )

    glow = given.constant("enable_emission", False) * given.constant("emissive_intensity", 40)
    flips = [1 - 2 * given.constant("flip_tangent_u", False), 2 * given.constant("flip_tangent_v", True) - 1, 1, 1]
    alpha = given("opacity_constant", 1)
    if given.constant("enable_opacity_texture", False):
        alpha = image("opacity_texture", alpha, 3 if given.constant("opacity_mode", 1) == 0 else 1)
    alpha = alpha if given.constant("enable_opacity", False) else Feed(four(1))
    color = image("diffuse_texture", given("diffuse_color_constant", 0.2))
    if color.varies():
        color = color.times(given.constant("albedo_brightness", 1), given.constant("albedo_add", 0))
    given.warn_of("albedo_desaturation", "ao_to_diffuse")
    emission = image("emissive_color_texture", given("emissive_color", (1, 0.1, 0.1)))
    feeds = {
        "base_color": color.times(given("diffuse_tint", 1).bias),
        "roughness": scalar("reflection_roughness", 0.5, "reflectionroughness_texture", 1),
        "metallic": scalar("metallic", 0, "metallic_texture", 2),
        "specular_color": given("specular_level", 0.5).times(2),
        "emission": given.nodes.product(emission, image("emissive_mask_texture", Feed(four(1)))).times(glow),
        # Its usual setting is for maps whose green points down.
        "normal": image("normalmap_texture", Feed(four(0.5))).times(2, -1).times(np.array(flips) * [1, -1, 1, 1]),
        "alpha": alpha,
    }
    if given.constant("project_uvw", False):
        given.nodes.glb.job.warn("its projected textures follow the UVs")
    keys = coverage(alpha, given.constant("opacity_threshold", 0))
    return feeds, {"normal_scale": given.constant("bump_factor", 1), **keys}


def omni_glass(given: Inputs) -> Translation:
    feeds = {"base_color": given("glass_color", 1), "roughness": given("frosting_roughness", 0)}
    thickness = float(not given.constant("thin_walled", False))
    return feeds, {"transmission": 1, "ior": given.constant("glass_ior", 1.491), "thickness": thickness}


SHADERS: dict[str, Callable[[Inputs], Translation]] = {
    "UsdPreviewSurface": preview_surface,
    "standard_surface": standard_surface,
    "open_pbr_surface": open_pbr,
    "gltf_pbr": gltf_pbr,
    "realitykit_pbr": realitykit_pbr,
    "realitykit_unlit": unlit,
    "surface_unlit": unlit,
    "OmniPBR": omni_pbr,
    "OmniPBR_Opacity": omni_pbr,
    "OmniGlass": omni_glass,
}
