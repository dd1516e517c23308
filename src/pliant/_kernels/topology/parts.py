"""Cuts the tables into parts, and finds how many of the old parts an edit has left as they were.

A cut before a particle is allowed if, in every table, the rows that refer to earlier particles
refer to no later ones, and come first. Each part ends at the first such cut past its least size,
so the parts follow from the tables alone, whatever the edits that led to them.
"""

from collections.abc import Callable
from itertools import pairwise

from pliant._compiler.lang import append, inline, kernel, resize
from pliant._compiler.lang.tables import clear_row, getter
from pliant._kernels.topology.members import span_members
from pliant._layout.driver import NEW_PLAN
from pliant._layout.plan import LEAST_PART, Part
from pliant._layout.rows import NONE
from pliant._layout.solver_scratch import PINNED
from pliant._layout.span import Span
from pliant._layout.state import State
from pliant._layout.tables import CONSTRAINT_ENDS

Visit = Callable[[State, Part], None]
MEMBERS = {owners + "s": owners + "_members" for owners in ("area", "shape", "outline", "grab")}


@kernel
def replan_from(s: State, p: int) -> None:
    """Drop the plan of this particle's part, and of those after it. With `NONE`, drop it all."""
    driver = s.driver
    while driver.kept_parts > 0 and s.parts[driver.kept_parts - 1].particles.end > p:
        driver.kept_parts -= 1
    driver.planned, driver.news = False, driver.news | NEW_PLAN


@inline
def _tie(s: State, p: int, q: int, most: int) -> int:
    """Forbid the cuts from the lower of two particles to the highest that the table has named."""
    lower, most = min(p, q), max(most, max(p, q))
    s.uses[lower], s.earliest = max(s.uses[lower], most), min(s.earliest, lower)
    return most


@inline
def _include(span: Span, p: int) -> None:
    span.first, span.end = min(span.first, p) if span.end > 0 else p, max(span.end, p + 1)


@kernel
def _tie_bodies(s: State, kept: Part) -> None:
    for body in range(kept.bodies.end, len(s.bodies)):
        s.body_spans[body].first = s.body_spans[body].end = 0
    oldest = kept.bodies.end
    for p in range(kept.particles.end, len(s.particles)):
        oldest, s.uses[p] = _add_to_body(s, s.particles[p].body, p, oldest), p
    for i in range(kept.links.end, len(s.links)):
        link = s.links[i]
        if link.body != s.particles[link.a].body:
            oldest = _add_to_body(s, link.body, link.a, oldest)
    for i in range(kept.outline_members.end, len(s.outline_members)):
        member = s.outline_members[i]
        if s.outlines[member.owner].body != s.particles[member.particle].body:
            oldest = _add_to_body(s, s.outlines[member.owner].body, member.particle, oldest)
    most = 0
    for body in range(oldest, len(s.bodies)):
        if s.body_spans[body].end > 0:
            most = _tie(s, s.body_spans[body].first, s.body_spans[body].end - 1, most)


@inline
def _add_to_body(s: State, body: int, p: int, oldest: int) -> int:
    if body == NONE:
        return oldest
    _include(s.body_spans[body], p)
    return min(oldest, body)


@kernel
def _tie_joints(s: State, kept: Part) -> None:
    """And the exceptions that they and links make."""
    most = 0
    for k in range(kept.joints.end, len(s.joints)):
        joint = s.joints[k]
        most = _tie(s, joint.a, joint.a if joint.b == NONE else joint.b, most)
        most = _tie(s, joint.a, joint.a if joint.link == NONE else s.links[joint.link].a, most)
        for shape in (joint.shape_a, joint.shape_b):
            if shape != NONE and s.shape_states[shape].members.end > 0:
                member = s.shape_members[s.shape_states[shape].members.first]
                most = _tie(s, joint.a, member.particle, most)
    most = 0
    for i in range(kept.collision_exceptions.end, len(s.collision_exceptions)):
        row, p = s.collision_exceptions[i], s.collision_exceptions[i].particle
        most = _tie(s, p, p if row.link == NONE else s.links[row.link].a, most)
        most = _tie(s, p, p if row.joint == NONE else s.joints[row.joint].a, most)


def _ties_of_ends(earlier: Visit, table: str, first: str, second: str) -> Visit:
    of, first_of, second_of = map(getter, (table, first, second))

    @inline
    def tie(s: State, kept: Part) -> None:
        earlier(s, kept)
        most = 0
        for i in range(of(kept).end, len(of(s))):
            most = _tie(s, first_of(of(s)[i]), second_of(of(s)[i]), most)

    return tie


def _ties_of_members(earlier: Visit, table: str) -> Visit:
    of = getter(table)

    @inline
    def tie(s: State, kept: Part) -> None:
        earlier(s, kept)
        members, most = of(s), 0
        for i in range(of(kept).end, len(members)):
            before = i - (i > 0 and members[i - 1].owner == members[i].owner)
            most = _tie(s, members[before].particle, members[i].particle, most)

    return tie


def _span_of_rows(earlier: Visit, table: str, column: str) -> Visit:
    """The rows of earlier particles come first, so the span's end is found by bisection."""
    of, particle_of = getter(table), getter(column)

    @inline
    def find(s: State, part: Part) -> None:
        earlier(s, part)
        first = low = of(s.parts[len(s.parts) - 2]).end
        high = len(of(s))
        while low < high:
            middle = (low + high) >> 1
            inside = particle_of(of(s)[middle]) < part.particles.end
            low, high = (middle + 1, high) if inside else (low, middle)
        of(part).first, of(part).end = first, low

    return find


def _span_of_owners(earlier: Visit, table: str, members: str) -> Visit:
    of, members_of = getter(table), getter(members)

    @inline
    def find(s: State, part: Part) -> None:
        earlier(s, part)
        end = members_of(part).end
        of(part).first = of(s.parts[len(s.parts) - 2]).end
        of(part).end = members_of(s)[end - 1].owner + 1 if end > 0 else 0
        if _is_last(part):
            of(part).end = len(of(s))

    return find


@inline
def _is_last(part: Part) -> bool:
    """It takes the rows that have no particles, and is never kept."""
    return part.particles.end - part.particles.first < LEAST_PART


@inline
def _tie_special(s: State, kept: Part) -> None:
    _tie_bodies(s, kept)
    _tie_joints(s, kept)


@inline
def _span_special(s: State, part: Part) -> None:
    before = s.parts[len(s.parts) - 2]
    part.bodies.first = part.bodies.end = before.bodies.end
    for body in range(part.bodies.first, len(s.bodies)):
        if s.body_spans[body].end > part.particles.end:
            break
        if s.body_spans[body].end > 0 or _is_last(part):
            part.bodies.end = body + 1
    part.obstacles.first = part.obstacles.end = len(s.obstacles)
    part.obstacle_points.first = part.obstacle_points.end = len(s.obstacle_points)


def _visitors() -> tuple[Visit, Visit]:
    tie: Visit = _tie_special
    span: Visit = _span_special
    for table, ends in {"links": "ab", "anchor_members": ("owner", "particle")}.items():
        tie, span = _ties_of_ends(tie, table, *ends), _span_of_rows(span, table, ends[0])
    for table, columns in CONSTRAINT_ENDS.items():
        span = _span_of_rows(span, table, columns[0])
        for first, second in pairwise([*columns, columns[0]][: max(len(columns), 2)]):
            tie = _ties_of_ends(tie, table, first, second)
    for owners, members in MEMBERS.items():
        tie, span = _ties_of_members(tie, members), _span_of_rows(span, members, "particle")
        span = _span_of_owners(span, owners, members)
    span = _span_of_rows(span, "joints", "a")
    return tie, _span_of_rows(span, "collision_exceptions", "particle")


_tie_rows, _span_rows = _visitors()


@kernel
def keep_parts(s: State) -> None:
    """Drop the parts that were changed from outside the solver. The first is made anew."""
    driver, first = s.driver, s.parts[0]
    same = first.obstacles.end == len(s.obstacles)
    if driver.kept_parts == 0 or not (same and first.obstacle_points.end == len(s.obstacle_points)):
        driver.kept_parts, driver.contact_parts = 1, 0
        clear_row(first)
        first.obstacles.end, first.obstacle_points.end = len(s.obstacles), len(s.obstacle_points)
        first.totals.groups = first.totals.mesh_choices = PINNED + 1
        first.totals.first_pinned_range = NONE
    elif driver.kept_parts > 1 and _is_last(s.parts[driver.kept_parts - 1]):
        driver.kept_parts -= 1


@kernel
def cut_parts(s: State) -> None:
    """Drop the parts that later rows now refer to, and cut all that follows the rest."""
    driver, settled = s.driver, False
    while not settled:
        s.earliest = start = s.parts[driver.kept_parts - 1].particles.end
        span_members(s, s.parts[driver.kept_parts - 1])
        _tie_rows(s, s.parts[driver.kept_parts - 1])
        settled = s.earliest == start
        if not settled:
            replan_from(s, s.earliest)
    driver.contact_parts = min(driver.contact_parts, driver.kept_parts)
    resize(s.parts, driver.kept_parts)
    end, more = s.parts[driver.kept_parts - 1].particles.end, True
    while more:
        part = s.parts[append(s.parts)]
        part.particles.first, last = end, end + LEAST_PART - 1
        while end <= min(last, len(s.particles) - 1):
            last, end = max(last, s.uses[end]), end + 1
        part.particles.end = end
        _span_rows(s, part)
        more = not _is_last(part)
