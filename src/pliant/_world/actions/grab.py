"""Picking things up, dragging them and throwing them."""

from pliant._base import check
from pliant._base.check import Floats, Point
from pliant._base.geometry import blended
from pliant._store.hand import choose_hold, move_grab
from pliant._world.handles.columns import LiveColumn
from pliant._world.handles.handle import Handle
from pliant._world.handles.scope import Scope
from pliant._world.objects.moves import Glide, note_move
from pliant._world.objects.particles import Particle


class Grab(Handle, table="grabs"):
    """A hand that holds a particle or a point inside a body, or that draws liquid along."""

    target = LiveColumn[Floats]("Where the hand is going.")
    liquid_reach = LiveColumn[float](
        "How far round it liquid is drawn along: five spacings if it took hold of that, else 0.",
        check.not_negative,
    )

    @property
    def particle(self) -> Particle | None:
        """The particle that bears most of the pull, or None if it holds only liquid."""
        members = self._scope.store["grab_members"].rows
        members = members[members["owner"] == self._row]
        if not len(members):
            return None
        row = members["particle"][members["weight"].argmax()]
        return self._scope.handle("particles", row)  # type: ignore[no-any-return]

    def move_to(self, point: Point) -> None:
        """Drag toward a point, over the next step or `advance`. A pin goes there, and stays."""
        move_grab(self._scope.store, self._row, check.point("point", point))
        note_move(self)

    def _glide(self, steps: float) -> Glide:
        goal = self.target
        return lambda left: self.move_to(blended(self._record["start"], goal, 1 / left))

    def release(self) -> None:
        """Let go. What was held keeps its velocity, so a release on the move is a throw."""
        self.remove()


def start_grab(scope: Scope, point: Floats, reach: float | None, name: str | None) -> Grab | None:
    scope.check_name(name)
    held, columns = choose_hold(scope.store, point, reach)
    if not (len(held) or columns["liquid_reach"]):
        return None
    grab: Grab = scope.add_one("grabs", name, start=point, target=point, **columns)
    members = {column: held[column] for column in ("particle", "weight")}
    scope.store.add("grab_members", len(held), owner=grab._row, **members)
    return grab
