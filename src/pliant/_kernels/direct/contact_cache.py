"""Warm starting: each direct contact begins a step with the forces that it ended the last with.

They are kept in a table, so that a rewind is exact. That saves most of the iterations, and a stuck
point does not have to slip again to get its friction.
"""

from pliant._compiler.lang import append, inline, kernel, overflowed, resize
from pliant._kernels.contact.setup import pressure_of
from pliant._layout.rows import NONE
from pliant._layout.solver_scratch import Contact
from pliant._layout.state import State

POINT, EDGE, WALL_X, WALL_Y = range(4)
"""Which side a row's `particle` is, or which walls it touches."""


@inline
def _key(s: State, c: Contact) -> tuple[int, int, int, int]:
    """Its particle, the other particle or else the obstacle's point, and its feature."""
    count = len(s.particles)
    if c.pair == NONE:
        return c.p, NONE, NONE, WALL_X if c.normal.x != 0.0 else WALL_Y
    if c.p >= count:
        return c.a, NONE, c.p - count, EDGE
    return (c.p, NONE, c.a - count, POINT) if c.a >= count else (c.p, c.a, NONE, POINT)


@kernel
def index_cache(s: State) -> bool:
    """List the rows of each particle. False if there is no room."""
    if not resize(s.next_cached, len(s.contact_cache)):
        return False
    for k in range(len(s.contact_cache)):
        s.first_cached[s.contact_cache[k].particle] = NONE
    for k in range(len(s.contact_cache)):
        p = s.contact_cache[k].particle
        s.next_cached[k], s.first_cached[p] = s.first_cached[p], k
    return True


@kernel
def find_cached(s: State, c: Contact) -> int:
    particle, other, obstacle_point, feature = _key(s, c)
    k = s.first_cached[particle]
    if not 0 <= k < len(s.contact_cache) or s.contact_cache[k].particle != particle:
        return NONE  # what an earlier step left there
    while k != NONE:
        row = s.contact_cache[k]
        if row.other == other and row.obstacle_point == obstacle_point and row.feature == feature:
            break
        k = s.next_cached[k]
    return k


@kernel
def list_cache(s: State) -> bool:
    """Fill `next_contact_cache`. False if there is no room."""
    resize(s.next_contact_cache, 0)
    for k in range(len(s.direct_contacts)):
        c = s.direct_contacts[k].contact
        if c.normal_lambda != 0.0 and pressure_of(c) > 0.0:
            row = s.next_contact_cache[append(s.next_contact_cache)]
            row.particle, row.other, row.obstacle_point, row.feature = _key(s, c)
            row.normal_force = pressure_of(c) / (s.h * s.h)
            row.friction_force = s.direct_contacts[k].friction_base
    s.cache_changed = len(s.contact_cache) + len(s.next_contact_cache) > 0
    return not overflowed(s.next_contact_cache)
