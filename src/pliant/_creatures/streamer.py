"""Ropes that hang from a moving point: hair, capes and tails."""

import cmath
from collections.abc import Mapping
from math import pi
from typing import Any

import numpy as np

from pliant._base import check
from pliant._base.check import Floats, Point
from pliant._base.geometry import as_plane, as_points, blended, norm
from pliant._bodies.rope import Rope
from pliant._creatures import anatomy, pursuit
from pliant._creatures.geometry import forwards
from pliant._errors import BadTypeError, BadValueError
from pliant._layout.rows import NONE
from pliant._world.handles.handle import Handle
from pliant._world.handles.scope import Scope, scope_of
from pliant._world.objects.moves import Glide, note_move
from pliant._world.style import StyleLike, parse_style
from pliant._world.world import World

JUMP = 0.75
"""A root that jerks by more than this share of the rope's length in one step has teleported."""


def hide_parts(scope: Scope, table: str, rows: Any, hidden: bool = True) -> None:
    """Hide the particles and links, since their body has a drawing of its own."""
    style = parse_style({"visible": False}) if hidden else None
    scope.store[table]["style"][rows] = scope.store.style_number(style)


def _carrier(scope: Scope, at: Any) -> tuple[dict[str, Any], complex, complex]:
    """The columns that say what carries a rope, where that is, and the way that it faces."""
    columns, store = pursuit.locate(scope, "at", at), scope.store
    place, facing = complex(*columns.pop("point")), 1 + 0j
    if "body" in columns:
        raise BadTypeError(f"at is {at!r}, a whole body; give one of its particles")
    if "part" in columns:
        facing = complex(*store["follower_parts"]["facing"][columns["part"]])
    elif "particle" in columns:
        joints = store["vertebrae"].rows
        for row in np.flatnonzero(joints["particle"] == columns["particle"]):
            spine = np.flatnonzero(joints["owner"] == joints["owner"][row])
            columns = {"creature": joints["owner"][row], "joint": row - spine[0]}
            facing = forwards(as_plane(joints["shown"][spine]))[row - spine[0]]
    return columns, place, facing


class Streamer(Rope):
    """Hair, a cape or a tail: a rope that trails from a moving point, and follows through.

    `at` is a point, which `move_to` then moves, or else a particle, a creature, a follower or one
    of its parts, which carries it. `offset` and `angle`, the way that it points at rest, turn with
    the carrier. `preset` is `"cape"`, `"hair"`, `"tail"` or a table of keys. A sudden move of more
    than `jump` is a teleport, which the whole rope takes without a whiplash.

    >>> world = World()
    >>> cape = Streamer(world, (0, 0), 60)
    >>> cape.move_to((5000, 0))
    >>> world.step()
    >>> bool(abs(cape.positions - (5000, 0)).max() < 61)
    True
    """

    def __init__(
        self,
        world: World,
        at: Point | Handle,
        length: float,
        *,
        preset: str | Mapping[str, Any] = "cape",
        offset: Point = (0, 0),
        angle: float = pi,
        jump: float | None = None,
        mass: float = 0.1,
        radius: float = 0,
        layer: int = 1,
        mask: int = -1,
        name: str | None = None,
        style: StyleLike = None,
    ) -> None:
        scope, text = scope_of(world), anatomy.text_of("streamer", preset, anatomy.RopePreset)
        preset_rope = anatomy.rope_preset_of(text)
        length = check.number("length", length, positive=True)
        jump = JUMP * length if jump is None else check.number("jump", jump, positive=True)
        arm = complex(*check.point("offset", offset))
        way = cmath.rect(1, check.number("angle", angle))
        carrier, place, facing = _carrier(scope, at)
        root, tip = as_points(place + (arm + way * length * np.arange(2)) * facing)
        super().__init__(
            world, root, tip, segments=preset_rope.segments, mass=mass, radius=radius, pin="start",
            damping=0, friction=0, layer=layer, mask=mask, name=name, style=style,
        )  # fmt: skip
        self._notes["preset"], store = text, scope.store
        rows = np.arange(-preset_rope.segments - 1, 0) + len(store["particles"])
        links = np.arange(-preset_rope.segments, 0) + len(store["links"])
        hide_parts(scope, "particles", rows)
        hide_parts(scope, "links", links)
        vectors = {"place": place, "facing": facing, "offset": arm, "way": way}
        columns = {key: as_points(value) for key, value in vectors.items()} | carrier
        columns |= {
            key: getattr(preset_rope, key) for key in ("posture", "drag", "weight", "flutter")
        }
        mount = store.add(
            "mounts", 1, rope=self._row, root=rows[0], length=length, jump=jump, **columns
        )[0]
        store["mounts"]["phase"][mount] = mount * 0.381966 % 1  # so that no two ripple alike
        along = np.linspace(0, 1, len(rows))[1:]
        store.add("mounted_particles", len(along), mount=mount, particle=rows[1:], along=along)
        wearer = store["creatures"]["body"][carrier["creature"]] if "creature" in carrier else NONE
        if wearer != NONE and radius:
            store.add("collision_exceptions", len(rows), link=links[0], particle=rows, body=wearer)

    @staticmethod
    def presets() -> dict[str, dict[str, Any]]:
        """A copy of each built-in preset, to read, or to change and pass as `preset`."""
        return anatomy.presets("streamer")

    @property
    def _mount(self) -> Any:
        mounts = self._scope.store["mounts"]
        return mounts.rows[np.searchsorted(mounts["rope"], self._row)]

    @property
    def target(self) -> Floats:
        """The point that it hangs from, before `offset`. Setting it is `move_to`."""
        return check.frozen(self._mount["place"])

    @target.setter
    def target(self, target: Point) -> None:
        self.move_to(target)

    def move_to(
        self, point: Point, heading: float | None = None, *, teleport: bool = False
    ) -> None:
        """Carry it to a point in the next step or `advance`, facing `heading`.

        With `teleport`, it goes at once and as a whole.
        """
        mount, place = self._mount, check.point("point", point)
        if max(mount["creature"], mount["particle"], mount["part"]) != NONE:
            raise BadValueError(f"{self!r} goes where its carrier does, so move that instead")
        teleport = check.flag("teleport", teleport)
        if heading is not None:
            mount["facing"] = as_points(cmath.rect(1, check.number("heading", heading)))
        mount["place"], mount["jumps"] = place, teleport or mount["jumps"]
        note_move(self)

    def _glide(self, steps: float) -> Glide | None:
        goal = self.target

        def glide(left: float) -> None:
            mount = self._mount
            arm = as_points(complex(*mount["offset"]) * complex(*mount["facing"]))
            here = self._scope.store["particles"]["position"][mount["root"]] - arm
            jumps = (
                mount["jumps"] or norm(goal - here - mount["move"] * left) > mount["jump"] * left
            )
            mount["place"] = goal if jumps else blended(here, goal, 1 / left)

        return glide

    def _on_link_broken(self) -> None:
        """The pieces are drawn as any rope's are."""
        hide_parts(self._scope, "links", self._part_rows("links"), hidden=False)
