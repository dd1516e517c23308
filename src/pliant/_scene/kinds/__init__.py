"""The kinds of table in a scene file. Each has the keys of the call that makes it."""

from pliant._scene.kinds import (
    bodies,
    constraints,
    environment,
    joints,
    liquids,
    particles,
    scenery,
)
from pliant._scene.kinds.kind import Kind
from pliant._world.world import World

__all__ = ["KINDS", "Kind"]


def parts(world: World) -> None:
    """Whatever no other table can say."""


KINDS: dict[str, Kind] = {
    "particle": particles.PARTICLE,
    "particles": particles.PARTICLES,
    "rope": bodies.ROPE,
    "cloth": bodies.CLOTH,
    "blob": bodies.BLOB,
    "follower": bodies.FOLLOWER,
    "jelly": bodies.JELLY,
    "image": bodies.IMAGE,
    "svg": bodies.SVG,
    "text": bodies.TEXT,
    "rigid": bodies.RIGID,
    "box": bodies.BOX,
    "wheel": bodies.WHEEL,
    "creature": bodies.CREATURE,
    "walker": bodies.WALKER,
    "streamer": bodies.STREAMER,
    "body": bodies.BODY,
    "obstacle": environment.OBSTACLE,
    "level": environment.LEVEL,
    "grains": particles.GRAINS,
    "hinge": joints.HINGE,
    "weld": joints.WELD,
    "slider": joints.SLIDER,
    "wheel_joint": joints.WHEEL_JOINT,
    "point": particles.POINT,
    "link": constraints.LINK,
    "spring": constraints.SPRING,
    "muscle": constraints.MUSCLE,
    "links": constraints.LINKS,
    "bend": constraints.BEND,
    "bends": constraints.BENDS,
    "area": constraints.AREA,
    "shape": constraints.SHAPE,
    "triangles": constraints.TRIANGLES,
    "liquid": liquids.LIQUID,
    "emitter": liquids.EMITTER,
    "drain": liquids.DRAIN,
    "wind": environment.WIND,
    "attractor": environment.ATTRACTOR,
    "backdrop": scenery.BACKDROP,
    "scenery": scenery.SCENERY,
    "shadows": scenery.SHADOWS,
    "motion": environment.MOTION,
    "cue": environment.CUE,
    "parts": Kind(parts),
}
"""In the order in which the loader makes them.

Files depend on that order for their particle indices, so the kinds here never change places. A new
kind goes after every kind that it can refer to, and in the table in docs/scenes.md.
"""
