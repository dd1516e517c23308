"""Jellies."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import inf, pi, sqrt
from typing import Any, Self

import numpy as np

from pliant._assets.drawings import drawing_art
from pliant._assets.lettering import EM, set_text
from pliant._assets.placement import Art, Placement
from pliant._assets.silhouettes import picture_art
from pliant._assets.svg import is_drawing
from pliant._assets.svg_document import open_drawing
from pliant._base import check
from pliant._base.check import Floats, Point, Points
from pliant._base.geometry import cross, nearest_rows
from pliant._base.options import options_of
from pliant._base.polygons import area_moments, clean_polygon
from pliant._base.rings import as_ring
from pliant._bodies.art_rig import PlacedArt, rig
from pliant._bodies.common import down, frame_round, weight_scale
from pliant._bodies.cutouts import cut_out
from pliant._bodies.cutting.mesh_rows import add_mesh_rows
from pliant._bodies.cutting.pieces import refill, surface_of
from pliant._bodies.materials import Material, MaterialBody, given, material_named
from pliant._bodies.meshing import TriangleMesh, mesh
from pliant._bodies.rigging import LEAST_HOLD_DAMPING, RigBeforeCut, RiggedBody
from pliant._store.mesh_cut import cut_mesh
from pliant._world.handles.scope import scope_of
from pliant._world.objects.body import Body
from pliant._world.objects.particles import AT_REST
from pliant._world.style import Style, StyleLike, parse_style
from pliant._world.world import World

SKIN = 0.06
"""How far its surface lies outside its outline, as a share of the mesh's spacing."""
BULK = 5.0
"""The bulk modulus over the shear modulus. Much more, and linear triangles would lock."""
TEXT_COLOR = (255, 190, 72, 255)


class Jelly(MaterialBody, RiggedBody):
    """An elastic solid of any outline, with or without holes, meshed with triangles.

    `softness` is the share of its height by which a block of it sags under its own weight, whatever
    its `spacing`. `damping` is a ratio: 0 wobbles for ever and 1 not at all. `plasticity` runs from
    0, which springs back, to 1, which keeps every dent. A `material` names values for all of these.

    Each of `regions` has an `outline` and a `softness` of its own, and each of `bones` has the
    arguments of `add_bone`. With a `hold`, in hertz, it springs back to where it was made.

    >>> jelly = Jelly(World(), [(0, 0), (90, 0), (90, 60), (0, 60)], material="clay")
    >>> round(jelly.area)
    5400
    """

    def __init__(
        self,
        world: World,
        outline: Points,
        *,
        holes: Sequence[Points] = (),
        spacing: float | None = None,
        mass: float = 1,
        material: str | None = None,
        softness: float | None = None,
        damping: float | None = None,
        plasticity: float | None = None,
        hold: float = 0,
        regions: Sequence[Mapping[str, Any]] = (),
        bones: Sequence[Mapping[str, Any]] = (),
        velocity: Point = AT_REST,
        spin: float = 0,
        gravity_scale: float = 1,
        drag: float = 0,
        friction: float | None = None,
        restitution: float | None = None,
        stickiness: float = 0,
        layer: int = 1,
        mask: int = -1,
        name: str | None = None,
        style: StyleLike = None,
    ) -> None:
        stuff, mass = material_named(material), check.number("mass", mass, positive=True)
        if isinstance(outline, TriangleMesh):  # cut to fit a picture
            grid: TriangleMesh = outline
            rings = [grid.points[ring] for ring in grid.rings]
        else:
            rings = clean_polygon(outline, holes)
            grid = mesh(rings, spacing)
        height = max(float(np.ptp(rings[0] @ down(world))), sqrt(area_moments(rings)[0]) / 2)
        surface = stuff.surface(friction, restitution, layer, mask)
        with self.build(world, name=name, style=style):
            self._notes.update(
                spacing=grid.spacing,
                frame=frame_round(world, as_ring(rings[0])),
                height=height,
                weight=weight_scale(world, height),
                softness=_parse_softness(given(softness, stuff.softness)),
                damping=check.number("damping", given(damping, stuff.damping), 0),
                plasticity=check.number("plasticity", given(plasticity, stuff.plasticity), 0, 1),
            )
            self._fill(grid, mass, surface)
            self._set_options(gravity_scale, drag, stickiness)
            rig(self, regions, bones)
            self.hold = hold
            self._launch(velocity, spin)

    @classmethod
    @options_of(__init__, but=("holes",))
    def from_image(
        cls,
        world: World,
        path: Any,
        *,
        position: Point = (0, 0),
        scale: float = 1,
        background: Any = None,
        holes: bool = True,
        softness_map: Any = None,
        **options: Any,
    ) -> Self:
        """A jelly that has the shape of a picture, and wears it. It takes the options of `Jelly`.

        `position` is the picture's top left corner, and `scale` the size of one of its pixels. If
        nothing in it is transparent, a plain background is: give a colour as `background` to say
        which, or False to keep it all. `path` may also be a Pillow image or an array.

        `softness_map` is a grey picture laid over it: white is its `softness`, and black 100 times
        as stiff.
        """
        placement = Placement.of(position, scale, scope_of(world).world.y_up)
        art = picture_art(path, background, holes=check.flag("holes", holes))
        return cls._from_art(world, path, art, placement, holes, softness_map, options)

    @classmethod
    @options_of(__init__, but=("holes",))
    def from_svg(
        cls,
        world: World,
        path: Any,
        *,
        position: Point = (0, 0),
        scale: float = 1,
        holes: bool = True,
        softness_map: Any = None,
        **options: Any,
    ) -> Self:
        """A jelly in the shape and colours of an SVG drawing. See `from_image`.

        A region or a bone may name a `part` of it in place of an outline. A layer with `[bone]`,
        `[soft]` or `[stiff]` in its name becomes that.
        """
        placement = Placement.of(position, scale, scope_of(world).world.y_up)
        art = drawing_art(path)
        return cls._from_art(world, path, art, placement, holes, softness_map, options)

    @classmethod
    @options_of(__init__, but=("holes", "regions", "bones"))
    def from_text(
        cls,
        world: World,
        text: str,
        *,
        position: Point = (0, 0),
        size: float,
        font: Any = None,
        hold: float = 0,
        **options: Any,
    ) -> list[Self]:
        """A jelly for each visible character, with its dots and accents. See `Jelly` for options.

        `position` is the top left, `size` the em, and `font` a TrueType or OpenType file. Given a
        `name`, they are `"name.0"`, `"name.1"` and so on.

        >>> len(Jelly.from_text(World(), "Hé ho", size=80, hold=2))
        4
        """
        scope, scale = scope_of(world), check.number("size", size, positive=True) / EM
        page, name = Placement.of(position, scale, scope.world.y_up), options.pop("name", None)
        scope.check_name(name)
        style = parse_style(options.pop("style", None)) or Style()
        options |= {"hold": hold, "style": replace(style, color=style.color or TEXT_COLOR)}
        letters = []
        with scope.all_or_nothing():
            for number, character in enumerate(set_text(text, font)):
                placement = replace(page, position=page(np.array(character.origin)))
                own = options | {"name": name and f"{name}.{number}"}
                letters.append(cut_out(cls, world, character.art, placement, True, own))
        return letters

    @classmethod
    def _from_art(
        cls,
        world: World,
        path: Any,
        art: Art,
        placement: Placement,
        holes: bool,
        grey: Any,
        options: dict[str, Any],
    ) -> Self:
        regions, bones = options.pop("regions", ()), options.pop("bones", ())
        hold, drawing = options.pop("hold", 0), open_drawing(path) if is_drawing(path) else None
        with scope_of(world).all_or_nothing():
            jelly = cut_out(cls, world, art, placement, holes, options)
            rig(jelly, regions, bones, PlacedArt(art, placement, drawing), grey)
            jelly.hold = hold
        return jelly

    def set_softness(self, outline: Points, softness: float) -> None:
        """Give what lies within an outline a softness of its own."""
        self._set_gives(self._within("outline", outline), _parse_softness(softness) / self.softness)

    def _set_gives(self, triangles: Any, gives: Any) -> None:
        self._scope.store["triangles"]["give"][self._part_rows("triangles")[triangles]] = gives
        self._tune()
        self._scope.store.replan("bodies", self._row)

    def _fill(self, grid: TriangleMesh, mass: float, surface: dict[str, Any]) -> None:
        a, b, c = grid.points[grid.triangles.T]
        shares = np.bincount(grid.triangles.ravel(), np.repeat(abs(cross(b - a, c - a)), 3))
        particles = self.world.add_particles(
            grid.points,
            mass=mass * shares / shares.sum(),
            radius=SKIN * self._notes["spacing"],
            **surface,
        )
        indices = particles.indices
        self.world.add_triangles(indices[grid.triangles], shear=1, bulk=1)
        self.world.add_shape(particles, frequency=0)
        self.add_faces(indices[grid.triangles])
        for ring in grid.rings:
            self.add_outline(indices[ring])
        self._tune()

    def _tuned(self, density: float) -> tuple[dict[str, float], float]:
        """The columns of its triangles, and the damping of its shape."""
        notes = self._notes
        height = notes["height"] * self.growth
        # A column sags by density g H / 2E of its height.
        young = density * notes["weight"] * height / (2 * notes["softness"])
        shear, square = young * (BULK + 1) / (4 * BULK), notes["plasticity"] ** 2
        # Even the most plastic holds up its own weight, which strains its foot by 3.3 softnesses.
        yields = 4 * notes["softness"] / square if square else inf
        flow = 200 * notes["plasticity"]
        frequency = pi / 2 * sqrt(young / density) / height
        moduli = {"shear": shear, "bulk": BULK * shear, "yields": yields, "flow": flow}
        return moduli, 2 * notes["damping"] * frequency

    def _tune(self) -> None:
        rows, triangles = self._part_rows("triangles"), self._scope.store["triangles"]
        if not len(rows):
            return
        density = 2 * self.mass / cross(triangles["ab"][rows], triangles["ac"][rows]).sum()
        moduli, damping = self._tuned(density)
        gives = triangles["give"][rows]
        for column, power in (("shear", -1), ("bulk", -1), ("yields", 1), ("flow", 0)):
            triangles[column][rows] = moduli[column] * gives**power
        self._tune_hold()
        for shape in self._parts("shapes"):
            shape.damping = damping
        self._wake()

    def _tune_hold(self) -> None:
        self._record["hold_damping"] = max(self.damping, LEAST_HOLD_DAMPING) if self.hold else 0

    def _retune(self, **values: float) -> None:
        self._notes.update(values)
        self._tune()

    def _adopt_material(self, stuff: Material) -> None:
        self._retune(softness=stuff.softness, damping=stuff.damping, plasticity=stuff.plasticity)

    @property
    def softness(self) -> float:
        """The share of its height by which it sags under its own weight. Regions keep in step."""
        return float(self._notes["softness"])

    @softness.setter
    def softness(self, softness: float) -> None:
        self._retune(softness=_parse_softness(softness))

    @property
    def damping(self) -> float:
        """From 0, which wobbles for ever, to 1, which does not wobble."""
        return float(self._notes["damping"])

    @damping.setter
    def damping(self, damping: float) -> None:
        self._retune(damping=check.number("damping", damping, 0))

    @property
    def plasticity(self) -> float:
        """From 0, which springs back, to 1, which keeps every dent."""
        return float(self._notes["plasticity"])

    @plasticity.setter
    def plasticity(self, plasticity: float) -> None:
        self._retune(plasticity=check.number("plasticity", plasticity, 0, 1))

    def _spread(self) -> float:
        return float(self._notes["spacing"] * self.growth)

    def _slice(self, start: Floats, end: Floats) -> list[Body] | None:
        store, spacing = self._scope.store, self._spread()
        cut = cut_mesh(store, self._row, start, end, spacing, plastic=self.plasticity > 0)
        if cut is None:
            return []
        surface, tuning = surface_of(self) | {"radius": SKIN * spacing}, self._tuned(cut.density)

        def fill(pieces: list[Jelly]) -> None:
            add_mesh_rows(store, cut, np.array([piece._row for piece in pieces]), surface, *tuning)

        gives = store["triangles"]["give"].take(self._part_rows("triangles"))
        if (gives == 1).all() and not len(store["bones"]):
            return refill(self, cut.pieces, fill)
        middles, rigged = self._rest_middles(), RigBeforeCut(self)
        others: list[Any] = refill(self, cut.pieces, fill)
        for piece in (self, *others):
            piece._set_gives(slice(None), gives[nearest_rows(piece._rest_middles(), middles)])
        rigged.hand_to([self, *others])
        return others

    def _rest_middles(self) -> Floats:
        """Of its triangles."""
        return self._members["rest_position"][self.triangles].mean(axis=1)  # type: ignore[no-any-return]


def _parse_softness(softness: float) -> float:
    return check.number("softness", softness, 1e-6, 1)
