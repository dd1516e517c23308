"""Gives a walker its particles, links and rows."""

from typing import Any

import numpy as np

from pliant._base.check import Floats
from pliant._base.geometry import dot, perp
from pliant._creatures.streamer import hide_parts
from pliant._creatures.walker_anatomy import WalkerAnatomy
from pliant._world.objects.body import Body
from pliant._world.world import World

SLACK = 1.15
"""A bone's link is so many times its length, since servos keep that. It only stops a stretch."""
LIGHTEST = 0.05
"""The least mass of a joint, as a share of the heaviest's."""
_AS_GIVEN = (
    *("sweep", "swing", "lift", "step", "lean"),
    *("agility", "strength", "toughness", "turn", "curl", "climbs"),
)


def up_of(world: World) -> Floats:
    strength = float(np.sqrt(dot(world.gravity, world.gravity)))
    return -world.gravity / strength if strength else np.array([0.0, -1.0])


def _lift(world: World, center: Floats, up: Floats, height: float, mask: int) -> float:
    """How far to raise a centre that is `height` above its feet, so that they clear the ground."""
    hit = world.raycast(center + up * (0.25 * height), center - up * height, mask=mask)
    return 0.0 if hit is None or dot(hit.normal, up) <= 0 else 1.25 * height - hit.distance


def add_skeleton(
    walker: Body,
    anatomy: WalkerAnatomy,
    center: Floats,
    size: float,
    facing: float,
    mass: float,
    **surface: Any,
) -> None:
    """`facing` is along `perp(up)`."""
    world, store, up = walker.world, walker._scope.store, up_of(walker.world)
    widths = anatomy.sampled(anatomy.width)
    shares = np.maximum(widths * widths / widths.max() ** 2, LIGHTEST)
    shares, pose = shares / shares.sum(), np.array(anatomy.spine)
    middle = (shares[:, None] * pose).sum(axis=0)

    def in_world(local: Any) -> Any:
        return (local[..., :1] * perp(up) * facing + local[..., 1:] * up) * size

    center = center + up * _lift(world, center, up, middle[1] * size, surface["mask"])
    places = center + in_world(pose - middle)
    made = world.add_particles(places, mass=mass * shares, radius=widths * size / 2, **surface)
    rows, bones = made.indices, -np.diff(places, axis=0)
    lengths = SLACK * np.sqrt(dot(bones, bones))
    pairs = np.column_stack([rows[:-1], rows[1:]])
    links = world.add_links(pairs, length=lengths, slack=True, solid=True)
    hide_parts(walker._scope, "particles", rows)
    hide_parts(walker._scope, "links", links._rows)

    columns = {key: getattr(anatomy, key) for key in _AS_GIVEN}
    columns |= {"size": size, "up": up, "facing": facing, "heading": facing}
    owner, limbs = store.add("walkers", 1, body=walker._row, **columns)[0], anatomy.limb_columns()
    store.add(
        "walker_joints", len(rows), owner=owner, particle=rows, pose=pose - (middle[0], 0),
        firmness=anatomy.sampled(anatomy.firmness), up=up, bone=np.vstack([(0, 0), bones]),
        spread=facing, has_legs=np.isin(np.arange(len(rows)), limbs["joint"][limbs["is_leg"]]),
    )  # fmt: skip
    ends = dict.fromkeys(("offset", "last_offset"), in_world(limbs["rest"]))
    store.add("limbs", len(limbs["joint"]), owner=owner, normal=up, **ends, **limbs)
