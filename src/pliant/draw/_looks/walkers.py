"""Walkers' presets, as rows."""

from math import inf

from pliant._base.colors import rgba_of
from pliant._creatures.walker_anatomy import walker_anatomy_of
from pliant._store.store import Store
from pliant.draw._looks.anatomies import common_fields, marking_fields, pictures_of
from pliant.draw._looks.tables import LookTables


def write_walkers(tables: LookTables, store: Store) -> None:
    texts = [store.notes[i]["preset"] for i in store["bodies"]["id"][store["walkers"]["body"]]]
    anatomies = [tables.once(text, _add_anatomy, tables, store, text) for text in texts]
    tables.replace("walker_looks", len(texts), values=anatomies)


def _add_anatomy(tables: LookTables, store: Store, text: str) -> int:
    anatomy, pictures = walker_anatomy_of(text), pictures_of(store)
    parts = [
        common_fields(tables, part, pictures)
        | marking_fields(tables, anatomy, part)
        | {"offset": (0, 0), "shift": part.offset, "depth": part.depth}
        for part in anatomy.parts
    ]
    first, pairs = 0, []
    for pair in (*anatomy.legs, *anatomy.arms):
        places = first, first + 2 * len(anatomy.joints(pair))
        first = places[1]
        pairs.append(common_fields(tables, pair, pictures) | {"places": places, "toe": pair.toe})
    spans = (
        tables.add_rows("parts", [tuple(row.values()) for row in rows]) for rows in (parts, pairs)
    )
    row = *spans, rgba_of(anatomy.color), anatomy.opacity, anatomy.edge, inf
    return tables.add_rows("anatomies", [row])[0]
