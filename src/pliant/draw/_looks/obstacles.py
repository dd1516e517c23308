"""The obstacles that need more than their points: rounded solids, and those with pictures."""

import numpy as np

from pliant._base.check import Floats
from pliant._base.offsetting import offset
from pliant._layout.rows import NONE
from pliant._store.store import Store
from pliant.draw._looks.skins import add_obstacle_skin
from pliant.draw._looks.tables import LookTables, Rows


def write_obstacles(tables: LookTables, store: Store, y_up: bool) -> None:
    table, points = store["obstacles"], store["obstacle_points"]
    tables.replace("obstacle_looks", len(table), rounded=(0, 0), skin=NONE)
    if not len(table):
        return
    looks, closed, thick = (
        tables.buffers["obstacle_looks"].contents,
        table["closed"],
        table["radius"] > 0,
    )
    pictured = tables.buffers["looks"].contents["texture"][table["style"]] != NONE
    rows = np.flatnonzero(np.where(pictured, closed | thick, closed & thick))
    firsts, ends = np.searchsorted(points["owner"], [rows, rows + 1]).tolist()
    for row, first, end in zip(rows.tolist(), firsts, ends, strict=True):
        offsets, radius = points["offset"][first:end], float(table["radius"][row])
        shape = offsets.tobytes(), radius
        if pictured[row]:
            style, notes = (
                store.styles[table["style"][row]],
                store.notes.get(int(table["id"][row]), {}),
            )
            frame = np.ravel(notes.get("frame", ())).astype(float).tobytes()
            cut = *shape, bool(closed[row]), bool(notes.get("cutout")), frame, y_up
            key = cut, style.image, style.sampling
            looks["skin"][row] = tables.once(key, add_obstacle_skin, tables, style, cut)
        else:
            looks["rounded"][row] = tables.once(shape, _add_rounded, tables, offsets, radius)


def _add_rounded(tables: LookTables, ring: Floats, radius: float) -> Rows:
    """A radius that is lost in the rounding of the corners leaves nothing to draw round them."""
    if radius < 1e-9 * np.ptp(ring, axis=0).max():
        return 0, 0
    loops = offset(ring, radius, closed=True, circle_sides=48)
    return tables.add_rows("forms", loops[0] if loops else ring)
