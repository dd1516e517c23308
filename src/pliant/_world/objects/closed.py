"""Bodies that have an inside."""

import numpy as np

from pliant._base import check
from pliant._base.check import Floats
from pliant._base.geometry import best_turn, rotated, signed_area
from pliant._world.objects.body import Body
from pliant._world.objects.constraints import shape_angle


class ClosedBody(Body):
    """A body with an inside."""

    @property
    def outline(self) -> Floats:
        """`(k, 2)`: its outer boundary."""
        rings = self._rings
        return check.frozen(rings[0]) if rings else self.positions

    @property
    def area(self) -> float:
        """The area inside it, less its holes; negative when it is inside out."""
        return sum(map(signed_area, self._rings or [self.positions]))

    @property
    def angle(self) -> float:
        """How far it has turned since it was made, within half a turn. Setting it is a teleport.

        For a soft body, it is the turn that best fits its shape at rest to its shape now.
        """
        members = self._members
        return best_turn(members["rest_position"], members["position"], members["mass"])

    @angle.setter
    def angle(self, angle: float) -> None:
        turn = check.number("angle", angle) - self.angle
        self._teleport(self.center + rotated(self.positions - self.center, turn), np.zeros(2), turn)
        if self.upright:
            self._hold_angle(True)

    @property
    def upright(self) -> bool:
        """Whether it keeps its `angle`, whatever pushes on it."""
        return bool(self._scope.store["shapes"]["upright"][self._part_rows("shapes")].any())

    @upright.setter
    def upright(self, upright: bool) -> None:
        if check.flag("upright", upright) != self.upright:
            self._hold_angle(upright)
            self.spin = 0
            self._scope.store.replan("bodies", self._row)
            self._wake()

    def _hold_angle(self, upright: bool) -> None:
        row = self._turning_shape()
        shape = self._scope.store["shapes"].rows[row]
        shape["upright"], shape["upright_angle"] = upright, shape_angle(self._scope, row) * upright
