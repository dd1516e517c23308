"""The kernels that a host calls. Each takes the address of a row, and returns a status."""

HOMES = {
    name: f"pliant._kernels.{module}"
    for module, names in {
        "entries": ("step", "plan", "assist"),
        "contact.entries": ("step_with_contacts", "plan_contacts"),
        "creatures.entries": ("step_creatures",),
        "cutting.entries": ("cut_mesh",),
        "driver.entries": ("drive", "play_motions", "break_parts"),
        "growth.entries": ("resize_bodies",),
        "hand.entries": ("use_hand",),
        "liquid.entries": ("step_liquids",),
        "player.entries": ("play",),
        "queries.entries": ("query",),
        "raster.entries": ("paint",),
        "shapes.entries": ("build_shapes",),
    }.items()
    for name in names
}
"""The module of each."""
NOT_IN_PAGES = frozenset({"assist", "cut_mesh", "query", "resize_bodies", "use_hand"})
"""Those that a web page never calls. Its module leaves them out, to stay small."""
SMALL_IN_PAGES = frozenset({"plan", "plan_contacts", "play", "break_parts", "build_shapes"})
"""Those that take little of a page's time, and are compiled for size."""
