"""The store: every table of a world, with the references between them kept valid."""

from bisect import bisect_right
from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from functools import cached_property
from typing import Any

import numpy as np

from pliant._compiler.loader import entry
from pliant._errors import BadValueError
from pliant._layout.driver import DriverScratch
from pliant._layout.plan import TableSpans
from pliant._layout.rows import NONE, dtype_of, fields_of, offset_of, refs_of
from pliant._layout.state import FULL, ROW_TYPES, TABLE_NUMBERS, State
from pliant._store.removal import holds_particle, schema
from pliant._store.table import Array, Buffer, Table, buffers_of, run_with_room

_PARTICLES_HELD = {
    table: [column for column, ref in refs_of(row).items() if holds_particle(ref)]
    for table, row in ROW_TYPES.items()
}
"""The columns whose particles wake when a row comes or goes."""

THINGS = [table for table, row in ROW_TYPES.items() if "id" in fields_of(row)]
"""The tables whose rows have ids and styles."""
_NO_ROWS = np.zeros(0, np.int32)
_PLANNED = fields_of(TableSpans)
_COUNTS_AT = np.array([offset_of(State, name) // 8 + 1 for name in ROW_TYPES])
"""Among the 64-bit words of the state, the count in each table's header."""

MOST_ROWS = 50_000_000
"""In one table. Kernels hold a few times this in 32-bit indices."""
PRUNE_THRESHOLD = 256
"""Styles and names that are no longer in use are dropped once there may be this many."""


class Store:
    """Tables, settings, and the few things that are not numbers: names, styles and notes."""

    def __init__(self) -> None:
        self.state = np.zeros(1, dtype_of(State))
        self.settings: Any = self.state["settings"][0]
        self.tables = {name: Table(row, self.header(name)) for name, row in ROW_TYPES.items()}
        self.styles: list[Any] = [None]
        self.names: dict[str, tuple[str, int | list[int]]] = {}  # to a table, and one id or many
        self.notes: dict[int, dict[str, Any]] = {}  # plain data about a thing, by its id
        self.plan: object | None = None  # stands for the solver's plan, while it fits the tables
        self.removals = 0  # rises whenever rows may have moved
        self.revision = 0  # rises whenever rows come or go
        self.edits = 0  # rises whenever the plan is dropped
        self.moves = 0  # rises whenever something is moved other than by a step
        self.additions = 0  # how many of those rises left the old rows as they were
        self._words = self.state.view(np.int64)
        self._next_id: Any = self.state["settings"]["next_id"].data  # quicker than `settings`
        self._kept_parts: Any = self.state["driver"]["kept_parts"].data
        self._style_numbers: dict[Hashable, int] = {None: 0}
        self._most_styles = self._most_names = PRUNE_THRESHOLD

    @cached_property
    def work(self) -> dict[str, Buffer]:
        """The driver's working memory, which cuts, removals and motions use too."""
        buffers = buffers_of(DriverScratch, self.state)
        for name, rows in schema().items():
            buffers[name].fill(rows)
        return buffers

    @property
    def images(self) -> dict[str, Array]:
        """The RGBA pixels of its styles' pictures, by digest. Copies share them."""
        worn = (getattr(style, "image", None) for style in self.styles)
        return {image.digest: image.pixels for image in worn if image}

    def header(self, name: str) -> Array:
        return self.state[name].view(np.int64)

    def __getitem__(self, table: str) -> Table:
        return self.tables[table]

    def add(self, table: str, count: int, **columns: Any) -> Array:
        """Append rows, giving them ids if they have handles, and return their indices."""
        target = self.tables[table]
        if len(target.rows) + count > MOST_ROWS:
            raise BadValueError(f"a world can hold at most {MOST_ROWS:,} {table}")
        if table in THINGS:
            first = self._next_id[0]
            columns["id"] = first if count == 1 else np.arange(first, first + count)
            self._next_id[0] = first + count
        self._rows_changed()
        self.additions += 1
        rows = target.append(count, columns)
        for column in _PARTICLES_HELD[table] if count else ():
            # `NONE`, being -1, goes to the spare row at the end.
            self.tables["particles"].whole_columns["sleep_time"][columns.get(column, NONE)] = 0
        return rows

    def wake(self, particles: Any = slice(None)) -> None:
        """Wake these particles and their islands in the next step."""
        self.tables["particles"].rows["sleep_time"][particles] = 0

    def wake_liquids(self) -> None:
        """After their particles have been changed."""
        liquids = self.tables["liquids"].rows
        liquids["asleep"], liquids["still_time"] = False, 0

    def changed(self, table: str = "", rows: Any = ()) -> None:
        """Note that the topology has changed: at these rows, or anywhere."""
        self._drop_plan(table, rows)
        self.revision += 1

    def replan(self, table: str = "", rows: Any = ()) -> None:
        """The same for a value that the plan follows from, such as a mass."""
        self._drop_plan(table, rows)
        self.edits += 1

    def _drop_plan(self, table: str, rows: Any) -> None:
        """From the part that holds the first of these rows."""
        kept = self._kept_parts[0] if table in _PLANNED and np.size(rows) else 0
        if kept:
            kept = bisect_right(self.work["parts"].contents[table]["end"], np.min(rows), hi=kept)
        self.plan, self._kept_parts[0] = None, kept

    def _rows_changed(self) -> None:
        """The kernels find for themselves which parts new rows or a removal spoil."""
        self.plan = None
        self.revision += 1

    def prestabilize_links(self, rows: Any) -> None:
        """Have the next step remove any strain at these links' ends without adding velocity."""
        links, teleported = self.tables["links"].rows, self.tables["particles"].rows["teleported"]
        teleported[links["a"][rows]] = teleported[links["b"][rows]] = True

    def style_number(self, style: Hashable) -> int:
        if style not in self._style_numbers:
            self._style_numbers[style] = len(self.styles)
            self.styles.append(style)
        return self._style_numbers[style]

    def adopt_styles(self, styles: list[Any]) -> None:
        """A list of styles only ever grows, so snapshots and caches can hold on to one."""
        if styles is not self.styles:
            self.styles = styles
            self._style_numbers = {style: number for number, style in enumerate(styles)}
            self.revision += 1

    def prune(self) -> None:
        """Drop unused styles and the names of emptied sequences, if many may have gathered."""
        if len(self.styles) > self._most_styles:
            columns = [self.tables[table]["style"] for table in THINGS]
            used = np.unique(np.concatenate([[0], *columns]))
            for column in columns:
                column[:] = np.searchsorted(used, column)
            self.adopt_styles([self.styles[number] for number in used])
            self._most_styles = 2 * len(used) + PRUNE_THRESHOLD
        if len(self.names) > self._most_names:
            self.names = {name: named for name, named in self.names.items() if self.has_name(name)}
            self._most_names = 2 * len(self.names) + PRUNE_THRESHOLD

    def has_name(self, name: str) -> bool:
        """A sequence keeps its name while any of its items is left."""
        if name not in self.names:
            return False
        table, ids = self.names[name]
        return isinstance(ids, int) or bool(np.isin(ids, self.tables[table]["id"]).any())

    def remove(self, table: str, rows: Any) -> list[int]:
        """Remove rows and all that depends on them. Returns the ids that went."""
        return self.remove_all({table: rows})

    def remove_all(self, rows: Mapping[str, Any]) -> list[int]:
        """The same for rows of several tables, in one pass."""
        chosen = {name: np.arange(len(self.tables[name]))[some] for name, some in rows.items()}
        count = sum(some.size for some in chosen.values())
        if not count:
            return []
        self.work["doomed"].resize(count)
        doomed = self.work["doomed"].contents
        for name, some in chosen.items():
            own, doomed = doomed[: some.size], doomed[some.size :]
            own["table"], own["row"] = TABLE_NUMBERS[name], some
        self.break_links(_NO_ROWS)
        gone = self.note_removal()
        self.prune()
        return gone

    def break_links(self, rows: Array) -> None:
        """And remove what is `doomed`, by the kernel that a step uses. Then `note_removal`."""
        self.work["snapped"].fill(rows)
        self.work["snapped_joints"].resize(0)
        run_with_room(entry("break_parts"), self.state.ctypes.data, FULL, self.work.values())

    def note_removal(self) -> list[int]:
        """Catch up with a kernel that has removed rows. Returns the ids that went."""
        self.refresh()
        gone: list[int] = self.work["removed_ids"].contents.tolist()
        self.forget(gone)
        return gone

    def refresh(self) -> None:
        """After a kernel has changed the lengths of some tables."""
        for table in self.tables.values():
            table.refresh()

    def forget(self, ids: list[int]) -> None:
        """Note that the rows with these ids are gone."""
        for identity in self.notes.keys() & ids:
            self.names.pop(self.notes.pop(identity).get("name", ""), None)
        self.removals += 1
        self._rows_changed()

    def counts(self) -> dict[str, int]:
        """The number of rows in each table."""
        return dict(zip(ROW_TYPES, self._words.take(_COUNTS_AT).tolist(), strict=True))

    @contextmanager
    def all_or_nothing(self) -> Iterator[dict[str, int]]:
        """Remove whatever was added, if the block fails. It gives the `counts` from before."""
        counts = self.counts()
        first_id = self._next_id[0]
        try:
            yield counts
        except BaseException:
            for name, count in counts.items():
                self.tables[name].resize(min(count, len(self.tables[name])))
            self.forget(list(range(first_id, self.settings["next_id"])))
            self.changed()
            raise

    def copy(self) -> "Store":
        twin = Store()
        twin.state["settings"] = self.state["settings"]
        for name, table in self.tables.items():
            twin.tables[name].assign(table)
        twin.adopt_styles(list(self.styles))
        twin.names, twin.notes = deepcopy(self.names), deepcopy(self.notes)
        return twin

    def __getstate__(self) -> dict[str, Any]:
        """The headers hold addresses, so a copy must be built up, not cloned."""
        tables = {name: columns_of(table.rows) for name, table in self.tables.items()}
        plain = {"styles": list(self.styles), "names": self.names, "notes": self.notes}
        return plain | {"settings": columns_of(self.state["settings"]), "tables": tables}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Store.__init__(self)
        for name, values in state["settings"].items():
            self.state["settings"][name] = values
        for name, columns in state["tables"].items():
            self.tables[name].append(len(next(iter(columns.values()), ())), columns)
        self.adopt_styles(state["styles"])
        self.names, self.notes = state["names"], state["notes"]


def columns_of(rows: Array) -> dict[str, Array]:
    """Views by name, which leave out the padding between fields."""
    return {name: rows[name] for name in rows.dtype.names or ()}
