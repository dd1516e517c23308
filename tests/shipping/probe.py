"""Runs before a pygame program, frozen or not: fixes the clock, and reports at the end."""

import hashlib
import json
import os
import sys
import time
from importlib.util import find_spec

import pygame

FRAMES = 90
shown = []


class SteadyClock:
    def tick(self, rate):
        return 1000 / rate


def gallery_hashes(pliant):
    hashes = {}
    for name in pliant.gallery_names():
        world = pliant.load(name)
        world.step(20)
        hashes[name] = world.state_hash()
    return hashes


def flip():
    shown.append(time.time())
    if "ONLY_FIRST_FRAME" in os.environ:
        print(json.dumps({"first_frame": shown[0]}))
        sys.exit()
    if len(shown) == FRAMES:
        game, pixels = sys._getframe(1).f_globals, pygame.display.get_surface().get_buffer().raw
        for name in "saved.toml", "saved.pliant":
            game["world"].save(name)
        report = {
            "time": game["world"].time,
            "state": game["world"].state_hash(),
            "reloaded": game["pliant"].load("saved.pliant").state_hash(),
            "picture": hashlib.sha256(pixels).hexdigest(),
            "gallery": gallery_hashes(game["pliant"]),
            "can_import_numba": find_spec("numba") is not None,
            "imported_numba": "numba" in sys.modules,
        }
        print(json.dumps(report))
        sys.exit()


pygame.time.Clock, pygame.display.flip = SteadyClock, flip
