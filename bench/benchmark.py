"""Prints the tables of docs/performance.md and draws its plot. bench/run installs what it needs and calls it."""

import json
import math
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import scenes
from matplotlib.figure import Figure
from scenes import ROOT, Array, Json

PEER_SPP = 32
PEERS_PYTHON = ROOT / "build/peers/bin/python"
BLENDER_PEER = ROOT / "bench/blender_peer.py"
DEBIANS_CYCLES = "Cycles 3.4"
PEERS: dict[str, tuple[object, ...]] = {
    DEBIANS_CYCLES: ("blender", "-b", "--factory-startup", "--python-exit-code", 1, "-P", BLENDER_PEER, "--"),
    "Cycles": (PEERS_PYTHON, BLENDER_PEER),
    "Cycles, guided": (PEERS_PYTHON, BLENDER_PEER, "guided"),
    "Mitsuba": (PEERS_PYTHON, ROOT / "bench/mitsuba_peer.py"),
}


@dataclass
class Render:
    image: Array
    stats: Json


def run(*command: object) -> str:
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"{command[0]} failed: {done.stderr or done.stdout}")
    return done.stdout


def saved(folder: Path, scene: Json) -> Path:
    (folder / "scene.json").write_text(json.dumps(scene))
    return folder / "scene.json"


def lucida(scene: Path, *options: object) -> Render:
    out, stats, memory = (scene.with_name(name) for name in ("out.pfm", "stats.json", "memory.txt"))
    run("time", "-f", "%M", "-o", memory, ROOT / "build/lucida", "render", scene, "-o", out, "--stats", stats, *options)
    figures: Json = {**json.loads(stats.read_text()), "megabytes": int(memory.read_text()) / 1000}
    pixels = np.frombuffer(out.read_bytes().split(b"\n", 3)[3], "<f4")
    return Render(pixels.reshape(figures["height"], figures["width"], 3)[::-1], figures)


def peer(name: str, scene: Path, spp: int = PEER_SPP) -> Render:
    """The image is the two seeds' pictures, stacked."""
    out = scene.with_name("peer.npy")
    log = run(*PEERS[name], scene, out, spp)
    return Render(np.load(out), json.loads(log.partition("STATS ")[2].splitlines()[0]))


def trimmed_mean(errors: Array) -> float:
    """Without the worst 0.1% of pixels, where one firefly would decide."""
    ordered = np.sort(errors.mean(axis=2), axis=None)
    return float(ordered[: int(ordered.size * 0.999)].mean())


def noise(first: Array, second: Array, scale: Array) -> float:
    """Relative MSE from two seeds."""
    return trimmed_mean((first - second) ** 2 / 2 / (scale**2 + 0.01))


def row(*cells: object) -> None:
    print("|", " | ".join(f"{c:.3g}" if isinstance(c, float) else str(c) for c in cells), "|", flush=True)


def header(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def race(folder: Path) -> None:
    model = scenes.knot(folder, 800_000)
    entries = {
        "cornell": scenes.cornell(), "statue": scenes.statue(model), "crowd": scenes.crowd(model, 400),
        "lanterns": scenes.lanterns(400), "interior": scenes.interior(model), "textured": scenes.textured(folder),
    }
    header("Scene", "M samples/s", "M rays/s", "Start, s", "Peak MB", *PEERS, "The fastest current peer")
    figure = Figure(figsize=(9, 5), layout="constrained")
    table = []
    for index, (name, entry) in enumerate(entries.items()):
        scene = saved(folder, entry)
        scale = lucida(scene, "--spp", 64, "--seed", 3).image
        curve = []
        for spp in (2, 8, PEER_SPP):
            a, b = (lucida(scene, "--spp", spp, "--seed", seed) for seed in (1, 2))
            curve.append(((a.stats["render_seconds"] + b.stats["render_seconds"]) / 2, noise(a.image, b.image, scale)))
        seconds, error = curve[-1]
        axes = figure.add_subplot(2, 3, index + 1, title=name, xlabel="seconds", ylabel="relative MSE", xlim=(0.05, 30))
        axes.loglog(*zip(*curve), "o-", label="Lucida")
        ratios = {}
        for other in PEERS:
            # Mitsuba takes over a minute for 32 samples of so many instances.
            theirs = peer(other, scene, 1 if (name, other) == ("crowd", "Mitsuba") else PEER_SPP)
            if abs(theirs.image.mean() / scale.mean() - 1) > 0.1:
                sys.exit(f"{other} renders another picture of {name}")
            point = theirs.stats["render_seconds"], noise(theirs.image[0], theirs.image[1], scale)
            axes.loglog(*point, "s", label=other)
            ratios[other] = point[0] * point[1] / (seconds * error)
        table.append([*ratios.values(), min(ratio for other, ratio in ratios.items() if other != DEBIANS_CYCLES)])
        row(name, scale.size / 3 * PEER_SPP / seconds / 1e6, a.stats["rays"] / seconds / 1e6,
            a.stats["startup_seconds"], round(a.stats["megabytes"]), *table[-1])
    row("Geometric mean", "", "", "", "", *map(statistics.geometric_mean, zip(*table)))
    figure.axes[0].legend(fontsize="x-small")
    figure.savefig(ROOT / "docs/images/error.png", dpi=90)
    versions = run(PEERS_PYTHON, "-m", "pip", "freeze").split()
    print(f"\nOn {a.stats['device']}, beside", *(v for v in versions if v.startswith(("bpy=", "mitsuba="))))


def least_cost(runs: list[Render], scale: Array) -> tuple[float, float]:
    """The seconds and the noise of the peer's run whose product of the two is least."""
    return min(((each.stats["render_seconds"], noise(each.image[0], each.image[1], scale)) for each in runs),
               key=math.prod)


def demanding(folder: Path) -> None:
    """Scenes like those that users bring, against the better of the current Cycles with and without guiding."""
    header("Scene", "M samples/s", "Cycles, M samples/s", "Times sooner")
    for make in (scenes.showroom, scenes.trees, scenes.sconces):
        scene = saved(folder, make(folder))
        a, b = (lucida(scene, "--spp", PEER_SPP, "--seed", seed) for seed in (1, 2))
        scale = lucida(scene, "--spp", 8, "--seed", 3, "--denoise").image
        runs = [peer(name, scene) for name in ("Cycles", "Cycles, guided")]
        if abs(runs[0].image.mean() / a.image.mean() - 1) > 0.1:
            sys.exit(f"Cycles renders another picture of {make.__name__}")
        best = least_cost(runs, scale)
        own = (a.stats["render_seconds"] + b.stats["render_seconds"]) / 2, noise(a.image, b.image, scale)
        samples = scale.size / 3 * PEER_SPP / 1e6
        row(make.__name__, samples / own[0], samples / best[0], math.prod(best) / math.prod(own))


def inside(folder: Path) -> None:
    """Against the better of the current Cycles with and without guiding."""
    cycles = ("Cycles", "Cycles, guided")
    header("Scene", "Cycles, s", "Its error", "Lucida, s", "Its error", "Times sooner")
    # So late in the sequence, the photons' blur is a fifth of what it is at first.
    reference = lucida(saved(folder, scenes.drink(folder, True)), "--spp", 512, "--first-sample", 100_000).image

    def error(image: Array) -> float:
        return trimmed_mean((image - reference) ** 2 / (reference**2 + 0.01))

    runs = [peer(name, saved(folder, scenes.drink(folder, False)), 128) for name in cycles]
    goal, seconds = min((error(each.image[0]), each.stats["render_seconds"]) for each in runs)
    scene = saved(folder, scenes.drink(folder, True))
    ours = next(each for each in (lucida(scene, "--spp", 2**i) for i in range(12)) if error(each.image) <= goal)
    row("drink", seconds, goal, ours.stats["render_seconds"], error(ours.image), seconds / ours.stats["render_seconds"])

    scene = saved(folder, scenes.wax_statue(scenes.knot(folder, 800_000)))
    a, b = (lucida(scene, "--spp", PEER_SPP, "--seed", seed) for seed in (1, 2))
    scale = (a.image + b.image) / 2
    best = least_cost([peer(name, scene) for name in cycles], scale)
    own = a.stats["render_seconds"], noise(a.image, b.image, scale)
    row("wax statue", *best, *own, math.prod(best) / math.prod(own))


def traversal(folder: Path) -> None:
    scene = saved(folder, scenes.statue(scenes.knot(folder, 800_000)))
    found = json.loads(run(ROOT / "build/bench_traversal", scene))
    header("Scene", "Lucida, M rays/s", "Embree, M rays/s", "Ratio", "Same hit")
    row("statue", found["lucida"] / 1e6, found["embree"] / 1e6, found["ratio"], f"{found['agreeing']:.3%}")


def scaling(folder: Path) -> None:
    small = scenes.knot(folder, 500_000)
    large_film = {"width": 1012, "height": 607, "filter": "box"}
    pairs = {
        "500,000 to 5 million triangles": (scenes.statue(small), scenes.statue(scenes.knot(folder, 5_000_000))),
        "400 to 4,000 instances": (scenes.crowd(small, 400), scenes.crowd(small, 4000)),
        "400 to 4,000 lights": (scenes.lanterns(400), scenes.lanterns(4000)),
        "61,000 to 614,000 pixels": (scenes.statue(small), {**scenes.statue(small), "film": large_film}),
    }
    header("Ten times the load", "Time a sample", "Start-up", "Peak memory")
    for name, pair in pairs.items():
        # The two take turns, and the best of each counts.
        runs = [[lucida(saved(folder, scene), "--time", 1.5).stats for scene in pair] for _ in range(2)]
        costs = np.min([[[s["render_seconds"] / s["spp"], s["startup_seconds"], s["megabytes"]] for s in both]
                        for both in runs], axis=0)
        row(name, *(f"x {factor:.2f}" for factor in costs[1] / costs[0]))


def orbit(folder: Path) -> None:
    scene = saved(folder, scenes.statue(scenes.knot(folder, 800_000)))
    command = ("xvfb-run", "-a", "-s", "-screen 0 1280x720x24", ROOT / "build/bench_orbit", scene)
    # The last run counts. Mesa 22 needs two to fill its shader cache.
    found = [json.loads(run(*command)) for _ in range(3)][-1]
    header("The viewer at 1280 x 720", "Frames a second", "Longest frame, ms")
    for name, key in (("Orbiting", "orbit"), ("Converging", "rest")):
        row(name, found[f"{key}_fps"], round(1000 * found[f"{key}_longest"]))


def main() -> None:
    parts = {part.__name__: part for part in (race, demanding, inside, traversal, scaling, orbit)}
    if not set(sys.argv[1:]) <= set(parts):
        sys.exit(f"usage: bench/run [{'|'.join(parts)}...]")
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[1:] or parts:
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
