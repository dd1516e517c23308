"""A store as it was at one moment, to go back to."""

import pickle

from pliant._store.store import Store


class StoreCheckpoint:
    """Raw memory, which is quick to put back and is of no use outside this process."""

    def __init__(self, store: Store) -> None:
        self._settings = store.state["settings"].copy()
        self._tables = [table.dump() for table in store.tables.values()]
        self._styles, self._names = store.styles, dict(store.names)
        self._notes = pickle.dumps(store.notes)  # many times quicker than a deep copy
        self._plan = store.plan

    @property
    def nbytes(self) -> int:
        return self._settings.nbytes + sum(map(len, self._tables)) + len(self._notes)

    def restore(self, store: Store) -> None:
        """Ids are not wound back, so a handle never comes to stand for another thing."""
        next_id = store.settings["next_id"]
        store.state["settings"] = self._settings
        store.settings["next_id"] = next_id
        for table, dump in zip(store.tables.values(), self._tables, strict=True):
            if dump or len(table.rows):
                table.undump(dump)
        store.adopt_styles(self._styles)
        store.names, store.notes = dict(self._names), pickle.loads(self._notes)
        if store.plan is None or store.plan is not self._plan:
            store.replan()
        store.removals += 1
        store.revision += 1
