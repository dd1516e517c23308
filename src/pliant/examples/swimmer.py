"""Swim, eat and grow, until you are the longest thing in the sea."""

import random
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pygame

import pliant
from pliant.examples.stage import HEIGHT, SIZE, WIDTH, Controls, Game, Vector, play, write

SEA = 0, 0, 2200, 1500
YOU, FOOD, STING, RIVAL = 1, 2, 4, 8  # layers
CRUISE, DASH = 210, 400  # pixels a second
BREATH = 1.3  # seconds of dashing; it comes back at half that rate
MOUTH = 26  # pixels
FIRST_LENGTH, LEAST_LENGTH = 5, 3  # in segments
MEALS_A_SEGMENT = 2
SPECKS = 30
SIGHT = 380  # within which a rival notices you
GRACE = 2.5  # seconds of safety after a bite

SHALLOWS, ABYSS = pygame.Color("#14709c"), pygame.Color("#070b26")
DANGER, PREY = "#ff6b6b", "#9dffb0"
SCHOOLS = "#ffe08a", "#8af0ff", "#ffc29e", "#d9ff8a"

SPECK = {  # a preset of our own
    "base": "fish",
    "segments": 4,
    "width": [0.5, 0.4, 0.2, 0.08],
    "spacing": 2.2,
    "edge": 0,
    "parts": [
        {"shape": "glow", "at": 0.2, "size": 2.6, "opacity": 0.4, "under": True},
        {"shape": "line", "at": 1, "points": [[0, 0], [-0.5, 0.3]], "width": 0.08, "mirror": True},
        {"at": 0.1, "size": 0.24, "color": "white"},
    ],
}


@dataclass
class Rival:
    """It hunts you while it is the longer, and flees once it is not."""

    creature: pliant.Creature
    mood: str = "roaming"


class Swimmer(Game):
    title = "Swimmer"
    keys: ClassVar = {"Mouse": "swim", "Hold button or Space": "dash"}

    def __init__(self, seed: int | None = None) -> None:
        super().__init__()
        self.random = random.Random(seed)
        self.world = world = pliant.World(gravity=(0, 0), bounds=SEA)
        self.camera.center = middle = np.array(SEA[2:]) / 2
        self.you = pliant.Creature(
            world, middle, preset="drifter", size=130, turn_rate=5, layer=YOU, style="#e8fbff"
        )
        self.you.segments = FIRST_LENGTH
        self.meals, self.breath, self.safe_until = 0, BREATH, 0.0
        for _ in range(SPECKS):
            self.hatch(beyond=150)
        for _ in range(6):
            pliant.Creature(world, self.spot(400), preset="jellyfish", speed=55, layer=STING)
        self.rivals = [
            self.rival(length, size) for length, size in ((9, 130), (15, 160), (22, 200))
        ]
        self.motes = np.random.default_rng(seed).random((90, 3))

    def spot(self, beyond: float) -> Vector:
        """Somewhere in the sea, and not too near you."""
        while True:
            place = np.array([self.random.uniform(100, side - 100) for side in SEA[2:]])
            if np.hypot(*(place - self.you.spine[0])) > beyond:
                return place

    def hatch(self, beyond: float) -> None:
        place, color = self.spot(beyond), self.random.choice(SCHOOLS)
        speck = pliant.Creature(self.world, place, preset=SPECK, size=18, layer=FOOD, style=color)
        speck.flock, speck.speed = color, 85
        speck.flee(self.you, within=130)

    def rival(self, length: int, size: float) -> Rival:
        creature = pliant.Creature(
            self.world, self.spot(750), preset="drifter", size=size, layer=RIVAL, style=DANGER
        )
        creature.segments, creature.speed, creature.turn_rate = length, 160, 1.8
        return Rival(creature)

    def update(self, controls: Controls, seconds: float) -> None:
        if not self.ending:
            self.steer(controls, seconds)
        self.world.advance(seconds)
        if not self.ending:
            self.eat()
            for rival in self.rivals:
                self.scheme(rival)
            self.suffer()
        self.camera.follow(self.you.particles[0], seconds, lag=0.35, within=SEA)

    def steer(self, controls: Controls, seconds: float) -> None:
        wants_dash = controls.button or "space" in controls.held
        self.breath = np.clip(self.breath + (-seconds if wants_dash else seconds / 2), 0, BREATH)
        self.you.speed = DASH if wants_dash and self.breath > 0 else CRUISE
        self.you.target = self.camera.to_world(controls.pointer)

    def eat(self) -> None:
        mouth = self.you.spine[0]
        for speck in self.world.query_point(mouth, radius=MOUTH, mask=FOOD):
            self.burst(speck.center, "#fff3c4", count=9, speed=120)
            speck.remove()
            self.hatch(beyond=600)
            self.meals += 1
            self.you.segments += self.meals % MEALS_A_SEGMENT == 0
        bitten = self.world.query_point(mouth, radius=MOUTH, mask=RIVAL)
        for rival in [each for each in self.rivals if each.creature in bitten and self.beats(each)]:
            for joint in rival.creature.spine:
                self.burst(joint, PREY, count=6)
            rival.creature.remove()
            self.rivals.remove(rival)
            self.you.segments += 3
        if not self.rivals:
            self.end("The deep is yours", f"It took {self.world.time:.0f} seconds.")

    def beats(self, rival: Rival) -> bool:
        return self.you.segments > rival.creature.segments

    def scheme(self, rival: Rival) -> None:
        creature = rival.creature
        near = np.hypot(*(creature.spine[0] - self.you.center)) < SIGHT
        hungry = near and self.world.time > self.safe_until
        mood = "fleeing" if self.beats(rival) else "hunting" if hungry else "roaming"
        if mood == rival.mood:
            return
        rival.mood, creature.style = mood, PREY if mood == "fleeing" else DANGER
        creature.flee(self.you if mood == "fleeing" else None, within=SIGHT)
        if mood == "hunting":
            creature.target = self.you
        else:
            creature.wander()

    def suffer(self) -> None:
        jaws = [rival.creature.spine[0] for rival in self.rivals if rival.mood == "hunting"]
        hurts = [jaw for jaw in jaws if self.world.query_point(jaw, radius=10, mask=YOU)]
        hurts += [it.center for it in self.world.query_point(self.you.spine[0], mask=STING)]
        if not hurts or self.world.time < self.safe_until:
            return
        self.burst(hurts[0], DANGER, count=30, speed=260)
        away = self.you.center - hurts[0]
        self.you.apply_impulse(away * 300 * self.you.mass / max(np.hypot(*away), 1))
        self.you.segments -= 2
        self.safe_until = self.world.time + GRACE
        if self.you.segments < LEAST_LENGTH:
            self.end("Eaten", "Keep clear of the red ones until you are longer.")

    def end(self, heading: str, remark: str) -> None:
        self.ending = heading, f"{remark} Press R to swim again."
        self.you.speed = CRUISE / 2
        self.you.wander()

    def draw(self, screen: pygame.Surface) -> None:
        water = SHALLOWS.lerp(ABYSS, min(self.you.size / 480, 1))
        screen.fill(water)
        depths = self.motes[:, 2:]  # the nearer a mote, the faster it drifts by
        places = (self.motes[:, :2] * SIZE - self.camera.center * (0.2 + 0.7 * depths)) % SIZE
        for place, [depth] in zip(places.tolist(), depths.tolist(), strict=True):
            pygame.draw.circle(screen, water.lerp("white", 0.2 * depth), place, 1 + 2.5 * depth)
        blinks = self.world.time < self.safe_until and self.world.time % 0.3 < 0.15
        self.you.style = DANGER if blinks else "#e8fbff"
        pliant.draw.pygame(screen, self.world, camera=self.camera)
        for rival in self.rivals:  # its length over its head, or at the edge that it lies beyond
            head = self.camera.to_screen(rival.creature.particles[0]) - (0, 52)
            x, y = np.clip(head, (24, 84), (WIDTH - 24, HEIGHT - 54)).astype(int).tolist()
            color = PREY if self.beats(rival) else DANGER
            pygame.draw.circle(screen, color, (x, y), 17)
            pygame.draw.circle(screen, ABYSS, (x, y), 15)
            write(screen, str(rival.creature.segments), 24, color, center=(x, y + 1))
        write(screen, f"Length {self.you.segments}", 36, topleft=(16, 12))
        pygame.draw.rect(screen, water.lerp("white", 0.2), (17, 44, 130, 5))
        pygame.draw.rect(screen, "white", (17, 44, 130 * self.breath / BREATH, 5))
        write(screen, self.advice(), 26, topright=(WIDTH - 16, 16))

    def advice(self) -> str:
        if any(map(self.beats, self.rivals)):
            return "You are longer than the green one. Catch it!"
        if self.rivals:
            return f"Eat specks to grow past {self.rivals[0].creature.segments}. Jellyfish sting."
        return ""


if __name__ == "__main__":
    play(Swimmer())
