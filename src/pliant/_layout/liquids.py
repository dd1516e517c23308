"""The tables of liquids. All of a world's liquids have one spacing, and are solved as one."""

from typing import Annotated

from pliant._layout.rows import Long, Ref, Row, Rows, Vec
from pliant._layout.shapes import Rgba
from pliant._layout.tables import ALL_LAYERS, Entity

LiquidRef = Annotated[int, Ref("liquids")]

CONTACT_DISTANCE = 0.5
"""In spacings: how near a particle's centre comes to a surface."""
AT_SURFACE = 0.1
"""The exposure of a particle in a smooth surface."""
WIDEST_EMITTER = 60
"""In spacings."""


class Liquid(Entity):
    spacing: float  # a particle stands for a square of this side
    density: float
    viscosity: float
    cohesion: float
    color: Rgba  # of what is added to it
    layer: Long = 1
    mask: Long = ALL_LAYERS
    limit: int  # its emitters pause at so many particles
    still_time: float  # seconds for which it has been calm
    asleep: bool
    surroundings: float  # a checksum of what it fell asleep among


class LiquidParticle(Row):
    liquid: LiquidRef
    position: Vec
    previous: Vec
    velocity: Vec
    push: Vec  # the acceleration that things that can move gave it in the last substep
    exposure: float  # from 0 inside the liquid to 1 for a lone drop
    color: Rgba


class Emitter(Entity):
    owner: LiquidRef
    position: Vec
    velocity: Vec
    width: float
    color: Rgba  # or NONE for its liquid's
    open: bool = True
    travel: float  # of its last row of particles, in spacings
    poured: Long


class Drain(Entity):
    owner: LiquidRef
    position: Vec  # the middle of a box
    size: Vec
    open: bool = True
    drained: Long


class LiquidTouch(Row):
    """A sensor that some of a liquid was in after the last step."""

    liquid: LiquidRef
    obstacle: Annotated[int, Ref("obstacles")]


class LiquidTables(Row):
    liquids: Rows[Liquid]
    liquid_particles: Rows[LiquidParticle]
    emitters: Rows[Emitter]
    drains: Rows[Drain]
    liquid_touches: Rows[LiquidTouch]
