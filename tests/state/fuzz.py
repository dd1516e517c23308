"""Damages good files at random. Each must be refused with a `PliantError`, or load and then work.

    NUMBA_BOUNDSCHECK=1 python tests/state/fuzz.py scene|snapshot SECONDS [FIRST_SEED]

prints each kind of fault once, with the seed that gives it.
"""

import faulthandler
import io
import json
import random
import sys
import tempfile
import time
import tomllib
import traceback
import warnings
import zipfile
from collections import Counter
from contextlib import suppress
from copy import deepcopy
from functools import cache
from itertools import count
from pathlib import Path

import numpy as np
from worlds import medley

import pliant
from pliant._scene import gallery_names
from pliant._scene.gallery import gallery_path
from pliant._scene.kinds import KINDS
from pliant._scene.overrides import STATE_TABLES
from pliant._scene.signatures import signature_of
from pliant._store.validate import verify
from pliant._world.handles.properties import settable_names

NUMBERS = [0, 1, -1, 2, -2, 3, 7, 0.5, 1e-9, 1e-300, 1e9, -1e9, 1e99, 1e300, 2**31, 2**63]
NUMBERS += [float("inf"), -float("inf"), float("nan")]
VALUES = [*NUMBERS, True, None, "", "rope", "rope[-1]", "#0", "_scope", "\0", "\ud800", 10**400]
VALUES += [
    [],
    {},
    [[]],
    [0, 0],
    [[0, 0]],
    [[0, 0], [0, 0]],
    ["bodies", 0],
    ["links", [1]],
    {"a": 1},
]
WORDS = [*KINDS, *STATE_TABLES, "state", "count", "names", "notes", "kinds", "Blob", "Motion"]
WORDS += sorted({key for kind in KINDS.values() for key in signature_of(kind.call).forms})


@cache
def saved(extension):
    with tempfile.TemporaryDirectory() as folder:
        medley().save(path := Path(folder) / f"medley{extension}")
        return path.read_bytes()


@cache
def scenes():
    return [gallery_path(name).read_bytes() for name in gallery_names()]


def damage_bytes(rng, data):
    data = bytearray(data)
    for _ in range(rng.randint(1, 3)):
        at, other = rng.randrange(len(data) + 1), rng.randrange(len(data) + 1)
        piece = rng.choice([b"", rng.randbytes(1), b"\xff" * 4, data[other : other + 40]])
        data[at : at + rng.choice([0, len(piece), len(piece), 9])] = piece
    return bytes(data[: rng.randrange(len(data) + 1)] if rng.random() < 0.1 else data)


def places(data, path=()):
    """The first few items of a list stand for the rest."""
    items = data.items() if isinstance(data, dict) else enumerate(data)
    for key, value in items:
        if isinstance(key, str) or key < 2 or isinstance(value, dict) or len(path) < 3:
            yield data, key
            if isinstance(value, dict | list):
                yield from places(value, (*path, key))


def damage_data(rng, data):
    for _ in range(rng.choice([1, 1, 2, 3])):
        if not (everywhere := list(places(data))):
            return
        (holder, key), (donor, its_key) = rng.choice(everywhere), rng.choice(everywhere)
        value, way = holder[key], rng.randrange(7)
        if way == 0:
            del holder[key]
        elif way == 1 and isinstance(holder, list):
            holder.insert(key, deepcopy(value))
        elif way == 1:
            holder[rng.choice(WORDS)] = deepcopy(rng.choice([value, *VALUES]))
        elif way == 2:
            holder[key] = deepcopy(donor[its_key])
        elif way < 6 and type(value) in (int, float) and abs(value) < 1e300:
            holder[key] = rng.choice([*NUMBERS, value + 1, value - 1, -value, value * 9])
        else:
            holder[key] = deepcopy(rng.choice(VALUES + WORDS[:9]))


def damage_column(rng, data, kind):
    column = np.frombuffer(data, kind[-3:].replace("b1", "u1")).copy()
    at = rng.choice([rng.randrange(len(column)), rng.randrange(len(column)), slice(None)])
    near = column[rng.randrange(len(column))].item() + rng.choice([-1, 0, 1])
    with np.errstate(all="ignore"):
        column[at] = np.array(rng.choice([near, rng.choice(NUMBERS)]), float).astype(column.dtype)
    return column.tobytes()


def scene(rng):
    text = saved(".toml") if rng.random() < 0.5 else rng.choice(scenes())
    if rng.random() < 0.25:
        return ".toml", damage_bytes(rng, text)
    damage_data(rng, data := tomllib.loads(text.decode()))
    return ".json", json.dumps(data).encode()


def snapshot(rng):
    if (way := rng.random()) < 0.15:
        return ".pliant", damage_bytes(rng, saved(".pliant"))
    with zipfile.ZipFile(io.BytesIO(saved(".pliant"))) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    index = json.loads(members.pop("world.json"))
    if way < 0.45:
        damage_data(rng, index if way < 0.25 else index["contents"])
    columns = sorted(name for name in members if not name.startswith("images/"))
    for name in rng.sample(columns, rng.choice([1, 1, 2, 4]) * (way >= 0.45)):
        table, column = name.split("/")
        members[name] = damage_column(rng, members[name], index["tables"][table]["columns"][column])
    return ".pliant", zipped(members | {"world.json": json.dumps(index)})


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def use(world, rng, folder):
    """Each use may be refused, since the world may be absurd."""
    if world.substeps * len(world.particles) > 100_000 or world.dt > 10:
        return
    uses = [lambda: world.step(3), lambda: world.events, lambda: world.energy, world.state_hash]
    for thing in rng.sample(world.bodies, min(len(world.bodies), 3)):
        for key in settable_names(thing):
            uses.append(lambda thing=thing, key=key: setattr(thing, key, getattr(thing, key)))
        uses += [lambda thing=thing: thing.point(thing.center), lambda thing=thing: thing.links]
    uses += [
        lambda: (world.contacts, world.outlines, world.query_box((0, 0, 900, 400))),
        lambda: world.raycast((0, rng.uniform(0, 400)), (900, rng.uniform(0, 400))),
        lambda: len(world.particles) and rng.choice(world.particles).remove(),
        lambda: world.cut((0, rng.uniform(0, 400)), (900, rng.uniform(0, 400))),
        lambda: world.grab((rng.uniform(0, 900), 300), reach=200),
        lambda: [liquid.drain((0, 0, rng.uniform(600, 800), 400)) for liquid in world.liquids],
        lambda: world.step(2),
        lambda: pliant.render(world, folder / "look.png", size=(60, 40), view=(0, 0, 900, 600)),
        lambda: world.save(folder / rng.choice(["again.pliant"] * 4 + ["again.toml"])),
    ]
    for call in uses:
        with suppress(pliant.PliantError):
            call()


def trial(damaged, seed, folder):
    """Whether the file loaded."""
    rng = random.Random(seed)
    extension, data = damaged(rng)
    (path := folder / f"damaged{extension}").write_bytes(data)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # absurd values overflow, and classes go missing
        try:
            world = pliant.load(path)
        except pliant.PliantError as error:
            if path.name not in str(error):
                raise
            return False
        verify(world._scope.store)
        use(world, rng, folder)
    return True


def main(target, seconds, first="0"):
    damaged, tally = {"scene": scene, "snapshot": snapshot}[target], Counter()
    medley().step()  # compiling is not part of the time
    end, faults = time.monotonic() + float(seconds), set()
    faulthandler.enable()
    with tempfile.TemporaryDirectory() as folder:
        for seed in count(int(first)):
            if time.monotonic() > end:
                break
            print(seed, end="\r", file=sys.stderr)
            faulthandler.dump_traceback_later(120, exit=True)
            try:
                tally["loaded" if trial(damaged, seed, Path(folder)) else "refused"] += 1
            except Exception as error:
                tally["faults"] += 1
                frames = [
                    f for f in traceback.extract_tb(error.__traceback__) if "pliant" in f.filename
                ]
                kind = type(error), *(frame.name for frame in frames[-2:])
                if kind not in faults:
                    faults.add(kind)
                    print(
                        f"seed {seed}: {error!r:.200}",
                        *traceback.format_list(frames[-3:]),
                        sep="\n",
                        flush=True,
                    )
    print(dict(tally))
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
