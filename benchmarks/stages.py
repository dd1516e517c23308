"""Where each scene's step goes, from `world.timings`."""

from collections import Counter
from typing import Any

from benchmarks.adapters.pliant import setting_for, world_of
from benchmarks.bare_sweep import seconds_a_link
from benchmarks.measure import timed
from benchmarks.model import Options
from benchmarks.scenes import SCENES

LEAST_SHARE = 0.05
OVER_LINKS = ("links", "strands")


def _stages(name: str, options: Options) -> list[dict[str, Any]]:
    scene, setting = SCENES[name](options.scale), setting_for(name, options)
    world, _ = world_of(scene.setup, setting)
    world.step()  # which plans
    totals: Counter[str] = Counter()
    whole = 0.0
    for _ in range(scene.frames):
        whole += timed(world.step)
        totals.update(world.timings)
    counts = {"link": len(world.links), "particle": len(world.particles)}
    rows = []
    for stage, seconds in totals.most_common():
        if seconds >= LEAST_SHARE * whole:
            element = "link" if stage in OVER_LINKS and counts["link"] else "particle"
            each = seconds / (scene.frames * setting.count * counts[element])
            rows.append(
                {"stage": stage, "share": seconds / whole, "element": element, "each": each}
            )
    return rows


def run(options: Options) -> dict[str, Any]:
    return {"scenes": {name: _stages(name, options) for name in SCENES}, "bare": seconds_a_link()}
