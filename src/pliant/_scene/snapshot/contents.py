"""The form of the part of a snapshot that is not tables."""

from typing import Annotated, Any

from pliant._scene.metadata.classes import SavedClass
from pliant._scene.metadata.validation import ClosedRecord, Within
from pliant._store.column_ranges import MOST_COUNTED

Id = Annotated[int, Within(0, MOST_COUNTED)]


class Contents(ClosedRecord):
    threads: Annotated[int, Within(1, MOST_COUNTED)]
    y_up: bool | None = None
    styles: list[dict[str, Any] | None]
    names: list[tuple[str, str, Id | list[Id]]]
    notes: list[tuple[Id, dict[str, Any]]]
    things: list[tuple[Id, SavedClass]]
