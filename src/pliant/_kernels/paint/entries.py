"""The function that Python calls to paint the batch that a `Canvas` holds."""

from pliant._kernels.lang.memory import row_at
from pliant._kernels.layout.canvas import POLYGONS, STROKES, Canvas
from pliant._kernels.paint.polygons import paint_polygons
from pliant._kernels.paint.strokes import paint_strokes
from pliant._kernels.paint.triangles import paint_triangles

canvas_at = row_at(Canvas)


def paint(address: int) -> int:
    c = canvas_at(address)
    if c.kind == STROKES:
        paint_strokes(c)
    elif c.kind == POLYGONS:
        paint_polygons(c)
    else:
        paint_triangles(c)
    return 0
