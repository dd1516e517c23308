"""The kernel that removes rows, against a plain reading of the references between the tables."""

import numpy as np
import pytest

import pliant
from pliant._layout.rows import NONE, refs_of
from pliant._layout.state import ROW_TYPES
from pliant._store.store import columns_of

REFERENCES = [
    (table, column, ref) for table, row in ROW_TYPES.items() for column, ref in refs_of(row).items()
]


def lost_with(tables, table, rows):
    lost, count = {name: set() for name in tables} | {table: set(rows)}, 0
    while count < (count := sum(map(len, lost.values()))):
        for source, column, ref in REFERENCES:
            for row, target in enumerate(tables[source][column].tolist()):
                if target in lost[ref.table] and not ref.weak:
                    lost[source].add(row)
                if row in lost[source] and ref.vital and target != NONE:
                    lost[ref.table].add(target)
    return lost


def without(tables, lost):
    kept = {
        name: [row for row in range(len(next(iter(columns.values())))) if row not in lost[name]]
        for name, columns in tables.items()
    }
    left = {
        name: {column: values[kept[name]] for column, values in columns.items()}
        for name, columns in tables.items()
    }
    for source, column, ref in REFERENCES:
        numbers = {old: new for new, old in enumerate(kept[ref.table])}
        left[source][column] = [numbers.get(old, NONE) for old in left[source][column].tolist()]
    return left


def tables_of(store):
    return {name: columns_of(table.rows.copy()) for name, table in store.tables.items()}


@pytest.mark.parametrize("scene", ["car", "terrarium", "runner", "rope-bridge", "wrecking-ball"])
def test_what_is_left_is_what_the_references_say(scene):
    rng, world = np.random.default_rng(0), pliant.load(scene)
    world.step(30)
    for table in [name for name, count in world._scope.store.counts().items() if count]:
        store = world._scope.store.copy()
        before, count = tables_of(store), len(store[table])
        rows = rng.choice(count, rng.choice([1, count // 3 + 1]), replace=False).tolist()
        lost = lost_with(before, table, rows)
        gone = store.remove(table, rows)
        expected, after = without(before, lost), tables_of(store)
        for name, columns in expected.items():
            for column in columns.keys() - {"sleep_time", "teleported", "style"}:
                assert np.array_equal(after[name][column], columns[column]), (table, name, column)
        with_ids = [name for name in before if "id" in before[name]]
        assert sorted(gone) == sorted(before[n]["id"][row] for n in with_ids for row in lost[n])
