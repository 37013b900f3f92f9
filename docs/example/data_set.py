"""data_set.py FOLDER [COUNT]: pictures of random things, with their masks, boxes and poses, in COCO's layout."""

import json
import multiprocessing
import sys
from pathlib import Path
from typing import Any

import lucida
import numpy as np
from numpy.typing import NDArray

MODELS = ["builtin:ice-cube", "builtin:tumbler"]
WORKERS = 2
WIDTH, HEIGHT = 160, 120
INTRINSICS = [[170.0, 0, 79.5], [0, 170.0, 59.5], [0, 0, 1.0]]


def random_pose(random: np.random.Generator) -> NDArray[np.float64]:
    turn, _ = np.linalg.qr(random.normal(size=(3, 3)))
    pose = np.eye(4)
    pose[:3, :3] = turn * np.linalg.det(turn)
    pose[:3, 3] = random.uniform([-1.2, -0.8, 3.5], [1.2, 0.8, 5])
    return pose


def random_scene(seed: int) -> tuple[lucida.Scene, list[int]]:
    """Also returns each object's place in MODELS."""
    random = np.random.default_rng(seed)
    scene = lucida.Scene()
    scene["film"] = {"width": WIDTH, "height": HEIGHT}
    scene["sky"] = {"file": random.choice(["builtin:daylight", "builtin:studio"]), "rotation": random.uniform(0, 360)}
    scene.set_intrinsics(INTRINSICS)
    scene.set_camera_matrix(np.eye(4), "opencv")
    kinds = [int(kind) for kind in random.integers(len(MODELS), size=4)]
    for index, kind in enumerate(kinds):
        values = {"base_color": random.uniform(0.05, 0.9, 3), "roughness": random.uniform(0.2, 0.8)}
        scene[f"materials.m{index}"] = {"type": "pbr", **values}
        scene.add_object(file=MODELS[kind], material=f"m{index}")
        scene.set_matrix(index, random_pose(random))
    return scene, kinds


def run_lengths(mask: NDArray[np.bool_]) -> dict[str, Any]:
    """COCO counts down the columns, and starts with a run of zeros."""
    changes = np.flatnonzero(np.diff(mask.ravel("F"), prepend=False))
    return {"size": mask.shape, "counts": np.diff([0, *changes, mask.size]).tolist()}


def render(folder: Path, numbers: range) -> list[dict[str, Any]]:
    """One tracer serves all of a worker's pictures, so that it compiles once."""
    tracer = lucida.PathTracer(lucida.Scene())
    annotations = []
    for number in numbers:
        scene, kinds = random_scene(number)
        tracer.scene = scene
        tracer.render(spp=16, progress=False)
        tracer.save(folder / f"{number:06}.png")
        whole = tracer.amodal_masks()
        camera_from_world = np.linalg.inv(scene.camera_matrix("opencv"))
        for instance, mask in tracer.labels().masks().items():
            index = scene.ids.index(instance)
            annotations.append(
                {
                    "image_id": number,
                    "category_id": kinds[index] + 1,
                    "iscrowd": 0,
                    "segmentation": run_lengths(mask),
                    "area": int(mask.sum()),
                    "bbox": lucida.box_of(mask),
                    "amodal_bbox": lucida.box_of(whole[instance]),
                    "camera_from_model": (camera_from_world @ scene.matrix(index)).tolist(),
                }
            )
    return annotations


def main() -> None:
    folder, count = Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 8
    folder.mkdir(exist_ok=True)
    with multiprocessing.get_context("spawn").Pool(WORKERS) as pool:
        shares = pool.starmap(render, [(folder, range(first, count, WORKERS)) for first in range(WORKERS)])
    sizes = {"width": WIDTH, "height": HEIGHT, "intrinsics": INTRINSICS}
    data_set = {
        "info": {"description": "Rendered by Lucida"},
        "images": [{"id": number, "file_name": f"{number:06}.png", **sizes} for number in range(count)],
        "categories": [{"id": kind + 1, "name": model.split(":")[1]} for kind, model in enumerate(MODELS)],
        "annotations": [{"id": i + 1, **each} for i, each in enumerate(each for share in shares for each in share)],
    }
    (folder / "annotations.json").write_text(json.dumps(data_set))


if __name__ == "__main__":
    main()
