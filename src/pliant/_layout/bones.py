"""The tables of bones, which pose a jelly."""

from typing import Annotated

from pliant._layout.rows import NONE, Ref, Row, Rows, Vec
from pliant._layout.tables import BodyPart, ParticleRef


class Bone(BodyPart):
    """Takes a place at rest x to `position + M (x - pivot)`, and then on as its parent does."""

    parent: Annotated[int, Ref("bones", weak=True)] = NONE  # an earlier row
    pivot: Vec
    position: Vec
    angle: float
    scale: float = 1.0
    stretch: float = 1.0  # along y, with its area kept
    share: float = 1.0  # of the way to its pose, that its pins go in the next step


class BoneMember(Row):
    """Each particle of a jelly that has bones belongs to one of them."""

    owner: Annotated[int, Ref("bones")]
    particle: ParticleRef
    home: Vec  # where the pose puts it
    stiff: bool  # it is pinned there; the others are pulled there by their body's `hold`


class BoneTables(Row):
    bones: Rows[Bone]
    bone_members: Rows[BoneMember]
