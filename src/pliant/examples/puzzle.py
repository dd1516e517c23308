"""Cut the ropes, collect the stars, and feed the monster. Each level is a scene file."""

from collections import deque
from pathlib import Path
from typing import ClassVar

import numpy as np
import pygame

import pliant
from pliant.examples.stage import ART, HEIGHT, WIDTH, Controls, Game, Vector, gradient, play, write

LEVELS = sorted((Path(__file__).parent / "levels").glob("*.toml"))
ROPE, STAR, SPIKES = 2, 4, 8  # layers, as the levels have them
STARS_A_LEVEL = 3
SMELL = 190  # pixels within which the monster opens its mouth
BITE = 10  # and within which it eats
PAUSE = 1.4  # seconds from the end of one try to the start of the next
PATIENCE = 1.0  # seconds for which the sweet may lie still, with nothing left to cut
GOLD = "#ffd23f"
HUNGRY, EAGER, FED = (
    pliant.Style(image=ART / f"monster{mood}.svg") for mood in ("", "-eager", "-fed")
)

_corners = np.resize([1, 0.45], 10) * np.exp(1j * np.pi * (np.arange(10) / 5 - 0.5))
STAR_SHAPE = np.column_stack([_corners.real, _corners.imag])


class Puzzle(Game):
    title = "Rope puzzle"
    keys: ClassVar = {"Drag the mouse": "cut"}

    def __init__(self, banked: tuple[int, ...] = ()) -> None:
        """`banked` has the stars from each level that is done."""
        super().__init__()
        self.banked = banked
        self.stroke: deque[Vector] = deque(maxlen=9)  # where the knife has lately been
        self.wall = wallpaper()
        self.start_level()

    def start_level(self) -> None:
        self.scene = pliant.open_scene(LEVELS[len(self.banked)])
        self.world = self.scene.build()
        self.sweet: pliant.Rigid = self.world["sweet"]
        self.monster: pliant.Jelly = self.world["monster"]
        self.stars, self.fed, self.last_moved = 0, False, 0.0
        self.verdict, self.verdict_time = "", 0.0
        self.stroke.clear()

    def restart(self) -> "Puzzle":
        """This level again or, after the last, the whole game."""
        return Puzzle(() if self.ending else self.banked)

    def update(self, controls: Controls, seconds: float) -> None:
        self.world.advance(seconds)
        self.swipe(controls)  # after the step, so that its events are among the step's
        for event in self.world.events:
            if event.kind == "break":
                self.burst(event.point, "#ffe9c2", count=8, speed=130)
        for event in self.world.events_of(self.sweet):
            if event.kind == "begin" and not self.verdict:
                self.meet(event.b)
        if not self.verdict:
            self.judge()
        elif self.world.time > self.verdict_time + PAUSE and not self.ending:
            self.move_on()

    def swipe(self, controls: Controls) -> None:
        if not controls.button:
            self.stroke.clear()
            return
        self.stroke.append(self.camera.to_world(controls.pointer))
        # The blade reaches back a few frames, or a swinging rope could hop over a slow stroke.
        self.world.cut(self.stroke[-min(len(self.stroke), 4)], self.stroke[-1], mask=ROPE)

    def meet(self, thing: pliant.Obstacle | pliant.Body) -> None:
        if thing.removed or not isinstance(thing, pliant.Obstacle):
            return
        if thing.layer == STAR:
            self.burst(thing.position, GOLD, count=18)
            self.stars += 1
            thing.remove()
        elif thing.layer == SPIKES:
            self.conclude("Ouch!")

    def judge(self) -> None:
        world, (x, y) = self.world, self.sweet.center
        near = [hit.thing for hit in world.surfaces_near(self.sweet, within=BITE)]
        if self.monster in near:
            self.fed = True
            self.monster.velocity = 0, -260
            self.conclude(("Tasty", "Tasty", "Yum!", "Perfect!")[self.stars])
        elif not (-100 < x < WIDTH + 100 and y < HEIGHT + 40):
            self.conclude("Missed")
        elif np.hypot(*self.sweet.velocity) > 5 or not near or any(map(can_be_cut, near)):
            self.last_moved = world.time
        elif world.time > self.last_moved + PATIENCE:
            self.conclude("Stuck")

    def conclude(self, verdict: str) -> None:
        self.verdict, self.verdict_time = verdict, self.world.time
        for color in ("#ff4f64", "#fff4ec"):
            self.burst(self.sweet.center, color, speed=260)
        self.sweet.remove()

    def move_on(self) -> None:
        if self.fed:
            self.banked += (self.stars,)
        if len(self.banked) < len(LEVELS):
            self.start_level()
        else:
            tally = f"{sum(self.banked)} of {STARS_A_LEVEL * len(LEVELS)} stars."
            self.ending = "The monster is full", f"{tally} Press R to play again."

    def face(self) -> pliant.Style:
        if self.verdict:
            return FED if self.fed else HUNGRY
        return EAGER if np.hypot(*(self.sweet.center - self.monster.center)) < SMELL else HUNGRY

    def draw(self, screen: pygame.Surface) -> None:
        screen.blit(self.wall, (0, 0))
        self.monster.style = self.face()
        pliant.draw.pygame(screen, self.world, camera=self.camera)
        trail = [self.camera.to_screen(point).tolist() for point in self.stroke]
        for age in range(1, len(trail)):
            pygame.draw.line(screen, "white", trail[age - 1], trail[age], width=1 + age // 2)
        level = min(len(self.banked) + 1, len(LEVELS))
        write(screen, f"{level} of {len(LEVELS)}: {self.scene.title}", 32, topleft=(16, 12))
        write(screen, self.scene.description, 24, "#d9d2f5", topleft=(16, 40))
        for slot in range(STARS_A_LEVEL):
            outline = 17 * STAR_SHAPE + np.array([WIDTH - 110 + 38 * slot, 30])
            pygame.draw.polygon(screen, GOLD if slot < self.stars else "#2a2450", outline.tolist())
        if self.verdict and not self.ending:
            color = GOLD if self.fed else "#ff8f9c"
            write(screen, self.verdict, 72, color, center=(WIDTH - 220, 150))


def can_be_cut(thing: pliant.Obstacle | pliant.Body) -> bool:
    return bool(thing.layer & ROPE)


def wallpaper() -> pygame.Surface:
    wall, stripe = gradient("#4b3f8c", "#28234d"), pygame.Surface((40, HEIGHT))
    stripe.fill((5, 5, 9))
    for left in range(20, WIDTH, 80):
        wall.blit(stripe, (left, 0), special_flags=pygame.BLEND_RGB_ADD)
    return wall


if __name__ == "__main__":
    play(Puzzle())
