"""The saved table of bodies' sizes. The rules in `tables.py` hold for it too."""

from math import inf

from pliant._scene.file_format.columns import SavedTable, number, row_of

GROWTH_TABLES = {
    "growths": SavedTable(
        body=row_of("bodies"),
        scale=number(1.0),
        goal=number(1.0),
        rate=number(inf),
        morph_time=number(),
    )
}
