"""The function that the host calls to fill a `Drawing`'s list of shapes, from back to front."""

from math import inf

from pliant._compiler.lang import kernel, overflowed, resize
from pliant._compiler.lang.memory import row_at
from pliant._kernels.shapes.backdrop import add_backdrop, shade_beyond_walls
from pliant._kernels.shapes.closed_bodies import add_closed_bodies
from pliant._kernels.shapes.creatures import add_creatures, color_creatures
from pliant._kernels.shapes.faces import add_faces
from pliant._kernels.shapes.followers import add_followers
from pliant._kernels.shapes.indexing import (
    index_bodies,
    index_joints,
    index_obstacles_and_creatures,
    index_sides,
    make_room,
)
from pliant._kernels.shapes.joints import add_joints, add_rails
from pliant._kernels.shapes.links import add_links, index_links
from pliant._kernels.shapes.liquid_fittings import add_drains, add_emitters
from pliant._kernels.shapes.liquid_solids import first_obstacle_met
from pliant._kernels.shapes.liquids import add_liquids_behind, add_liquids_in_front, trace_liquids
from pliant._kernels.shapes.obstacles import add_obstacles
from pliant._kernels.shapes.particles import (
    add_grabs,
    add_particles,
    index_particles,
    place_particles,
)
from pliant._kernels.shapes.scenery import add_scenery, last_of_kind, scenery_look
from pliant._kernels.shapes.shadows import add_shadows, cast_shadows
from pliant._kernels.shapes.sheets import add_sheets, index_sheets
from pliant._kernels.shapes.streamers import add_streamers
from pliant._kernels.shapes.walkers import add_walkers, index_walkers
from pliant._layout.drawing import BACKDROP, OBSTACLES, THINGS, Drawing
from pliant._layout.rows import NONE
from pliant._layout.scenery import SHADOWS
from pliant._layout.state import DONE, FULL, State

drawing_at, state_at = row_at(Drawing), row_at(State)


@kernel
def index(d: Drawing, s: State) -> None:
    index_bodies(d, s)
    index_joints(d, s)
    index_obstacles_and_creatures(d, s)
    index_walkers(d, s)
    index_sides(d, s)
    index_sheets(d, s)
    index_links(d, s)
    index_particles(d, s)


@kernel
def add_things(d: Drawing, s: State) -> None:
    place_particles(d, s)
    color_creatures(d, s)
    add_sheets(d, s)
    add_links(d, s)
    add_rails(d, s)
    add_closed_bodies(d, s, False)
    add_closed_bodies(d, s, True)
    add_particles(d, s)
    add_joints(d, s)
    add_streamers(d, s)
    add_creatures(d, s)
    add_walkers(d, s)
    add_faces(d, s)
    add_followers(d, s)
    add_drains(d, s)
    add_liquids_in_front(d, s)
    add_emitters(d, s)
    add_grabs(d, s)


@kernel
def add_world(d: Drawing, s: State) -> None:
    untouched = first_obstacle_met(s)
    if d.viewport.layers & OBSTACLES:
        add_obstacles(d, s, 0, untouched)
    if d.viewport.layers & THINGS:
        add_liquids_behind(d, s)
    if d.viewport.layers & OBSTACLES:
        add_obstacles(d, s, untouched, len(s.obstacles))
    if d.viewport.layers & THINGS:
        add_things(d, s)


@kernel
def is_full(d: Drawing) -> bool:
    return overflowed(d.out.shapes) | overflowed(d.out.vertices) | overflowed(d.out.indices)


def build_shapes(address: int) -> int:
    d = drawing_at(address)
    s, out = state_at(d.state), d.out
    if d.stale:
        if not make_room(d, s):
            return FULL
        index(d, s)
        d.stale = False
    d.lag = 1.0 - s.settings.interpolation_alpha
    resize(out.shapes, 0)
    resize(out.vertices, 0)
    resize(out.indices, 0)
    if d.viewport.layers & BACKDROP:
        add_backdrop(d, s)
    if d.viewport.layers & THINGS and not trace_liquids(d, s):
        return FULL
    has_size, shadows = d.viewport.high.x < inf, last_of_kind(d, s, SHADOWS)
    if d.viewport.layers & OBSTACLES:
        add_scenery(d, s, False)
    counts = len(out.shapes), len(out.vertices), len(out.indices)
    add_world(d, s)
    if shadows != NONE and has_size and d.viewport.layers & OBSTACLES and not is_full(d):
        # They lie behind what casts them, which is therefore added again.
        if not cast_shadows(d, scenery_look(d, s, shadows), counts[0]):
            return FULL
        resize(out.shapes, counts[0])
        resize(out.vertices, counts[1])
        resize(out.indices, counts[2])
        add_shadows(d, scenery_look(d, s, shadows))
        add_world(d, s)
    if d.viewport.layers & OBSTACLES:
        add_scenery(d, s, True)
        if has_size and d.viewport.background != NONE:
            shade_beyond_walls(d, s)
    return FULL if is_full(d) else DONE
