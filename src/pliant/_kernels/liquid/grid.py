"""Sorts the particles into a grid, and lists each one's neighbours (a Verlet list).

The lists serve several substeps. They are made at the places of the middle one, with a skin.
"""

from math import inf

from pliant._compiler.lang import below, count_bits, inline, kernel, parallel_for, resize, vec
from pliant._compiler.lang.pixel_vectors import positive
from pliant._compiler.lang.quads import copy_plus, load_run
from pliant._compiler.lang.tables import copy_row, copy_rows
from pliant._kernels.liquid.units import RADIUS, back, batches, front
from pliant._kernels.maths import clamp, vmax, vmin
from pliant._layout.liquid_scratch import Quad
from pliant._layout.rows import ALL_LANES, WIDTH, Rows, Vec
from pliant._layout.scheduler import FEW_BATCHES
from pliant._layout.state import State

CELL = RADIUS
LEAST_ROOM, MOST_ROOM = 24, 384
"""For each particle's neighbours. A list is cut short only if it is crushed twentyfold."""
FAR = 1e15
"""Where the idle lanes of the last batch are, and the particle that pads the lists."""


@inline
def most_cells(count: int) -> int:
    return 16 * count + 4096


@inline
def list_start(s: State, batch: int) -> int:
    """Each batch has room for a list's last copy to run over."""
    return batch * WIDTH * (s.liquid.room + 1)


@inline
def _cell_along(distance: float, cells: int) -> int:
    """The first and the last are empty, and those beside them gather all that is beyond, or NaN."""
    return int(min(distance * (1.0 / CELL), cells - 3.0) if distance > 0.0 else 0.0) + 1


@inline
def column_of(s: State, x: float) -> int:
    return _cell_along(x - s.liquid.corner.x, s.liquid.columns)


@inline
def row_of(s: State, y: float) -> int:
    return _cell_along(y - s.liquid.corner.y, s.liquid.rows)


@inline
def _middle(s: State, i: int) -> Vec:
    return front(s.liquid_motion[i]) + back(s.liquid_motion[i]) * s.liquid.ahead


@inline
def _fit_grid(s: State) -> None:
    """If it would be too large, it covers the part round the origin."""
    solver, low, high = s.liquid, vec(inf, inf), vec(-inf, -inf)
    for i in range(solver.count):
        low, high = vmin(low, _middle(s, i)), vmax(high, _middle(s, i))
    reach, most = 1e6, most_cells(solver.count)
    while True:
        solver.corner = vmin(vmax(low, vec(-reach, -reach)), vec(reach, reach))
        size = vmax(vmin(high, vec(reach, reach)) - solver.corner, vec(0.0, 0.0)) / CELL
        if not (size.x + 3.0) * (size.y + 3.0) > most:
            break
        reach *= 0.7
    solver.columns = _cell_along(size.x * CELL, most) + 2
    solver.rows = _cell_along(size.y * CELL, most // solver.columns) + 2


@kernel
def _permute(s: State, quads: Rows[Quad]) -> None:
    copy_rows(quads, s.liquid_spare)
    for i in range(s.liquid.count):
        copy_row(s.liquid_spare[s.liquid_order[i]], quads[i])


@kernel
def sort_particles(s: State) -> None:
    """A counting sort, which keeps the order within a cell."""
    _fit_grid(s)
    solver, starts, cells = s.liquid, s.cell_starts, s.liquid_cells
    for c in range(solver.columns * solver.rows + 2):
        starts[c] = 0
    for i in range(solver.count):
        place = _middle(s, i)
        s.liquid_near[i] = cell = row_of(s, place.y) * solver.columns + column_of(s, place.x)
        starts[cell + 2] += 1
    for c in range(2, solver.columns * solver.rows + 2):
        starts[c] += starts[c - 1]
    for i in range(solver.count):
        cell = s.liquid_near[i]
        at, starts[cell + 1] = starts[cell + 1], starts[cell + 1] + 1
        s.liquid_order[at], cells[at], s.liquid_near[i] = i, cell, s.liquid_rows[i]
    _permute(s, s.liquid_motion)
    if solver.any_outside or solver.any_mover:
        _permute(s, s.liquid_outside)
    if solver.is_mixed:
        _permute(s, s.liquid_matter)
    for i in range(solver.count):
        place = _middle(s, i)
        s.liquid_xs[i], s.liquid_ys[i] = place.x, place.y
        s.liquid_rows[i] = s.liquid_near[s.liquid_order[i]]


@kernel
def _list_lanes(s: State) -> None:
    for mask in range(ALL_LANES + 1):
        count = 0
        for lane in range(WIDTH):
            s.lane_lists[WIDTH * mask + count] = lane
            count += mask >> lane & 1
    for lane in range(WIDTH):
        s.lane_lists[lane] = 0


@inline
def _list_one(s: State, i: int, first: int, room: int) -> int:
    """Returns how many it has, which may be more than there is room for."""
    x, y, count, cell = s.liquid_xs[i], s.liquid_ys[i], 0, s.liquid_cells[i] - s.liquid.columns
    for _ in range(3):
        j, end = s.cell_starts[cell - 1], s.cell_starts[cell + 2]
        while j < end:
            dx, dy = load_run(s.liquid_xs, j) - x, load_run(s.liquid_ys, j) - y
            square = dx * dx + dy * dy
            mask = below(square, CELL * CELL) & positive(square) & (1 << min(end - j, WIDTH)) - 1
            copy_plus(s.neighbours_of, first + min(count, room), s.lane_lists, WIDTH * mask, j)
            count, j = count + count_bits(mask), j + WIDTH
        cell += s.liquid.columns
    return count


@kernel
def _list_batches(s: State, first: int, end: int) -> None:
    """The lists of a batch are padded to one length."""
    room, padding = s.liquid.room, WIDTH * batches(s)
    for batch in range(first, end):
        most = 0
        for i in range(WIDTH * batch, WIDTH * batch + WIDTH):
            start = list_start(s, batch) + (i - WIDTH * batch) * room
            count = _list_one(s, i, start, room) if i < s.liquid.count else 0
            for k in range(count, room, WIDTH):
                copy_plus(s.neighbours_of, start + k, s.lane_lists, 0, padding)
            most = max(most, count)
        s.neighbour_counts[batch] = most


@inline
def _make_lists(s: State) -> bool:
    size = list_start(s, batches(s))
    return resize(s.neighbours_of, size) & resize(s.neighbour_pulls, size)


@kernel
def list_neighbours(s: State) -> bool:
    """False if the lists need more room first."""
    solver = s.liquid
    if solver.substep == 0:
        _list_lanes(s)
    solver.room = max(solver.room, LEAST_ROOM)
    while _make_lists(s):
        parallel_for(s, _list_batches, batches(s), FEW_BATCHES)
        most = 0
        for batch in range(batches(s)):
            most = max(most, s.neighbour_counts[batch])
            s.neighbour_counts[batch] = min(s.neighbour_counts[batch], MOST_ROOM)
        wanted = clamp((most + WIDTH + 1) // WIDTH * WIDTH, LEAST_ROOM, MOST_ROOM)
        if most <= solver.room or solver.room == MOST_ROOM:
            solver.wanted_room = int(wanted)
            return True
        solver.room = int(wanted)
    return False
