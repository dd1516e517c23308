"""Drop fruit into a jar. Two of a kind merge into the next; make a watermelon before it spills."""

import random
from functools import cache
from typing import ClassVar

import numpy as np
import pygame

import pliant
from pliant.examples.stage import ART, SIZE, WIDTH, Controls, Game, gradient, play, write

JUICES = {
    "blueberry": "#8b98ff",
    "cherry": "#ff4f64",
    "plum": "#cf8cff",
    "lemon": "#ffe14d",
    "orange": "#ff9a30",
    "peach": "#ffb3a0",
    "melon": "#cdf08a",
    "watermelon": "#5fe07a",
}
NAMES = list(JUICES)
RADII = [13.5 * 2 ** (kind / 2) for kind in range(len(NAMES))]  # each has the area of two before
ODDS = 3, 3, 3, 2  # of each kind that is dropped
JAR = pygame.Rect(310, 120, 340, 372)  # its inside
GLASS = 6  # half the thickness of its wall
HAND = 62  # the height at which the next fruit hangs
RIPENING, RIPE = 0.45, 4  # the seconds in which that grows from a bud, and by how many times
KEY_SPEED = 420
GRACE = 2.5  # seconds for which a fruit may stand above the rim
GOLD, PALE, RED = "#ffd866", "#d9d2f5", "#ff6b7d"


@cache
def style_of(kind: int) -> pliant.Style:
    return pliant.Style(image=ART / "fruit" / f"{NAMES[kind]}.svg")


class Fruit(Game):
    title = "Fruit jar"
    keys: ClassVar = {"Mouse, Left, Right": "aim", "Click, Space": "drop"}

    def __init__(self, seed: int | None = None) -> None:
        super().__init__()
        self.random = random.Random(seed)
        self.world = pliant.World(gravity=(0, 1300), friction=0.25)
        wall = JAR.inflate(2 * GLASS, 2 * GLASS)
        corners = [wall.topleft, wall.bottomleft, wall.bottomright, wall.topright]
        self.world.add_obstacle(corners, radius=GLASS, closed=False, style="#cfe6ff")
        self.kinds: dict[pliant.Blob, int] = {}  # of the fruit that has been dropped
        self.last_low: dict[pliant.Blob, float] = {}  # when each was last wholly in the jar
        self.score, self.best, self.danger = 0, 0, 0.0
        self.aim, self.last = float(JAR.centerx), Controls()
        self.backdrop, self.chart = backdrop(), chart()
        self.next_kind = 0
        self.bud()

    def bud(self) -> None:
        """The next fruit hangs weightless, and passes through everything until it is dropped."""
        self.held_kind = kind = self.next_kind
        (self.next_kind,) = self.random.choices(range(len(ODDS)), ODDS)
        self.held = pliant.Blob(
            self.world,
            (self.aim, HAND),
            RADII[kind] / RIPE,
            points=12 + 4 * kind,
            mass=2**kind,
            firmness=1,
            gravity_scale=0,
            mask=0,
            style=style_of(kind),
        )
        self.held.grow(RIPE, seconds=RIPENING)
        self.chart["next"].style = style_of(self.next_kind)

    def update(self, controls: Controls, seconds: float) -> None:
        if not self.ending:
            self.steer(controls, seconds)
        self.world.advance(seconds)
        if not self.ending:
            for event in self.world.events:
                if event.kind == "begin" and self.kinds.get(event.a, -1) == self.kinds.get(event.b):
                    self.merge(event.a, event.b)
            self.judge()

    def steer(self, controls: Controls, seconds: float) -> None:
        if controls.pointer != self.last.pointer:
            self.aim = self.camera.to_world(controls.pointer)[0]
        self.aim += KEY_SPEED * seconds * (("right" in controls.held) - ("left" in controls.held))
        room = RADII[self.held_kind] + 2
        self.aim = min(max(self.aim, JAR.left + room), JAR.right - room)
        self.held.center, self.last = (self.aim, HAND), controls
        if (controls.button or "space" in controls.held) and self.held.growth == RIPE:
            self.held.gravity_scale, self.held.mask = 1, -1
            self.kinds[self.held], self.last_low[self.held] = self.held_kind, self.world.time
            self.bud()

    def merge(self, one: pliant.Blob, other: pliant.Blob) -> None:
        kind = self.kinds.pop(other) + 1
        del self.last_low[other]
        self.kinds[one.merge(other)], one.style = kind, style_of(kind)
        self.score, self.best = self.score + kind * (kind + 1) // 2, max(self.best, kind)
        self.burst(one.center, JUICES[NAMES[kind]], count=8 + 4 * kind, speed=4 * RADII[kind] + 60)

    def judge(self) -> None:
        now, outlines = self.world.time, self.world.outlines
        for fruit in self.kinds:
            (left, top), (right, _) = outlines[fruit].min(axis=0), outlines[fruit].max(axis=0)
            if top > JAR.top and right > JAR.left and left < JAR.right:
                self.last_low[fruit] = now
        self.danger = (now - min(self.last_low.values(), default=now)) / GRACE
        if self.best == len(NAMES) - 1:
            self.ending = "A watermelon!", f"{self.score} points. Press R to play again."
        elif self.danger > 1:
            self.ending = "The jar is full", f"{self.score} points. Press R to try again."
        if self.ending:
            self.held.remove()

    def draw(self, screen: pygame.Surface) -> None:
        screen.blit(self.backdrop, (0, 0))
        alarm = self.danger > 0.25 and self.world.time % 0.3 < 0.2
        for x in range(JAR.left + 6, JAR.right - 8, 20):
            pygame.draw.rect(screen, RED if alarm else "#7d74b8", (x, JAR.top - 1, 10, 3))
        if not self.ending:
            hit = self.world.raycast((self.aim, HAND + 40), (self.aim, JAR.bottom + GLASS))
            for y in range(HAND + 40, round(hit.point[1]) if hit else 0, 14):
                pygame.draw.circle(screen, "#a79fe0", (self.aim, y), 2)
        pliant.draw.pygame(screen, self.world, camera=self.camera)
        pliant.draw.pygame(screen, self.chart, camera=self.camera)
        write(screen, str(self.score), 76, GOLD, center=(155, 196))
        place = self.chart[NAMES[self.best]]
        pygame.draw.circle(screen, GOLD, place.center.tolist(), place.radius + 6, width=2)


def chart() -> pliant.World:
    """A second world, which is never stepped: the fruit that comes next, and all in their order."""
    world = pliant.World()
    pliant.Blob(world, (155, 386), 34, name="next")
    for kind, name in enumerate(NAMES):
        turn = 2 * np.pi * (kind + 0.5) / len(NAMES)
        place = 805 + 84 * np.sin(turn), 318 - 84 * np.cos(turn)
        pliant.Blob(world, place, 12 + 2.5 * kind, name=name, style=style_of(kind))
    return world


def backdrop() -> pygame.Surface:
    wall, veil = gradient("#2b2560", "#7a4585"), pygame.Surface(SIZE, pygame.SRCALPHA)
    pygame.draw.rect(veil, (16, 12, 44, 110), JAR.inflate(GLASS, 0))
    pygame.draw.rect(veil, (255, 255, 255, 14), (JAR.left + 16, JAR.top + 20, 18, 300), 0, 9)
    pygame.draw.rect(veil, "#b9774a", (0, JAR.bottom + 2 * GLASS, WIDTH, 40))
    panels = {"Score": (65, 120, 180, 124), "Next": (65, 296, 180, 148)}
    panels["Two make the next"] = 675, 150, 260, 294
    for box in panels.values():
        pygame.draw.rect(veil, (16, 12, 44, 110), box, border_radius=18)
    pygame.draw.circle(veil, (170, 160, 230, 120), (805, 318), 86, width=4)
    wall.blit(veil, (0, 0))
    for heading, box in panels.items():
        write(wall, heading, 28, PALE, center=(box[0] + box[2] // 2, box[1] + 26))
    write(wall, "Fruit jar", 52, center=(155, 66))
    return wall


if __name__ == "__main__":
    play(Fruit())
