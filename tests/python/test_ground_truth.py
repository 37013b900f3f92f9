import copy
import json
import multiprocessing
import os
import pickle
import subprocess
import sys
from pathlib import Path

import cv2
import lucida
import mmh3
import numpy as np
import OpenEXR
import pytest
from pycocotools.coco import COCO

CORNERS = np.array([[-1.0, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]])
TRIANGLES = [[0, 1, 2], [0, 2, 3]]
UVS = (CORNERS[:, :2] + 1) / 2
INTRINSICS = np.array([[70, 0, 29.2], [0, 66, 25.7], [0, 0, 1]])
DISTORTION = np.array([-0.2, 0.08, 0.004, -0.003, 0.01])
PIXELS = np.dstack(np.meshgrid(np.arange(64), np.arange(48)))


def pose(turn, move):
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = cv2.Rodrigues(np.array(turn, float))[0], move
    return matrix


def moved(matrix, points):
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def projected(scene, points):
    view = np.linalg.inv(scene.camera_matrix("opencv"))
    seen = moved(view, points.astype(float))
    return cv2.projectPoints(seen, np.zeros(3), np.zeros(3), scene.intrinsics(), DISTORTION)[0][:, 0]


@pytest.fixture
def scene():
    """A card and a ball before a wall, through a calibrated lens."""
    made = lucida.Scene()
    made["film"] = {"width": 64, "height": 48}
    made["sky.color"] = 1
    made["materials.paper"] = {"alpha_mode": "blend", "alpha": 0.6}
    made.set_intrinsics(INTRINSICS, DISTORTION)
    made.set_camera_matrix(pose([0.05, -0.1, 0.2], [0.3, 0.2, 6]), "opengl")
    made.add_object(shape="plane", point=[0, 0, -3], normal=[0, 0, 1])
    made.add_mesh(CORNERS, TRIANGLES, uvs=UVS, material="paper")
    made.add_object(shape="sphere", center=[1, 0, -1.5], radius=1)
    return made


@pytest.fixture(scope="module")
def shared_tracer():
    return lucida.PathTracer(lucida.Scene())


@pytest.fixture
def tracer(shared_tracer, scene):
    shared_tracer.scene = scene
    return shared_tracer


def test_opencv_projects_each_position_to_its_pixel(scene, tracer):
    labels = tracer.labels()
    assert np.allclose(scene.intrinsics(), INTRINSICS, atol=1e-4)
    assert np.abs(projected(scene, labels.position.reshape(-1, 3)) - PIXELS.reshape(-1, 2)).max() < 0.01
    in_camera = moved(np.linalg.inv(scene.camera_matrix("opencv")), labels.position)
    assert np.allclose(in_camera[..., 2], labels.depth, atol=1e-3)
    assert np.array_equal(tracer.layer("depth"), labels.depth)
    card, ball = labels.instance == 2, labels.instance == 3
    assert card.sum() > 300 and ball.sum() > 50
    assert np.allclose(labels.uv[card], (labels.position[card][:, :2] + 1) / 2, atol=1e-4)
    assert np.allclose(labels.normal[ball], labels.position[ball] - [1, 0, -1.5], atol=1e-3)
    assert np.array_equal(labels.material == labels.materials.index("paper"), card)


def test_a_half_clear_surface_counts_whole_or_not_at_all(scene, tracer):
    masks = []
    for alpha in (1, 0.55, 0.45):
        scene["materials.paper.alpha"] = alpha
        masks.append(tracer.labels().instance == 2)
    assert np.array_equal(masks[0], masks[1]) and not masks[2].any()


def test_flow_follows_the_camera_objects_and_vertices(scene, tracer):
    later = copy.copy(scene)
    later.set_camera_matrix(pose([0, -0.05, 0.1], [0, 0.3, 5.8]), "opengl")
    later.set_matrix(2, ball := pose([0.2, 0.3, 0], [0.2, 0.4, 0]))
    later.update_mesh(1, CORNERS * [1.3, 0.8, 1] + [0, 0, 0.2])
    later.remove(0)
    labels, (vectors, occluded) = tracer.labels(), tracer.flow(later)
    for instance, motion in ((2, lambda p: p * [1.3, 0.8, 1] + [0, 0, 0.2]), (3, lambda p: moved(ball, p))):
        mask = labels.instance == instance
        assert np.abs(projected(later, motion(labels.position[mask])) - PIXELS[mask] - vectors[mask]).max() < 0.05
    assert np.isnan(vectors[labels.instance == 1]).all()
    assert not occluded[labels.instance == 2].any()
    assert 0.05 < occluded[labels.instance == 3].mean() < 0.95


@pytest.mark.parametrize("projection", ["perspective", "orthographic", "fisheye", "panorama"])
def test_nothing_flows_in_a_scene_at_rest(scene, tracer, projection):
    scene["camera"] = {"position": [1, 1, 6], "target": [0, 0, 0], "shift": [0.1, 0], "projection": projection}
    vectors, occluded = tracer.flow(scene)
    inner = np.s_[2:-2, 8:-8]
    assert np.abs(vectors[inner]).max() < 0.01 and occluded[inner].mean() < 0.01


def test_amodal_masks_and_ids_outlast_other_objects(scene, tracer):
    visible, whole = tracer.labels().masks(), tracer.amodal_masks()
    assert whole[1].all() and whole[3].sum() > visible[3].sum()
    scene.remove(1)
    assert scene.ids == [1, 3] and np.array_equal(tracer.labels().masks()[3], whole[3])
    scene.add_object(shape="sphere", center=[0, 0, 0], radius=1)
    assert scene.ids == [1, 3, 4]
    scene.remove(2)
    scene.add_object(shape="sphere", center=[0, 0, 0], radius=1)
    assert scene.ids == [1, 3, 5]
    with pytest.raises(lucida.Error, match="objects.1 has the id 3"):
        scene.add_object(**scene["objects.1"])
    assert lucida.box_of(np.pad(np.ones((2, 3), bool), ((1, 0), (4, 2)))) == (4, 1, 3, 2)


def test_an_id_of_ones_own_changes_no_other(scene):
    scene.add_object(shape="sphere", center=[0, 0, 0], radius=1, id=10)
    scene.add_object(shape="sphere", center=[0, 0, 0], radius=1)
    assert scene.ids == [1, 2, 3, 10, 11]


def test_what_lies_flat_on_another_has_an_amodal_mask_and_hides(scene, tracer):
    card = tracer.labels().instance == 2
    scene.add_mesh(CORNERS, TRIANGLES)
    whole = tracer.amodal_masks()
    assert np.array_equal(whole[2], card) and np.array_equal(whole[4], card)
    scene["objects.3.translate"] = [5, 0, 0.001]
    later = scene.copy()
    later["objects.3.translate"] = [0, 0, 0.001]
    assert tracer.flow(later).occluded[card].mean() > 0.99


def test_triangles_without_area_come_back_and_mislead_no_flow(scene, tracer):
    def with_fins(left, right):
        return np.vstack([CORNERS, [[-1 - left, 0, 0], [1 + right, 0, 0]]])

    card = tracer.labels().instance == 2
    scene.remove(1)
    index = scene.add_mesh(with_fins(1, 0), [[3, 4, 0], *TRIANGLES, [1, 5, 2]])
    later = pickle.loads(pickle.dumps(scene))
    later.update_mesh(index, with_fins(0, 1))
    assert np.allclose(later.bounds(index)[:, 0], [-1, 2])
    assert np.abs(tracer.flow(later).vectors[card]).max() < 0.01


def test_a_lens_that_folds_back_sees_nothing_beyond_the_fold(scene, tracer):
    scene.set_intrinsics([[50, 0, 31.5], [0, 50, 23.5], [0, 0, 1]], [-0.4, 0, 0, 0])
    seen, vectors = tracer.labels().instance > 0, tracer.flow(scene).vectors
    assert seen[10:-10, 10:-10].all() and not seen[0, 0]
    assert np.abs(vectors[seen]).max() < 0.11 and np.isnan(vectors[~seen]).all()
    later = scene.copy()
    later["objects.2.translate"] = [10, 0, 0]
    assert np.isnan(tracer.flow(later).vectors[tracer.labels().instance == 3]).all()


def test_a_turning_sky_flows_round_a_panorama(tracer):
    tracer.scene = scene = lucida.Scene()
    scene["film"] = {"width": 64, "height": 32}
    scene["camera"] = {"position": [0, 0, 0], "target": [0, 0, -1], "projection": "panorama"}
    scene["sky"] = {"file": "builtin:studio"}
    later = scene.copy()
    later["sky.rotation"] = 45
    vectors, occluded = tracer.flow(later)
    assert np.allclose(vectors, [-8, 0], atol=0.01) and not occluded.any()
    pictures = []
    for tracer.scene in (scene, later):
        tracer.render(spp=4)
        pictures.append(tracer.image().astype(int))
    assert np.abs(np.roll(pictures[0], -8, 1) - pictures[1]).mean() < np.abs(pictures[0] - pictures[1]).mean() / 4


def test_intrinsics_replace_a_shift_and_a_levelled_film(scene):
    scene["camera"] = {"position": [0, 0, 6], "target": [0, 1, 0], "shift": [0.1, 0.1], "level": True}
    matrix, pose_before = scene.intrinsics(), scene.camera_matrix("opencv")
    scene.set_intrinsics(matrix)
    assert np.allclose(scene.intrinsics(), matrix, atol=1e-3)
    assert np.allclose(scene.camera_matrix("opencv"), pose_before, atol=1e-5)


def test_a_float_texture_keeps_its_alpha_in_a_pickle_and_a_file(scene, tracer, tmp_path):
    whole = (tracer.labels().instance == 2).sum()
    pickled = pickle.dumps(scene.add_texture(np.array([[[1, 1, 1, 0], [2, 2, 2, 1.0]]])))
    scene["materials.paper"] = {"alpha_mode": "mask", "maps": {"color": pickle.loads(pickled)}}
    scene.save(tmp_path / "scene.json")
    tracer.scene = lucida.Scene.load(tmp_path / "scene.json")
    assert 0.4 < (tracer.labels().instance == 2).sum() / whole < 0.6


def test_rays_bounds_and_the_matrices_of_parts(scene, tracer, tmp_path):
    hits = tracer.cast([[0, 0, 5], [1.5, 0, 5], [0, 0, -9]], [0, 0, -2])
    assert hits.instance.tolist() == [2, 3, 0]
    assert np.allclose(hits.depth, [5, 6.5 - 0.75**0.5, np.inf], atol=1e-4)
    assert np.allclose(scene.bounds(), [[-1, -1, -2.5], [2, 1, 0]])

    (file := tmp_path / "two.obj").write_text("v 5 0 0\nv 6 0 0\nv 5 1 0\nv 4 0 0\no a\nf 1 2 3\no b\nf 1 3 4\n")
    index = scene.add_object(file=file, up_axis="z", rotate=[10, 20, 30], scale=2)
    scene.set_matrix(index, wanted := pose([0, 0, 0.1], [0, 0, 1]), part="b")
    assert np.allclose(scene.matrix(index, "b"), wanted, atol=1e-5)
    hit = tracer.cast(moved(wanted, np.array([4.8, 0.2, 0.01])), [0, 0, -1])
    assert tracer.parts(index)[hit.part] == "b" and np.isclose(hit.depth, 0.01, atol=1e-4)
    with pytest.raises(lucida.Error, match="last row"):
        scene.set_matrix(index, wanted.T)


def test_a_scene_is_a_value(scene, tracer, tmp_path):
    other = lucida.Scene()
    scene["materials.paper.maps.color"] = other.add_texture(np.uint8([[[255, 0, 0], [0, 0, 255]]]))
    scene.add_mesh(CORNERS - [2, 0, 0], TRIANGLES, colors=np.uint8([[188, 0, 0]] * 4))
    scene["still.samples"] = 2
    tracer.render(spp=2)
    expected = tracer.radiance()
    assert np.isclose(np.median(tracer.layer("albedo")[tracer.labels().instance == 4][:, 0]), 0.503, atol=0.005)
    tracer.save(tmp_path / "picture.png")
    scene.save(tmp_path / "scene.json")
    twin = copy.deepcopy(scene)
    scene["sky.color"] = 0
    pickled = pickle.loads(pickle.dumps(twin))
    for same in (twin, pickled, *(lucida.Scene.load(tmp_path / name) for name in ("scene.json", "picture.png"))):
        tracer.scene = same
        tracer.render(spp=0)
        tracer.render(spp=2 - tracer.samples)
        assert np.allclose(tracer.radiance(), expected, atol=1e-3)
    with pytest.raises(lucida.Error, match="positions"):
        scene.add_mesh(CORNERS * np.nan, TRIANGLES)


def test_memory_stays_level_while_things_come_and_go(scene, tracer):
    def resident_after(rounds):
        for number in rounds:
            scene["materials.print"] = {"maps": {"color": scene.add_texture(np.full((128, 128), number / 999))}}
            index = scene.add_mesh(np.tile(CORNERS + number, (2000, 1)), TRIANGLES, material="print")
            tracer.render(spp=1)  # A driver that queues its work frees memory only once some has run.
            scene.remove(index)
        return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")

    before = resident_after(range(50))
    assert resident_after(range(50, 250)) - before < 15e6  # keeping them would take 70 MB


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_process_raises_and_names_spawn(scene, tracer):
    def child():
        for use in (lambda: lucida.PathTracer(scene), tracer.render, tracer.radiance):
            with pytest.raises(lucida.Error, match="spawn"):
                use()

    process = multiprocessing.get_context("fork").Process(target=child, daemon=True)
    process.start()
    process.join(30)
    assert process.exitcode == 0


def test_cryptomatte_is_as_its_specification_has_it(tmp_path):
    scene = lucida.Scene()
    scene["film"] = {"width": 3, "height": 1, "filter": "box"}
    scene["camera"] = {"position": [0, 0, 1], "target": [0, 0, 0], "fov": 53.1301, "projection": "orthographic"}
    scene["materials.glänzend"] = {"color": 1}
    for name, left, width in (("bunny", -2, 1.75), ("torus", -0.25, 2)):
        scene.add_object(
            name=name, shape="quad", corner=[left, -1, 0], u=[width, 0, 0], v=[0, 2, 0], material="glänzend"
        )
    scene.save(tmp_path / "s.json")
    command = [sys.executable, "-m", "lucida"]
    for first in ("0", "32"):
        options = ["--layers", "--spp", "32", "--first-sample", first, "-o", f"{first}.exr"]
        subprocess.run([*command, "render", "s.json", *options], cwd=tmp_path, check=True)
    subprocess.run([*command, "merge", "0.exr", "32.exr", "-o", "whole.exr"], cwd=tmp_path, check=True)
    file = OpenEXR.File(str(tmp_path / "whole.exr"), separate_channels=True)

    def middle(layer):
        values = np.array([file.channels()[f"{layer}00.{each}"].pixels[0, 1] for each in "RGBA"])
        return dict(zip(values[::2].view(np.uint32).tolist(), values[1::2]))

    def id_of(name):
        return mmh3.hash(name, signed=False)

    assert middle("CryptoObject") == pytest.approx({id_of("torus"): 0.75, id_of("bunny"): 0.25}, abs=0.04)
    assert middle("CryptoMaterial") == pytest.approx({id_of("glänzend"): 1, 0: 0})
    key = f"cryptomatte/{id_of('CryptoObject'):08x}"[:-1]
    assert file.header()[f"{key}/name"] == "CryptoObject"
    assert json.loads(file.header()[f"{key}/manifest"])["bunny"] == "13851a76"


def test_the_example_makes_a_data_set_that_coco_reads(tmp_path):
    subprocess.run([sys.executable, Path(__file__).parents[2] / "docs/example/data_set.py", tmp_path, "4"], check=True)
    coco = COCO(tmp_path / "annotations.json")
    assert len(coco.imgs) == 4 and len(coco.anns) >= 8
    for annotation in coco.anns.values():
        mask = coco.annToMask(annotation)
        assert mask.sum() == annotation["area"] and list(cv2.boundingRect(mask)) == annotation["bbox"]
        assert cv2.imread(str(tmp_path / coco.imgs[annotation["image_id"]]["file_name"])).shape[:2] == mask.shape
