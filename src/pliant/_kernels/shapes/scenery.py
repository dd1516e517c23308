"""Scenery, which may lag the camera and repeat along x."""

from math import ceil, floor

from pliant._compiler.lang import indices, inline, kernel, vec
from pliant._kernels.shapes.colors import WHITE
from pliant._kernels.shapes.output import (
    add_mesh,
    add_mesh_point,
    add_point,
    add_polygon,
    add_quad,
    add_shape,
)
from pliant._kernels.shapes.view import project
from pliant._layout.drawing import Drawing
from pliant._layout.looks import SceneryLook, SceneryPiece
from pliant._layout.rows import NONE, Vec
from pliant._layout.scenery import DRAWING
from pliant._layout.shapes import STROKE
from pliant._layout.state import State

MOST_COPIES = 24
"""To either side of the picture's middle."""


@kernel
def scenery_look(d: Drawing, s: State, row: int) -> SceneryLook:
    """By id, since a page removes rows and leaves its looks as they are."""
    k = row
    while d.scenery_looks[k].id != s.scenery[row].id:
        k += 1
    return d.scenery_looks[k]


@kernel
def last_of_kind(d: Drawing, s: State, kind: int) -> int:
    found = NONE
    for row in range(len(s.scenery)):
        if s.scenery[row].kind == kind and d.looks[s.scenery[row].style].visible:
            found = row
    return found


@inline
def _add_piece(d: Drawing, piece: SceneryPiece, origin: Vec) -> None:
    first, view = len(d.out.vertices), d.viewport
    left, right = (
        project(d, origin + vec(piece.left, 0.0)).x,
        project(d, origin + vec(piece.right, 0.0)).x,
    )
    if right < view.low.x - 2.0 or left > view.high.x + 2.0:
        return
    for k in indices(piece.form):
        corner, place = k - piece.form.first, project(d, origin + d.forms[k])
        if piece.texture == NONE:
            add_point(d, place, piece.radius * d.viewport.scale)
        else:
            add_mesh_point(d, place, WHITE, vec(float(corner & 1), float(corner >> 1)))
    if piece.texture != NONE:
        add_quad(d, first, first + 1, first + 3, first + 2)
        add_mesh(d, piece.texture)
    elif piece.closed:
        add_polygon(d, piece.color)
    else:
        add_shape(d, STROKE, piece.color)


@kernel
def add_scenery(d: Drawing, s: State, front: bool) -> None:
    view = d.viewport
    for row in range(len(s.scenery)):
        scenery = s.scenery[row]
        if scenery.kind != DRAWING or scenery.front != front or not d.looks[scenery.style].visible:
            continue
        look, origin = scenery_look(d, s, row), scenery.position
        origin += vec(
            (view.center.x - origin.x - (look.left + look.right) / 2) * scenery.depth, 0.0
        )
        first = last = 0.0
        if scenery.repeat > 0.0:
            away = view.center.x - origin.x
            half = min((view.high.x - view.middle.x) / view.scale, MOST_COPIES * scenery.repeat)
            first = float(ceil((away - half - look.right) / scenery.repeat))
            last = float(floor((away + half - look.left) / scenery.repeat))
        for k in indices(look.pieces):  # each over all copies of the one before, to hide the seams
            for copy in range(int(min(last - first, 4.0 * MOST_COPIES)) + 1):
                shift = vec((first + copy) * scenery.repeat, 0.0)
                _add_piece(d, d.scenery_pieces[k], origin + shift)
