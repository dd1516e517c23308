"""The saved tables of bones. The rules in `tables.py` hold for them too."""

from pliant._scene.file_format.columns import BODY_PART, SavedTable, flag, number, point, row_of

BONE_TABLES = {
    "bones": SavedTable(
        **BODY_PART,
        parent=row_of("bones", -1),
        pivot=point(),
        position=point(),
        angle=number(),
        scale=number(1.0),
        stretch=number(1.0),
        share=number(1.0, in_scenes=False),
    ),
    "bone_members": SavedTable(
        owner=row_of("bones"),
        particle=row_of("particles"),
        home=point(in_scenes=False),
        stiff=flag(),
    ),
}
