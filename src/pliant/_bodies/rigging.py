"""A jelly's bones, and the hold that pulls it to their pose."""

from typing import Any

import numpy as np

from pliant._base import check
from pliant._base.check import Floats, Ints, Point, Points
from pliant._base.geometry import nearest_rows, norm, rotated
from pliant._bodies.regions import Flags, chosen, sample_points, share_within
from pliant._errors import BadValueError
from pliant._layout.rows import NONE
from pliant._store.column_ranges import MOST_HOLD
from pliant._world.handles.handle import row_in
from pliant._world.objects.bones import Bone
from pliant._world.objects.closed import ClosedBody
from pliant._world.objects.particles import set_pinned
from pliant._world.style import Style

LEAST_HOLD_DAMPING = 0.15
"""As a ratio, so that even a jelly with no damping comes to rest."""
_NO_MARK = Style(visible=False)
"""A bone's pins are not drawn as pins."""


class RiggedBody(ClosedBody):
    """A mesh that may have bones."""

    @property
    def triangles(self) -> Ints:
        """`(m, 3)`: its mesh, as rows of `positions`."""
        table, rows = self._scope.store["triangles"], self._part_rows("triangles")
        corners = np.column_stack([table[corner][rows] for corner in "abc"])
        return check.read_only(np.searchsorted(self._part_rows("particles"), corners))

    @property
    def bones(self) -> dict[str, Bone]:
        """By their names within it. A held jelly that was given none has one, `"root"`."""
        notes = self._scope.store.notes
        return {notes.get(b._id, {}).get("label", str(b._id)): b for b in self._parts("bones")}

    @property
    def hold(self) -> float:
        """In hertz. Above 0 it has no weight, and springs back to the pose that it was made in."""
        return float(self._record["hold"])

    @hold.setter
    def hold(self, hold: float) -> None:
        hold = check.number("hold", hold, 0, MOST_HOLD)
        if hold:
            self._about_to_vary("hold")
        if (hold > 0) != (self.hold > 0):
            self._scope.store.replan("bodies", self._row)
        if hold != self.hold:
            self._record["hold"] = hold
            self._tune_hold()
            self._wake()

    def _tune_hold(self) -> None:
        """Set its `hold_damping`."""

    def add_bone(
        self,
        outline: Points | None = None,
        *,
        name: str | None = None,
        parent: Bone | None = None,
        pivot: Point | None = None,
    ) -> Bone:
        """Make what lies within an outline a bone. One with no outline only carries others.

        It turns about `pivot`: by default its centre, or for a child its end nearest its `parent`.
        If the jelly has a name, the world knows the bone as `"jelly.bone"`.
        """
        within = None if outline is None else self._within("outline", outline)
        return self._add_bone(within, name, parent, pivot)

    def _samples(self) -> Floats:
        return sample_points(self.positions[self.triangles])

    def _within(self, name: str, outline: Any) -> Flags:
        return chosen(name, share_within(name, outline, self._samples()))

    def _about_to_vary(self, name: str) -> None:
        super()._about_to_vary(name)
        if name == "hold" and not len(self._part_rows("bones")):
            self._set_home(self._mean("rest_position") / self.growth)

    def _set_home(self, center: Floats, angle: float = 0) -> None:
        root = self._add_bone(None, "root", None, None)
        root.position, root.angle = center, angle
        self._share_out()

    def _add_bone(self, within: Flags | None, label: Any, parent: Any, pivot: Any) -> Bone:
        scope, label = self._scope, self._free_label(label)
        name = self.name and f"{self.name}.{label}"
        above = NONE if parent is None else row_in(scope, "parent", parent, Bone)
        if parent is not None and parent.body is not self:
            raise BadValueError(f"parent must be a bone of the same jelly, not {parent!r}")
        own = np.empty(0, np.intp) if within is None else np.unique(self.triangles[within])
        turn, center, middle = self.angle, self.center, self._mean("rest_position")
        if pivot is not None:
            rest = middle + rotated(check.point("pivot", pivot) - center, -turn)
        else:
            rest = self._natural_pivot(own, parent) if len(own) else middle
        pose: dict[str, Any] = {"position": center + rotated(rest - middle, turn), "angle": turn}
        pose = pose if parent is None else {"position": rest}
        with self._adding():
            free = None if name and scope.has_name(name) else name
            bone: Bone = scope.add_one("bones", free, parent=above, pivot=rest, **pose)
        scope.store.notes.setdefault(bone._id, {})["label"] = label
        set_pinned(scope, stiff := self._part_rows("particles")[own], True)
        self._share_out(stiff, bone._row)
        return bone

    def _free_label(self, label: Any) -> str:
        taken = self.bones
        if label is None:
            return next(
                name for k in range(len(taken) + 1) if (name := f"bone {k + 1}") not in taken
            )
        if not check.instance("name", label, str) or label in taken:
            raise BadValueError(f"name must be one that no other bone of the jelly has: {label!r}")
        return str(label)

    def _natural_pivot(self, own: Ints, parent: Bone | None) -> Floats:
        members = self._members
        rest, masses = members["rest_position"][own], members["mass"][own]
        if parent is not None and len(theirs := parent._stiff_rows):
            others = self._scope.store["particles"]["rest_position"][theirs]
            gaps = norm(rest - others[nearest_rows(rest, others)])
            masses = masses * (gaps <= gaps.min() + self._spread() / 2)
        return (masses[:, None] * rest).sum(axis=0) / masses.sum()  # type: ignore[no-any-return]

    def _share_out(self, stiff: Any = (), bone: Any = NONE) -> None:
        """Make these particles stiff in a bone, and give each other one to the nearest bone."""
        store, rows = self._scope.store, self._part_rows("particles")
        table, bones = store["bone_members"], self._part_rows("bones")
        owners, ours = np.full(len(rows), NONE), np.isin(table["particle"], rows)
        kept = table.rows[ours & table["stiff"]]
        owners[rows.searchsorted(kept["particle"])] = kept["owner"]
        owners[rows.searchsorted(stiff)] = bone
        table.fill(table.rows[~ours])
        store.changed("bodies", self._row)
        if not len(bones):
            self.hold = 0
            return
        rest, is_stiff = self._members["rest_position"], owners != NONE
        if is_stiff.any():
            store["particles"]["style"][rows[is_stiff]] = store.style_number(_NO_MARK)
            owners = owners[is_stiff][nearest_rows(rest, rest[is_stiff])]
        owners = np.where(owners == NONE, bones[0], owners)
        for owner in np.unique(owners).tolist():
            own = owners == owner
            homes = self._scope.handle("bones", owner)._posed(rest[own])
            columns = {"particle": rows[own], "home": homes, "stiff": is_stiff[own]}
            store.add("bone_members", len(homes), owner=owner, **columns)

    def _teleport(self, places: Floats, shift: Floats, turn: float) -> None:
        """Bones that carry it go along, or they would drag it back."""
        center = self.center
        if any(len(bone._stiff_rows) for bone in self._parts("bones")):
            for root in (bone for bone in self._parts("bones") if bone.parent is None):
                root.position = center + shift + rotated(root.position - center, turn)
                root.angle += turn
        super()._teleport(places, shift, turn)


class RigBeforeCut:
    """Hands a jelly's bones on to its pieces."""

    def __init__(self, body: RiggedBody) -> None:
        store, self._bones, self._hold = body._scope.store, body._parts("bones"), body.hold
        members = store["bone_members"].rows
        stiff = members[members["stiff"] & np.isin(members["owner"], body._part_rows("bones"))]
        stiff = stiff[store["particles"]["pinned"][stiff["particle"]]]
        self._owners, self._rest = (
            stiff["owner"],
            store["particles"]["rest_position"][stiff["particle"]],
        )

    def hand_to(self, pieces: list[Any]) -> None:
        """Stiff bones stay with the piece that has most of them. With none, each piece is held."""
        if not self._bones:
            return
        if not len(self._owners):
            root = self._bones[0]
            for piece in pieces[1:]:
                piece._set_home(root._posed(piece._mean("rest_position")), root.angle)
                piece.hold = self._hold
            pieces[0]._share_out()
            return
        scope, particles = pieces[0]._scope, pieces[0]._scope.store["particles"]
        rows = np.concatenate([piece._part_rows("particles") for piece in pieces])
        stiff = rows[nearest_rows(self._rest, particles["rest_position"][rows])]
        keeper = scope.handle("bodies", np.bincount(particles["body"][stiff]).argmax())
        kept = particles["body"][stiff] == keeper._row
        set_pinned(scope, stiff[~kept], False)
        for bone in self._bones:
            bone._record["body"] = keeper._row
        scope.store.changed("bodies", [piece._row for piece in pieces])
        keeper._share_out(stiff[kept], self._owners[kept])
        for piece in pieces:
            piece.hold = self._hold if piece is keeper else 0
