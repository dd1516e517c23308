"""One module for each engine, imported only when asked for, so that none needs the others.

Each has `SETTINGS`, the cheapest found to reach the quality of each scene that it can run, and
`build(scene, setting)`, which returns a `Simulation` on one thread with sleeping off.
"""

import importlib
from types import ModuleType

PEERS = ("pymunk", "box2d")
BASELINES = ("numpy-verlet", "python-verlet")
ENGINES = ("pliant", *PEERS, *BASELINES)


def load(engine: str) -> ModuleType:
    """The adapter of one of `ENGINES`."""
    return importlib.import_module(f"{__name__}.{engine.replace('-', '_')}")
