"""The saved tables of liquids. The rules in `tables.py` hold for them too."""

from pliant._scene.file_format.columns import (
    ENTITY,
    SavedTable,
    flag,
    int32,
    int64,
    number,
    point,
    row_of,
)

LIQUID_TABLES = {
    "liquids": SavedTable(
        **ENTITY,
        spacing=number(),
        density=number(),
        viscosity=number(),
        cohesion=number(),
        color=int64(),
        layer=int64(1),
        mask=int64(2**32 - 1),
        limit=int32(),
        still_time=number(in_scenes=False),
        asleep=flag(in_scenes=False),
        surroundings=number(in_scenes=False),
    ),
    "liquid_particles": SavedTable(
        liquid=row_of("liquids"),
        position=point(),
        previous=point(copy_of="position"),
        velocity=point(),
        push=point(in_scenes=False),
        exposure=number(in_scenes=False),
        color=int64(),
    ),
    "emitters": SavedTable(
        **ENTITY,
        owner=row_of("liquids"),
        position=point(),
        velocity=point(),
        width=number(),
        color=int64(),
        open=flag(True),
        travel=number(),
        poured=int64(),
    ),
    "drains": SavedTable(
        **ENTITY,
        owner=row_of("liquids"),
        position=point(),
        size=point(),
        open=flag(True),
        drained=int64(),
    ),
    "liquid_touches": SavedTable(
        in_scenes=False, liquid=row_of("liquids"), obstacle=row_of("obstacles")
    ),
}
