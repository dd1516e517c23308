"""The function that Python calls to cut the body that a `Cutting` names. It changes no table."""

from pliant._compiler.lang import kernel, overflowed
from pliant._compiler.lang.memory import row_at
from pliant._kernels.cutting.knife import sever
from pliant._kernels.cutting.pieces import double_vertices, find_pieces, open_kerf
from pliant._kernels.cutting.reading import has_inside, make_room, read_mesh
from pliant._kernels.cutting.remeshing import remesh
from pliant._kernels.cutting.writing import write_rows
from pliant._layout.cutting import NO_ROOM, Cutting
from pliant._layout.state import State

_cutting_at, _state_at = row_at(Cutting), row_at(State)


@kernel
def _is_short(c: Cutting) -> bool:
    """Whether an array has asked for more room."""
    return overflowed(c.vertices) | overflowed(c.edges) | overflowed(c.seam) | overflowed(c.pieces)


def cut_mesh(address: int) -> int:
    """Returns the number of pieces, which is 0 if the knife changes nothing."""
    c = _cutting_at(address)
    s = _state_at(c.state)
    if not make_room(c, s):
        return NO_ROOM
    if not (has_inside(c, s) and read_mesh(c, s)):
        return 0
    sever(c)
    if _is_short(c):
        return NO_ROOM
    count = find_pieces(c)
    parted = double_vertices(c)
    if _is_short(c):
        return NO_ROOM
    if not parted:
        return 0
    open_kerf(c)
    remesh(c)
    return NO_ROOM if _is_short(c) or not write_rows(c) else count
