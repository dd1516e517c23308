"""The part of `World` that copies things, and rearranges them."""

from collections.abc import Sequence
from typing import Any

from pliant._base import check
from pliant._base.check import Point
from pliant._world.actions.copying import add_copies
from pliant._world.actions.transforming import Similarity, transform
from pliant._world.handles.handle import Handle
from pliant._world.handles.scope import Scope


class EditingMethods:
    _scope: Scope

    def add_copies(self, things: Sequence[Handle], *, offset: Point = (0, 0)) -> list[Any]:
        """Copy things of this world or another, with the links and joints among them.

        It returns the copy of each. Names, motions and liquids are not copied.

        >>> import pliant
        >>> world = pliant.World()
        >>> crate = pliant.Rigid.box(world, (0, 0), (20, 10))
        >>> world.add_copies([crate], offset=(50, 0))[0].center.round(6) + 0
        array([50.,  0.])
        """
        shift = check.point("offset", offset)
        copies = add_copies(self._scope, things)
        self.transform(copies, offset=shift)
        return copies

    def transform(
        self,
        things: Sequence[Handle],
        *,
        about: Point = (0, 0),
        offset: Point = (0, 0),
        angle: float = 0,
        scale: float = 1,
        mirror: bool = False,
    ) -> None:
        """Mirror things from left to right, scale and turn them `about` a point, and move them.

        It is a teleport. What joins them to each other or to the world goes along, and their mass
        follows their area. Creatures and walkers are only moved and resized.
        """
        change = Similarity(
            check.point("about", about),
            check.point("offset", offset),
            check.number("angle", angle),
            check.number("scale", scale, 1e-3, 1e3),
            check.flag("mirror", mirror),
        )
        transform(self._scope, things, change)
