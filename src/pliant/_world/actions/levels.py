"""Obstacles from a drawing or a picture."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from pliant._assets.placement import Art, Placement
from pliant._assets.shapes import SvgShape, placed_shapes, solid_rings
from pliant._assets.silhouettes import picture_art
from pliant._assets.svg import is_drawing
from pliant._base.check import Floats
from pliant._base.libraries import shapely
from pliant._errors import BadValueError
from pliant._world.handles.scope import Scope
from pliant._world.objects.obstacles import Obstacle
from pliant._world.style import Style, parse_style


def add_level(
    scope: Scope,
    path: Any,
    group: str | None,
    placement: Placement,
    background: Any,
    options: dict[str, Any],
) -> list[Obstacle]:
    name, style = options.pop("name", None), parse_style(options.pop("style", None))
    scope.check_name(name)
    made = list[Obstacle]()
    if is_drawing(path):
        pieces = placed_shapes(path, group, placement)
        if style and (style.color or style.image):  # in place of the drawing's own paint
            pieces = [(piece, None) for piece, _ in pieces]
    elif group is not None:
        raise BadValueError(f"group is {group!r}, but only an SVG drawing has groups")
    else:
        whole = picture_art(path, background, cells=2048, speck=0)
        pieces = [(SvgShape(None, placement(r), 0, True, None), whole) for r in _outlines(whole)]
    with scope.store.all_or_nothing():
        for piece, art in pieces:
            own, count = name and f"{name}.{piece.name or len(made)}", 1
            while own and scope.has_name(own):
                own = f"{name}.{piece.name or len(made)}.{(count := count + 1)}"
            look = Style(color=piece.color, edge_width=0)
            look = Style(image=art.image, sampling=art.sampling) if art else look
            obstacle = scope.world.add_obstacle(
                piece.points,
                radius=piece.radius,
                closed=piece.closed,
                name=own,
                style=_merged(look, style),
                **options,
            )
            made.append(obstacle)
            if art:
                frame = (placement(art.corners) - obstacle.position).tolist()
                scope.store.notes.setdefault(obstacle._id, {}).update(frame=frame, cutout=True)
    return made


def _merged(own: Style, given: Style | None) -> Style:
    changes = {key: value for key, value in vars(given or Style()).items() if value is not None}
    return replace(own, **changes)


def _outlines(art: Art) -> Iterator[Floats]:
    """Smooths pixel staircases into slopes that enclose them. Large steps are kept."""
    large = [island for island in art.islands if island.area > 9 * art.grain**2]
    for island in art.islands if max(art.image.pixels.shape) <= 64 else large or art.islands:
        smooth = island.simplify(0.99 * art.grain)
        if max(art.image.pixels.shape) > 64 and not smooth.equals(island):
            growth = shapely.distance(smooth, shapely.points(shapely.get_coordinates(island))).max()
            island = smooth.buffer(growth, join_style="mitre", mitre_limit=2)
        yield from solid_rings(island)
