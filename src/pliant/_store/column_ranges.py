"""What the kernels assume of the tables, beyond what their declarations say.

Every float is finite unless its default is infinite, and every reference leads to a row unless it
is weak or its default is `NONE`. The exceptions, and all other ranges, are here.
"""

from math import inf, pi

from pliant._layout.creatures import GIRTHS
from pliant._layout.tables import ALL_LAYERS, CONSTRAINT_ENDS, DEFAULT_FRICTION, HINGE, WHEEL_JOINT

TINY = 5e-324
"""As a lower limit, this means "greater than 0"."""
MOST_SUBSTEPS = 100_000
MOST_TICKS = 1_000_000
MOST_LIQUID_PARTICLES = 1_000_000
MOST_COUNTED = 2**53
LEAST_PERIOD = 1e-9
"""Of a follower's path. Its laps are counted in an integer."""
MOST_HOLD = 1e9
BONE_SCALES = 1e-3, 1e3
DEPTHS = -10, 1
"""Of scenery."""

_POSITIVE, _NOT_NEGATIVE, _SHARE = (TINY, inf), (0, inf), (0, 1)
_COLOR = (-1, 2**32 - 1)
_SURFACE = {
    "radius": _NOT_NEGATIVE,
    "friction": (DEFAULT_FRICTION, inf),
    "restitution": _SHARE,
    "stickiness": _NOT_NEGATIVE,
    "layer": (0, ALL_LAYERS),
    "mask": (0, ALL_LAYERS),
}

RANGES: dict[str, dict[str, tuple[float, float]]] = {
    "settings": {
        "dt": (1e-12, 1e12),
        "drag": _NOT_NEGATIVE,
        "drag_factor": _SHARE,
        "friction": _NOT_NEGATIVE,
        "steps": (0, MOST_COUNTED),
        "creature_steps": (0, MOST_COUNTED),
        "accumulator": (0, 1e12),
        "interpolation_alpha": (-1e-3, 1),
        "next_id": (0, MOST_COUNTED),
        "substeps": (1, MOST_SUBSTEPS),
    },
    "particles": _SURFACE
    | {"mass": _POSITIVE, "sleep_time": _NOT_NEGATIVE, "first_order_substeps": (0, 2**30)}
    | {"strained_steps": (0, 2**30), "color": _COLOR}
    | {"drag": _NOT_NEGATIVE},
    "links": {
        "length": _NOT_NEGATIVE,
        "next_length": _NOT_NEGATIVE,
        "reel_speed": _NOT_NEGATIVE,
        "stiffness": _POSITIVE,
        "damping": _NOT_NEGATIVE,
        "reel_force": _POSITIVE,
        "break_force": _POSITIVE,
        "crush_force": _POSITIVE,
        "amplitude": _SHARE,
        "color": _COLOR,
        "frequency": _NOT_NEGATIVE,
    },
    "bends": {
        "angle": (-pi, pi),
        "stiffness": _NOT_NEGATIVE,
        "damping": _NOT_NEGATIVE,
        "low": (-inf, pi),
        "high": (-pi, inf),
    },
    "areas": {"stiffness": _POSITIVE, "boost": _SHARE},
    "shapes": {"frequency": _NOT_NEGATIVE, "damping": _NOT_NEGATIVE},
    "triangles": {"shear": _POSITIVE, "bulk": _POSITIVE, "yields": _POSITIVE, "flow": (0, inf)}
    | {"give": (1e-12, 1e12)},
    "bodies": {"hold": (0, MOST_HOLD), "hold_damping": _NOT_NEGATIVE},
    "scenery": {"kind": (0, 2), "depth": DEPTHS, "repeat": _NOT_NEGATIVE},
    "bones": {"scale": BONE_SCALES, "stretch": BONE_SCALES, "share": (TINY, 1)},
    "joints": dict.fromkeys(("strength", "stiffness", "damping"), _NOT_NEGATIVE)
    | {"kind": (HINGE, WHEEL_JOINT), "axis": (-1.001, 1.001), "break_force": _POSITIVE},
    "manifolds": {"forces": _NOT_NEGATIVE},
    "obstacles": {**_SURFACE, "one_way": (-1.001, 1.001)},
    "contact_cache": {"normal_force": _NOT_NEGATIVE},
    "grabs": {"acceleration": _POSITIVE, "liquid_reach": _NOT_NEGATIVE},
    "fields": {"kind": (0, 1), "size": _POSITIVE, "gust": _NOT_NEGATIVE, "mask": (0, ALL_LAYERS)},
    "growths": dict.fromkeys(("scale", "goal", "rate"), _POSITIVE) | {"morph_time": _NOT_NEGATIVE},
    "followers": {
        "ease": (TINY, 1),
        "speed": _NOT_NEGATIVE,
        "share": _SHARE,
        "offset": _NOT_NEGATIVE,
        "dead_zone": _NOT_NEGATIVE,
        "period": _NOT_NEGATIVE,
        "ticks": (1, MOST_TICKS),
    },
    "creatures": dict.fromkeys(
        ("scale", "turn_rate", "turn_radius", "agility", "stride"), _POSITIVE
    )
    | dict.fromkeys(("speed", "beat", "spacing", "leash", "waypoint"), _NOT_NEGATIVE)
    | dict.fromkeys(("grip", "pulse", "poise", "pauses"), _SHARE)
    | {"duty": (0.1, 0.9), "mode": (0, 2), "girth": GIRTHS, "full_girth": GIRTHS},
    "vertebrae": dict.fromkeys(("bone", "full", "tuck"), _POSITIVE) | {"bend": _NOT_NEGATIVE},
    "legs": {"joint": _NOT_NEGATIVE, "upper": _POSITIVE, "lower": _POSITIVE},
    "walkers": dict.fromkeys(
        ("size", "sweep", "swing", "step", "agility", "strength", "toughness"), _POSITIVE
    )
    | dict.fromkeys(("speed", "jump_height", "turn", "curl", "stun", "airtime"), _NOT_NEGATIVE)
    | dict.fromkeys(("heading", "facing", "turns_to"), (-1, 1))
    | {"tone": _SHARE, "vigor": _SHARE, "mode": (0, 2), "jump": (0, 3)},
    "walker_joints": {"firmness": _POSITIVE, "spread": (-1, 1)},
    "limbs": dict.fromkeys(("joint", "progress"), _NOT_NEGATIVE)
    | {"upper": _POSITIVE, "lower": _POSITIVE, "state": (0, 2)},
    "liquids": dict.fromkeys(("spacing", "density"), (1e-100, 1e100))
    | dict.fromkeys(("viscosity", "cohesion"), _SHARE)
    | dict.fromkeys(("color", "still_time"), _NOT_NEGATIVE)
    | {"limit": (0, MOST_LIQUID_PARTICLES)}
    | dict.fromkeys(("layer", "mask"), (0, ALL_LAYERS)),
    "liquid_particles": {"exposure": _SHARE, "color": _NOT_NEGATIVE},
    "emitters": {
        "width": _POSITIVE,
        "travel": _SHARE,
        "color": (-1, inf),
        "poured": (0, MOST_COUNTED),
    },
    "drains": {"size": _NOT_NEGATIVE, "drained": (0, MOST_COUNTED)},
    "pursuits": {"fear": _NOT_NEGATIVE},
    "mounts": {"length": _POSITIVE} | dict.fromkeys(("joint", "posture", "drag"), _NOT_NEGATIVE),
    "mounted_particles": {"particle": (1, inf)},
}

INDEPENDENT_FLOATS = ("particles", "links", "areas", "shapes")
"""No rule ties a float of these tables to any other value, so each can be checked alone."""

MAY_BE_INFINITE = {("bends", "stiffness"), ("shapes", "frequency"), ("joints", "strength")}
MAY_BE_NONE = {("touches", "q"), ("touches", "obstacle")}
NEVER_NONE = {("outlines", "body")}

DISTINCT = {"links": ["a", "b"], **CONSTRAINT_ENDS}
"""References that must differ within a row."""

LEAST_MEMBERS = {
    "area_members": 3,
    "outline_members": 3,
    "obstacle_points": 1,
    "vertebrae": 2,
    "walker_joints": 2,
    "limbs": 2,
}
"""For each owner. Members, the rows that have an `owner` and no id, also lie side by side."""

ADDED_LATER = ("emitters", "drains")
"""These have an `owner`, but are made apart from it, by a call and a scene's table of their own."""

ID_COLUMNS = {
    ("touches", "a"),
    ("touches", "b"),
    ("creature_touches", "a"),
    ("creature_touches", "b"),
}
ID_NOTES = {"pins": "particles", "origin": "bodies"}
"""Columns and notes that hold ids."""
