"""Draws the picture of each example game, for `make pictures`."""

import random
from collections.abc import Iterable
from itertools import pairwise

import pygame
from PIL import Image

from pliant.examples.bridge import BEAM, PAVING, Bridge, Member
from pliant.examples.fruit import Fruit
from pliant.examples.platformer import Platformer
from pliant.examples.puzzle import Puzzle
from pliant.examples.stage import SIZE, Controls, Game
from pliant.examples.swimmer import Swimmer
from tools.pictures import PICTURES


def shoot(name: str, game: Game, frames: Iterable[Controls]) -> None:
    screen = pygame.Surface(SIZE, depth=32)
    for controls in frames:
        game.frame(screen, controls, 1 / 60)
    picture = Image.frombytes("RGB", SIZE, pygame.image.tobytes(screen, "RGB")).reduce(2)
    picture.save(PICTURES / f"{name}.webp", quality=88)


if __name__ == "__main__":
    random.seed(0)
    platformer = Platformer()
    platformer.hero.center = 1450, 350
    shoot("platformer", platformer, [Controls(held=frozenset({"right"}))] * 72)

    slash = [Controls(pointer=(250 + 9 * k, 135 - 3 * k), button=True) for k in range(8)]
    shoot("puzzle", Puzzle((3, 3)), [Controls()] * 76 + slash)

    bridge, zigzag = Bridge(), [(x, -1.5 * (x % 2)) for x in range(-4, 5)]
    lines = (zigzag[::2], PAVING), (zigzag, BEAM), (zigzag[1::2], BEAM)
    bridge.designs.append([Member(a, b, of) for line, of in lines for a, b in pairwise(line)])
    bridge.assemble()
    shoot("bridge", bridge, [Controls(pressed=frozenset({"space"}))] + [Controls()] * 130)

    drops = [Controls(pointer=(330 + 113 * (k // 28) % 300, 60), button=True) for k in range(960)]
    shoot("fruit", Fruit(seed=1), drops + [Controls(pointer=(520, 60))] * 110)

    swimmer = Swimmer(seed=3)
    swimmer.you.segments = 12
    swimmer.rivals[1].creature.center = swimmer.you.center - (330, 210)
    shoot("swimmer", swimmer, [Controls(pointer=(640, 250 + k)) for k in range(70)])
