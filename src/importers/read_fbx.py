"""FBX, through ufbx."""

import ctypes
from typing import Any, Optional

import numpy as np
import ufbx
from fbx_materials import FbxMaterials
from glb import Glb
from job import Job
from surface import Array, Surface, linear_from_srgb


def keep_alive(elements: Any) -> None:
    """ufbx 0.0.5 hands out an element's wrapper again without counting the reference, and so frees it too soon."""
    for element in elements:
        ctypes.c_ssize_t.from_address(id(element)).value += 1 << 30


def matrix_of(columns: Any) -> Array:
    return np.vstack([np.array(columns).T, [0, 0, 0, 1]])


def by_corner(attribute: Any) -> Optional[Array]:
    return np.array(attribute.values)[np.array(attribute.indices)] if attribute.exists else None


def channels_of(mesh: Any) -> list[Any]:
    return [channel for blend in mesh.blend_deformers for channel in blend.channels if channel.target_shape]


def offsets_of(shape: Any, count: int) -> Array:
    offsets = np.zeros((count, 3))
    if shape.num_offsets:
        vertices = np.array(shape.offset_vertices)
        offsets[vertices[vertices < count]] = np.array(shape.position_offsets)[vertices < count]
    return offsets


def add_influences(surface: Surface, skin: Any) -> None:
    """Joint 0 is the mesh's own node, which takes the vertices that no bone does."""
    width = max(skin.max_weights_per_vertex, 1)
    joints, weights = surface.joints, surface.weights = np.zeros((2, len(surface.points), width))
    taken = np.zeros(len(surface.points), int)
    for joint, cluster in enumerate(skin.clusters, 1):
        if cluster.num_weights:
            vertices, first = np.unique(np.array(cluster.vertices), return_index=True)
            vertices, first = vertices[vertices < len(taken)], first[vertices < len(taken)]
            places = vertices, np.minimum(taken[vertices], width - 1)
            joints[places], weights[places] = joint, np.array(cluster.weights)[first]
            taken[vertices] += 1


def add_colors(surface: Surface, colors: Array, mapped_places: list[int]) -> None:
    """Beside a colour map, vertex colours are mostly masks for a game's shaders, and all black they are unused."""
    places = np.zeros(len(surface.counts), int) if surface.materials is None else surface.materials
    is_mapped = np.repeat(np.isin(places, mapped_places), surface.counts)
    if colors[~is_mapped, :3].any():
        surface.colors = np.where(is_mapped[:, None], 1, colors)


def surface_of(mesh: Any, mapped_places: list[int], is_from_blender: bool) -> Surface:
    surface = Surface(
        np.array(mesh.vertices),
        np.array(mesh.faces)[:, 1].astype(int),
        np.array(mesh.vertex_indices),
        normals=by_corner(mesh.vertex_normal),
        uvs=[uvs for each in mesh.uv_sets if (uvs := by_corner(each.vertex_uv)) is not None],
        morphs=[offsets_of(channel.target_shape, mesh.num_vertices) for channel in channels_of(mesh)],
    )
    if len(mesh.face_material):
        surface.materials = np.array(mesh.face_material)
    if (colors := by_corner(mesh.vertex_color)) is not None:
        if is_from_blender:  # its exporter encodes them, unless it is told not to
            colors[:, :3] = linear_from_srgb(colors[:, :3])
        add_colors(surface, colors[:, :3] if len(mesh.materials) else colors, mapped_places)
    if len(mesh.skin_deformers):
        add_influences(surface, mesh.skin_deformers[0])
    return surface


class FbxReader:
    def __init__(self, job: Job) -> None:
        axis = ufbx.CoordinateAxis
        axes = ufbx.CoordinateAxes(axis.POSITIVE_X, axis.POSITIVE_Y, axis.POSITIVE_Z)
        self.scene = ufbx.load_file(
            str(job.path),
            file_format=ufbx.FileFormat.FBX,
            target_axes=axes,
            target_camera_axes=axes,
            target_unit_meters=1.0,
            space_conversion=ufbx.SpaceConversion.ADJUST_TRANSFORMS,
            geometry_transform_handling=ufbx.GeometryTransformHandling.MODIFY_GEOMETRY,
            inherit_mode_handling=ufbx.InheritModeHandling.COMPENSATE,
            pivot_handling=ufbx.PivotHandling.ADJUST_TO_ROTATION_PIVOT,
            geometry_transform_helper_name="geometry",
            scale_helper_name="scale",
            use_blender_pbr_material=True,
            clean_skin_weights=True,
        )
        keep_alive(self.scene.elements)
        self.job = job
        self.glb = Glb(job, matrix_of(self.scene.root_node.node_to_parent))
        self.materials = FbxMaterials(self.glb, "blender" in self.scene.metadata.creator.lower())
        self.nodes: dict[int, int] = {}
        self.meshes: dict[tuple[Optional[int], ...], int] = {}

    def read(self) -> Glb:
        nodes = [node for node in self.scene.nodes if not node.is_root]  # parents come first
        for node in nodes:
            parent = self.nodes.get(node.parent.typed_id) if node.parent else None
            self.nodes[node.typed_id] = self.glb.node(node.name, parent, matrix_of(node.node_to_parent))
        for done, node in enumerate(nodes):
            self.job.report(done, len(nodes))
            if node.mesh and node.mesh.num_triangles and self.is_shown(node):
                self.add_mesh(node, node.mesh)
            if camera := node.camera:
                is_perspective = camera.projection_mode == ufbx.ProjectionMode.PERSPECTIVE
                extent = np.array(camera.orthographic_size) * self.scene.settings.unit_meters
                half_size = camera.field_of_view_tan if is_perspective else extent / 2
                self.glb.camera(self.nodes[node.typed_id], is_perspective, half_size)
        for stack in self.scene.anim_stacks:
            self.add_animation(stack)
        for name, found in (
            ("lights", self.scene.lights),
            ("NURBS surfaces", self.scene.nurbs_surfaces),
            ("curves", [*self.scene.nurbs_curves, *self.scene.line_curves]),
            ("geometry caches", self.scene.cache_deformers),
        ):
            if len(found):
                self.job.warn(f"its {name} are left out")
        return self.glb

    @staticmethod
    def is_shown(node: Any) -> bool:
        """Of several levels of detail, the first is."""
        while node.parent and node.visible:
            if (
                node.parent.attrib_type == ufbx.ElementType.LOD_GROUP
                and node.parent.children[0].typed_id != node.typed_id
            ):
                return False
            node = node.parent
        return bool(node.visible)

    def add_mesh(self, node: Any, mesh: Any) -> None:
        uv_sets = [each.name for each in mesh.uv_sets]
        materials = [self.materials.of(material, uv_sets) for material in node.materials]
        if (key := (mesh.typed_id, *materials)) not in self.meshes:
            mapped = [place for place, each in enumerate(materials) if each in self.materials.with_color_map]
            self.meshes[key] = self.glb.mesh(surface_of(mesh, mapped, self.materials.is_from_blender), materials)
        own = self.nodes[node.typed_id]
        self.glb.attach(own, mesh=self.meshes[key], weights=[channel.weight for channel in channels_of(mesh)])
        if len(mesh.skin_deformers):
            clusters = list(mesh.skin_deformers[0].clusters)
            joints = [self.nodes.get(each.bone_node.typed_id, own) if each.bone_node else own for each in clusters]
            inverses = [matrix_of(each.geometry_to_bone) for each in clusters]
            self.glb.skin(own, [own, *joints], np.array([np.eye(4), *inverses]))

    def add_animation(self, stack: Any) -> None:
        clip = self.glb.animation(stack.name)
        baked = ufbx.bake_anim(self.scene, stack.anim, trim_start_time=True, key_reduction_enabled=True)
        for node in baked.nodes:
            for path, keys in (
                ("translation", node.translation_keys),
                ("rotation", node.rotation_keys),
                ("scale", node.scale_keys),
            ):
                if node.typed_id in self.nodes and len(keys):
                    self.glb.track(
                        clip,
                        self.nodes[node.typed_id],
                        path,
                        np.array([key.time for key in keys]),
                        np.array([key.value for key in keys]),
                    )
        animated = {element.element_id for element in baked.elements}
        duration = max(baked.playback_duration or baked.key_time_max, 0)
        seconds = np.linspace(0, duration, min(int(30 * duration), 100_000) + 1)
        for mesh in self.scene.meshes:
            channels = channels_of(mesh)
            if any(channel.element_id in animated for channel in channels):
                weights = [
                    [channel.evaluate_blend_weight(stack.anim, stack.time_begin + time) for channel in channels]
                    for time in seconds
                ]
                for node in mesh.instances:
                    self.glb.track(clip, self.nodes[node.typed_id], "weights", seconds, np.array(weights))


def read(job: Job) -> Glb:
    return FbxReader(job).read()
