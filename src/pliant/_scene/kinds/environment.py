"""The kinds that make obstacles, force fields and the timeline."""

from math import inf

from pliant._scene.kinds.kind import Kind
from pliant._scene.kinds.selection import Selection, Values
from pliant._world.objects.forces import Attractor, Wind
from pliant._world.stepping.timeline import Cue, Motion
from pliant._world.stepping.tracks import steps_until
from pliant._world.world import World


def _read_obstacle(obstacle: Selection) -> Values:
    offsets = obstacle.scope.store["obstacle_points"]["offset"][obstacle.owned["obstacle_points"]]
    closed = bool(obstacle.row["closed"])
    return {
        "points": (obstacle.row["position"] + offsets).tolist(),  # its state holds the angle
        "closed": None if closed == (len(offsets) > 2) else closed,
        **obstacle.columns("velocity", "spin", "surface_speed", "sensor"),
        "one_way": obstacle.row["one_way"].tolist() if obstacle.row["one_way"].any() else None,
        **obstacle.surface(),
    }


def _read_wind(wind: Selection) -> Values:
    keys = wind.columns("gust", velocity="vector", drag="strength", gust_size="size")
    return keys | wind.bits("mask")


def _read_attractor(attractor: Selection) -> Values:
    return attractor.columns("strength", position="vector", radius="size") | attractor.bits("mask")


def _read_motion(motion: Selection) -> Values:
    keys = {key: motion.notes[key] for key in ("property", "times", "values", "ease", "loop")}
    keys |= {key: motion.notes.get(key) for key in ("amplitude", "frequency", "phase")}
    return {"thing": motion.reference_at(motion.notes["thing"]), **keys, "relative": False}


def _read_cue(cue: Selection) -> Values:
    things = {key: cue.reference_at(cue.notes.get(key)) for key in ("release", "reel", "remove")}
    winch = {"length": None, "speed": inf, "force": inf, **cue.notes.get("winch", {})}
    return {"time": cue.notes["time"], "cut": cue.notes["cut"], **things, **winch}


def _has_fired(cue: Selection) -> bool:
    return bool(steps_until(cue.scope, cue.notes["time"]) < cue.scope.store.settings["steps"])


OBSTACLE = Kind(World.add_obstacle, "obstacles", _read_obstacle)
LEVEL = Kind(World.add_level)
WIND = Kind(World.add_wind, "fields", _read_wind, fits=lambda field: field.is_a(Wind))
ATTRACTOR = Kind(
    World.add_attractor, "fields", _read_attractor, fits=lambda field: field.is_a(Attractor)
)
MOTION = Kind(World.add_motion, "scripts", _read_motion, fits=lambda script: script.is_a(Motion))
CUE = Kind(
    World.add_cue, "scripts", _read_cue, fits=lambda script: script.is_a(Cue), expired=_has_fired
)
