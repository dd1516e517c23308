"""Links and springs."""

from functools import partial
from math import inf
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from pliant._base import check
from pliant._base.check import Floats, Ints, Numbers
from pliant._errors import BadValueError
from pliant._layout.rows import NONE
from pliant._world.handles.columns import Column, LiveColumn
from pliant._world.handles.handle import Handle, Handles, row_in
from pliant._world.handles.scope import Scope
from pliant._world.objects.anchors import add_collision_exceptions
from pliant._world.objects.own_colors import colors_of, set_colors
from pliant._world.objects.particles import Particle

if TYPE_CHECKING:
    from pliant._world.objects.body import Body

_positive_or_infinite = partial(check.number, positive=True, infinite=True)
parse_limit = partial(check.numbers, positive=True, infinite=True)
"""For forces and stiffnesses, where infinity stands for no limit."""


def spans(scope: Scope, a: Any, b: Any) -> Floats:
    """The distances between pairs of particles."""
    positions = scope.store["particles"]["position"]
    gap = positions.take(b, axis=0)  # several times as fast as indexing
    gap -= positions.take(a, axis=0)
    return np.sqrt(gap[..., 0] ** 2 + gap[..., 1] ** 2)  # type: ignore[no-any-return]


def strains(scope: Scope, rows: Any) -> Floats:
    """Stretch over rest length; 0 for a link that is broken, slack or of no length."""
    links = scope.store["links"].rows[rows]
    stretch = spans(scope, links["a"], links["b"]) - links["length"]
    idle = links["broken"] | (links["length"] == 0) | (links["slack"] & (stretch < 0))
    return check.frozen(np.where(idle, 0.0, stretch / np.where(idle, 1.0, links["length"])))


def link_columns(
    scope: Scope,
    pairs: Ints,
    length: Any,
    stiffness: Any,
    damping: Any,
    slack: Any,
    solid: Any,
    break_force: Any,
    crush_force: Any,
) -> dict[str, Any]:
    count, a, b = len(pairs), pairs[:, 0], pairs[:, 1]
    if np.count_nonzero(a == b):
        raise BadValueError(
            f"a link needs two particles, but both ends are particle {a[a == b][0]}"
        )
    rest = spans(scope, a, b) if length is None else check.numbers("length", length, count, 0)
    return {
        "a": a,
        "b": b,
        "length": rest,
        "next_length": rest,
        "stiffness": parse_limit("stiffness", stiffness, count),
        "damping": check.numbers("damping", damping, count, 0),
        "slack": check.flags("slack", slack, count),
        "solid": check.flags("solid", solid, count),
        "break_force": parse_limit("break_force", break_force, count),
        "crush_force": parse_limit("crush_force", crush_force, count),
    }


def set_rest_lengths(
    scope: Scope, rows: Any, lengths: Any, speed: float = inf, force: float = inf
) -> None:
    """Move rest lengths to new values, at a speed or else within one step.

    A link stops shortening while its tension is `force` or more.
    """
    table = scope.store["links"]
    table["next_length"][rows], table["reel_speed"][rows] = lengths, speed
    if np.any((table["reel_force"][rows] < inf) != (force < inf)):
        scope.store.replan("links", rows)  # one that can stall has rows of its own in the matrix
    table["reel_force"][rows] = force
    if scope.store.settings["steps"] == 0 and speed == force == inf:
        table["length"][rows] = lengths  # before the first step: apply at once, adding no speed
        scope.store.prestabilize_links(rows)
    if not table["driven"][rows].all():
        table["driven"][rows] = True
        scope.store.replan("links", rows)


def rest_lengths(scope: Scope, rows: Any) -> Floats:
    links = scope.store["links"].rows[rows]
    immediate = (links["reel_speed"] == inf) & (links["reel_force"] == inf)
    return check.frozen(np.where(immediate, links["next_length"], links["length"]))


def break_links(scope: Scope, rows: Ints) -> None:
    """Mark links as broken, and remove whatever held things together across them."""
    scope.store.break_links(rows)
    note_breaks(scope)


def note_breaks(scope: Scope) -> None:
    """After the kernels have broken something."""
    store = scope.store
    for identity in scope.owned_handles.keys() & store.note_removal():
        del scope.owned_handles[identity]
    if len(ropes := store["mounts"]["rope"]):
        for row in ropes[store.work["burst"].contents[ropes]]:
            scope.handle("bodies", row)._on_link_broken()


class Link(Handle, table="links"):
    """Keeps two particles a length apart, rigidly or as a spring."""

    tension = Column[float](
        "The force in it, positive when pulled. A rigid link gives its mean over the last step."
    )
    broken = Column[bool]("Whether it has snapped. A broken link does nothing.")
    stiffness = Column[float]("Force per length; infinite if rigid.", _positive_or_infinite)
    damping = Column[float]("Force per speed of stretching.", check.not_negative)
    slack = Column[bool]("Whether it resists stretching only.", check.flag)
    solid = Column[bool]("Whether it collides, as thick as its thinner end.", check.flag)
    amplitude = Column[float](
        "A muscle's swing, as a share of its length.", partial(check.number, low=0, high=0.95)
    )
    frequency = LiveColumn[float]("A muscle's beats a second.", check.not_negative)
    phase = LiveColumn[float]("Where in its beat a muscle is at time 0.", check.number)
    break_force = LiveColumn[float]("The tension at which it snaps.", _positive_or_infinite)
    crush_force = LiveColumn[float]("The compression at which it breaks.", _positive_or_infinite)

    @property
    def body(self) -> "Body | None":
        """The body that it is part of."""
        row = self._record["body"]
        return None if row == NONE else self._scope.handle("bodies", row)

    @property
    def a(self) -> Particle:
        """One end. Set it to connect the link elsewhere."""
        return self._scope.handle("particles", self._record["a"])  # type: ignore[no-any-return]

    @a.setter
    def a(self, particle: Particle) -> None:
        self._reconnect("a", "b", particle)

    @property
    def b(self) -> Particle:
        """The other end."""
        return self._scope.handle("particles", self._record["b"])  # type: ignore[no-any-return]

    @b.setter
    def b(self, particle: Particle) -> None:
        self._reconnect("b", "a", particle)

    @property
    def _woken(self) -> Any:
        return [self._record["a"], self._record["b"]]

    def _reconnect(self, end: str, other: str, particle: Particle) -> None:
        record, row = self._record, row_in(self._scope, end, particle, Particle)
        if row == record[other]:
            raise BadValueError(f"{end} is {particle!r}, which is already the link's other end")
        self._wake()
        record[end], record["last_tension"] = row, 0
        self._scope.remove(
            "collision_exceptions", self._scope.store["collision_exceptions"]["link"] == self._row
        )
        add_collision_exceptions(self._scope, np.array([self._row]))
        self._scope.store.prestabilize_links(self._row)
        self._scope.store.changed("links", self._row)

    @property
    def length(self) -> float:
        """Its length at rest. A new one takes hold in the course of the next step."""
        return float(rest_lengths(self._scope, self._row))

    @length.setter
    def length(self, length: float) -> None:
        set_rest_lengths(self._scope, self._row, check.number("length", length, 0))

    @property
    def strain(self) -> float:
        """How far it is stretched, as a share of its length at rest."""
        return float(strains(self._scope, self._row))


class Links(Handles[Link], table="links"):
    """A sequence of `Link`, whose values can be read all at once."""

    @property
    def pairs(self) -> Ints:
        """`(m, 2)`: the indices of their ends."""
        links = self._scope.store["links"]
        return check.read_only(
            np.column_stack([links[end][self._rows] for end in "ab"]).astype(np.intp)
        )

    @property
    def lengths(self) -> Floats:
        """`(m,)`: their lengths at rest, which can be set."""
        return rest_lengths(self._scope, self._rows)

    @lengths.setter
    def lengths(self, lengths: Numbers) -> None:
        set_rest_lengths(self._scope, self._rows, check.numbers("lengths", lengths, len(self), 0))

    @property
    def colors(self) -> Floats:
        """`(m, 4)`: their own colours, drawn in place of their styles'; NaN where one has none.

        Set it to one colour, to an `(m, 3)` or `(m, 4)` array from 0 to 255, or to None.
        """
        return colors_of(self._scope, "links", self._rows)

    @colors.setter
    def colors(self, colors: Any) -> None:
        set_colors(self._scope, "links", self._rows, colors)

    @property
    def broken(self) -> NDArray[np.bool_]:
        """`(m,)`: which have snapped."""
        return check.read_only(self._scope.store["links"]["broken"][self._rows])

    @property
    def tensions(self) -> Floats:
        """`(m,)`: the force in each, positive when pulled."""
        return self._read("tension")

    @property
    def strains(self) -> Floats:
        """`(m,)`: how far each is stretched, as a share of its length at rest."""
        return strains(self._scope, self._rows)
