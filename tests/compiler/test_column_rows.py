"""Rows stored by column behave as a structured array does, in Python and in kernels."""

import numpy as np
import pytest
from harness import Memory
from numpy.testing import assert_array_equal

from pliant._compiler.lang import kernel
from pliant._compiler.lang.memory import row_at
from pliant._compiler.lang.tables import copy_row, copy_rows, getter, reserve
from pliant._layout.rows import ColumnRow, Long, Row, Rows, Vec, dtype_of
from pliant._layout.span import Span
from pliant._store.table import Table


class Mixed(ColumnRow):
    flag: bool = True
    number: float
    small: int = -1
    place: Vec
    large: Long


class Holder(Row):
    mixed: Rows[Mixed]
    spans: Rows[Span]
    copies: Rows[Span]


holder_at, small_of = row_at(Holder), getter("small")


@kernel
def change(row: Mixed) -> None:
    row.flag, row.place, row.large = not row.flag, row.place * row.number, small_of(row) << 33


def change_all(address):
    m = holder_at(address)
    for i in range(len(m.mixed)):
        change(m.mixed[i])
    return 0


def copy_spans(address):
    m = holder_at(address)
    if not reserve(m.copies, len(m.spans)):
        return 0
    copy_rows(m.spans, m.copies)
    copy_row(m.copies[5], m.copies[1])
    return 1


def random_rows(rng, count):
    rows = np.zeros(count, dtype_of(Mixed))
    for name in rows.dtype.names:
        rows[name] = rng.integers(-1, 2, rows[name].shape) * rng.integers(0, 2) * 3.5
    return rows


def columns(rows):
    return {name: rows[name] for name in rows.dtype.names}


def assert_same(ours, theirs):
    for name in theirs.dtype.names:
        assert np.asarray(ours[name]).tobytes() == np.asarray(theirs[name]).tobytes()


def table_of(row=Mixed):
    return Table(row, np.zeros(4, np.int64))


@pytest.mark.parametrize("count", [3, 100])
def test_kernels_find_each_column_at_any_capacity(count):
    m, rows = Memory(Holder), random_rows(np.random.default_rng(count), count)
    m.buffers["mixed"].resize(count)
    for name, values in columns(rows).items():
        m["mixed"][name] = values
    m.run(change_all)
    rows["flag"], rows["large"] = ~rows["flag"], rows["small"].astype(np.int64) << 33
    rows["place"] *= rows["number"][:, None]
    assert_same(m["mixed"], rows)


def test_an_array_asks_for_room_and_keeps_its_length_before_rows_are_copied_into_it():
    spans = np.arange(200, dtype=np.int32).view(dtype_of(Span))
    m = Memory(Holder, spans=spans, copies=spans[:2])
    assert (m.run(copy_spans), len(m["copies"])) == (0, 2)
    m.buffers["copies"].grow_if_asked()
    assert m.run(copy_spans) == 1
    assert_array_equal(m["copies"], spans[[0, 5, *range(2, 100)]])


@pytest.mark.parametrize("seed", range(6))
def test_a_table_keeps_what_a_structured_array_keeps(seed):
    """Sizes lie on both sides of those at which zeros are no longer written."""
    rng, table, model = np.random.default_rng(seed), table_of(), np.zeros(0, dtype_of(Mixed))
    for _ in range(25):
        added = random_rows(rng, rng.choice([1, 7, 300, 3000]))
        given = {name: values for name, values in columns(added).items() if rng.random() < 0.6}
        for name in set(added.dtype.names) - set(given):
            added[name] = getattr(Mixed, name, 0)
        table.append(len(added), given)
        model, dump = np.concatenate([model, added]), table.dump()
        if kept := rng.choice([0, len(model) // 3]):
            table.resize(kept)
            assert_same(table.rows, model[:kept])
            if rng.random() < 0.3:
                table.undump(dump)
            else:
                model = model[:kept]
        (twin := table_of()).assign(table)
        assert_same(twin.rows, model)


def test_rows_are_chosen_as_numpy_chooses_them():
    table, model = table_of(), random_rows(np.random.default_rng(1), 20)
    model["large"] = np.arange(20)
    table.append(20, columns(model))
    firsts = slice(3, None), slice(None), np.array([5, -1, 0, 2]), np.arange(20) % 3 == 0, [1, 2, 3]
    for first in firsts:
        assert_same(table.rows[first].copy(), model[first])
        for second in (0, -1, np.int32(2), slice(1, 3), slice(9, 2), np.array([2, 0])):
            assert_same(table.rows[first][second], model[first][second])
    table.rows[4:][1]["place"] = 7, 8
    assert table["place"][5].tolist() == [7, 8]
    assert [row["large"] for row in table.rows[17:]] == [17, 18, 19]
    with pytest.raises(IndexError):
        table.rows[20]
