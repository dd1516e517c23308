"""What is painted over the scene: the tools' marks, tension, velocity, contacts and the mesh."""

from collections.abc import Iterator, Sequence

import numpy as np

from pliant import Jelly, World
from pliant._base.geometry import Plane, as_plane
from pliant._playground.editor.marks import ArrowMark, KnobMark, LineMark, Mark, RingMark
from pliant._playground.editor.viewport import Floats
from pliant._playground.window import theme
from pliant._playground.window.force_colors import load_colors, relative_loads
from pliant._world.handles.scope import scope_of
from pliant.draw import Camera
from pliant.draw._shapes import Batch, Paint, Strokes, discs, segments

ROLES = {
    "hovered": (*theme.SKY, 220),
    "selected": (255, 255, 255, 235),
    "sketch": (*theme.ACCENT, 255),
    "harm": (*theme.HARM, 255),
    "trail": (*theme.ACCENT, 255),
    "earlier": (255, 255, 255, 150),
    "weight": (*theme.SKY, 255),
    "push": (*theme.HARM, 255),
    "pull": (*theme.TEAL, 255),
}
SHADE = (*theme.GROUND, 110)
"""Round every mark, so that it shows on any background."""
FARTHEST = 1e6
"""Pixels. Points further out are drawn in to here."""
ARROW_SECONDS = 0.08
MOST_ARROWS = 1200
_CIRCLE = np.exp(2j * np.pi * np.arange(49) / 48)


class OverlayPainter:
    def __init__(self, camera: Camera, scale: float) -> None:
        self._camera, self._scale = camera, scale

    def _project(self, points: Floats) -> Plane:
        camera, points = self._camera, np.reshape(points, (-1, 2))
        reach = FARTHEST / camera.zoom
        near = np.clip(points, camera.center - reach, camera.center + reach)
        return as_plane(camera.to_screen(near)) if len(near) else np.empty(0, complex)

    def marks(self, marks: Sequence[Mark]) -> Iterator[Batch]:
        for role, color in ROLES.items():
            lines, knobs = [], []
            for mark in (mark for mark in marks if mark.role == role):
                if isinstance(mark, LineMark):
                    points = self._project(mark.points)
                    lines.append(np.append(points, points[:1]) if mark.closed else points)
                elif isinstance(mark, RingMark):
                    radius = min(mark.radius * self._camera.zoom, FARTHEST) + 3 * self._scale
                    lines.append(self._project(mark.center) + radius * _CIRCLE)
                elif isinstance(mark, ArrowMark):
                    lines.append(
                        self._arrow(*self._project(np.array([mark.tail, mark.tail + mark.way])))
                    )
                elif isinstance(mark, KnobMark):
                    knobs.append(self._project(mark.center))
            if lines := [line for line in lines if len(line)]:
                ends, paint = np.cumsum(list(map(len, lines))), Paint(color, SHADE, self._scale)
                yield Strokes(np.concatenate(lines), 0.9 * self._scale, ends, paint)
            if knobs:
                paint = Paint((255, 255, 255, 255), color, 2 * self._scale)
                yield discs(np.concatenate(knobs), 3.5 * self._scale, paint)

    def _arrow(self, tail: complex, tip: complex) -> Plane:
        back = (tip - tail) * min(8 * self._scale / (abs(tip - tail) or 1), 0.4)
        return np.array([tail, tip, tip - back * (1 + 0.5j), tip, tip - back * (1 - 0.5j)])

    def grid(self, step: float) -> Iterator[Batch]:
        """A dot at each place that is snapped to, unless they would crowd."""
        if step * self._camera.zoom > 9 * self._scale:
            left, top, right, bottom = np.divide(self._camera.view, step)
            xs, ys = np.arange(np.ceil(left), right), np.arange(np.ceil(top), bottom)
            places = self._project(np.stack(np.meshgrid(xs, ys), axis=-1) * step)
            yield discs(places, self._scale, Paint((128, 134, 156, 170)))

    def mesh(self, world: World) -> Iterator[Batch]:
        places = self._project(world.drawn_positions)
        edges = [world.links.pairs[~world.links.broken]]
        for jelly in (body for body in world.bodies if isinstance(body, Jelly)):
            corners = jelly.particles.indices[jelly.triangles]
            edges += [corners[:, side] for side in ([0, 1], [1, 2], [2, 0])]
        low, high = np.sort(np.concatenate(edges), axis=1).T
        a, b = places[np.array(np.divmod(np.unique(low * len(places) + high), max(len(places), 1)))]
        yield segments(a, b, 0.5 * self._scale, Paint((255, 255, 255, 170)))
        yield discs(places, 1.5 * self._scale, Paint((255, 255, 255, 255), SHADE, 0.8))

    def tension(self, world: World) -> Iterator[Batch]:
        """Red is pulled and blue is pushed, against nearly the most that any link bears."""
        if len(rows := np.flatnonzero(~world.links.broken)):
            a, b = self._project(world.drawn_positions)[world.links.pairs[rows].T]
            load = relative_loads(scope_of(world).store, rows)
            paint = Paint(load_colors(load, np.array((*theme.MUTED, 255))))
            yield segments(a, b, (0.7 + 1.6 * abs(load)) * self._scale, paint)

    def velocity(self, world: World) -> Iterator[Batch]:
        some = slice(None, None, len(world.particles) // MOST_ARROWS + 1)
        places, velocities = world.drawn_positions[some], world.velocities[some]
        tails = self._project(places)
        ways = self._project(places + ARROW_SECONDS * velocities) - tails
        yield from self._arrows(tails, ways, (*theme.TEAL, 255))

    def contacts(self, world: World) -> Iterator[Batch]:
        """The arrows are longer for harder pushes."""
        if len(contacts := world.contacts):
            points = self._project(contacts.points)
            ways = self._project(contacts.points - contacts.normals / self._camera.zoom) - points
            lengths = 5 + 22 * np.sqrt(contacts.impulses / contacts.impulses.max())
            yield from self._arrows(points, ways * lengths * self._scale, (*theme.HARM, 255))
            size = (3 if len(points) < 200 else 1.3) * self._scale
            yield discs(points, size, Paint((255, 255, 255, 255), (*theme.HARM, 255), size / 2))

    def _arrows(self, tails: Plane, ways: Plane, color: tuple[int, ...]) -> Iterator[Batch]:
        tails, ways = tails[abs(ways) > 2], ways[abs(ways) > 2]
        tips, back = tails + ways, ways * np.minimum(5 * self._scale / abs(ways), 0.4)
        starts = np.concatenate([tails, tips - back * (1 + 0.6j), tips - back * (1 - 0.6j)])
        yield segments(starts, np.tile(tips, 3), 0.65 * self._scale, Paint(color))
