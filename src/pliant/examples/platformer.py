"""Roll, jump, stick and swing a blob through a level that is drawn as SVG."""

from typing import ClassVar

import numpy as np
import pygame

import pliant
from pliant.examples.stage import ART, SIZE, WIDTH, Controls, Game, Vector, gradient, play, write

LEVEL = ART / "level.svg"
FACE, STICKY_FACE = (pliant.Style(image=ART / name) for name in ("hero.svg", "hero-sticky.svg"))
BOUNDS = 0, -200, 4600, 1000
GRAVITY = 1300
UP = np.array([0.0, -1.0])
LOOK_AHEAD = np.array([110, -25])  # pixels
LOOSE = pliant.Rigid, pliant.Particle  # too light to hang from
SOLID, HERO, VINE = 1, 2, 4  # layers

ROLL, CLIMB = 370, 230  # top speeds, in pixels a second
GRIP = 2.6  # the most that rolling can push with, in the hero's weights
STEER = 0.7  # in the air, likewise
STICK = 3.0  # toward a wall, likewise
JUMP = 580  # pixels a second
FORGIVENESS = 0.12  # seconds by which a jump may be early or late

HINTS = {  # by how far along the level they apply
    (0, 450): "Roll to the chequered flag",
    (450, 800): "Space jumps",
    (1000, 1260): "Hold X to stick, and roll up the wall",
    (2300, 3150): "Hold X to catch a vine, swing, and jump off",
}


class Platformer(Game):
    title = "Platformer"
    keys: ClassVar = {"Left, Right": "roll", "Space": "jump", "Hold X": "stick and grab"}

    def __init__(self) -> None:
        super().__init__()
        self.world = world = pliant.World(gravity=(0, GRAVITY), bounds=BOUNDS, friction=0.6)
        self.build_level()
        [start] = pliant.read_svg(LEVEL, group="hero")
        self.checkpoint, self.race_time = start.center, 0.0
        self.hero = pliant.Blob(
            world, start.center, start.radius, firmness=0.55, friction=2, layer=HERO, mask=SOLID
        )
        self.vine: pliant.Rope | None = None  # the last that it caught
        self.hand: pliant.Particle | None = None  # by which it hangs
        self.sticky, self.splashes = False, 0
        self.last_footing = self.last_request = self.last_jump = -1.0  # times
        self.leap = UP  # the way that a jump would go
        self.camera.zoom = 0.8
        self.camera.follow(self.hero, 0, lag=0, within=BOUNDS)
        self.sky, self.hills = gradient("#5eb4f0", "#dff3f5"), pliant.World()
        self.hills.add_level(ART / "hills.svg")

    def build_level(self) -> None:
        world = self.world
        world.add_level(LEVEL, group="behind", layer=0)
        self.water = world.add_level(LEVEL, group="water", sensor=True)
        world.add_level(LEVEL, group="ground", friction=1)
        world.add_level(LEVEL, group="soil", layer=0)
        self.flags = world.add_level(LEVEL, group="flags", layer=0)
        rim = {"edge": "#c98a12", "edge_width": 3}
        self.coins = world.add_level(LEVEL, group="coins", sensor=True, mask=HERO, style=rim)
        self.goal = world.add_level(LEVEL, group="goal", sensor=True, style={"visible": False})
        for vine in pliant.read_svg(LEVEL, group="vines"):
            pliant.Rope(
                world, *vine.points, segments=14, radius=vine.radius, mass=0.4, pin="start",
                damping=2, layer=VINE, mask=0, style={"color": vine.color},
            )  # fmt: skip
        [bridge] = pliant.read_svg(LEVEL, group="bridge")
        left, right = bridge.points
        pliant.Rope(
            world, left, right, length=1.02 * (right[0] - left[0]), segments=16, pin="both",
            radius=bridge.radius, mass=2, damping=1, friction=1, mask=HERO,
            style={"image": ART / "plank.svg"},
        )  # fmt: skip
        for crate in pliant.read_svg(LEVEL, group="crates"):
            pliant.Rigid(world, crate.points, mass=0.1, friction=0.1)
        [pit] = pliant.read_svg(LEVEL, group="pit")
        world.add_grains(pit.points, radius=7, mass=0.01, friction=0, style={"color": pit.color})

    def update(self, controls: Controls, seconds: float) -> None:
        controls = Controls() if self.ending else controls
        way = bool(controls.held & {"right", "d"}) - bool(controls.held & {"left", "a"})
        self.sticky = bool(controls.held & {"x", "left shift", "right shift"})
        if controls.pressed & {"space", "up", "w"}:
            self.last_request = self.world.time
        if (way or self.race_time) and not self.ending:
            self.race_time += seconds
        self.cling()
        self.move(way)
        self.jump()
        self.world.advance(seconds)
        self.score()
        ahead = self.camera.to_world(self.camera.to_screen(self.hero) + LOOK_AHEAD)
        self.camera.follow(ahead, seconds, within=BOUNDS)

    def cling(self) -> None:
        """Catch a vine that is in reach, but not the one just jumped off."""
        hero, world = self.hero, self.world
        if not self.sticky:
            self.vine = None
            self.let_go()
            return
        for vine in world.query_point(hero.center, radius=1.4 * hero.radius, mask=VINE):
            if self.hand is None and vine is not self.vine:
                self.vine, self.hand = vine, hero.point(hero.center)
                knot, unseen = vine.nearest(hero.center), {"visible": False}
                world.add_spring(self.hand, knot, length=0, stiffness=400, damping=12, style=unseen)

    def let_go(self) -> None:
        if self.hand:
            self.hand.remove()  # which takes its spring with it
        self.hand = None

    def move(self, way: int) -> None:
        hero, weight, now = self.hero, self.hero.mass * GRAVITY, self.world.time
        # Just after a jump it is still near the ground, which must not count.
        near = self.world.surfaces_near(hero, within=8 if self.sticky else 3)
        near = near if now > self.last_jump + 2 * FORGIVENESS else []
        holds = [hit.normal for hit in near if self.sticky and not isinstance(hit.thing, LOOSE)]
        footholds = holds or [hit.normal for hit in near if hit.normal[1] < -0.5]
        if footholds or self.hand:
            self.last_footing, self.leap = now, sum(footholds, 1.5 * UP)
        if holds:
            # The surface ahead wins, or it would never leave the floor for the wall.
            normal = min(holds, key=lambda normal: way * normal[0])
            hero.apply_force(weight * (UP - STICK * normal))
        elif way * hero.velocity[0] < ROLL:
            hero.apply_force((way * weight * STEER * (0.4 if footholds else 1), 0))
        top_speed = 0 if self.hand else CLIMB if self.sticky else ROLL
        lacking = (way * top_speed - hero.spin * hero.radius) / 150
        hero.apply_torque(np.clip(lacking, -1, 1) * GRIP * weight * hero.radius)

    def jump(self) -> None:
        now, velocity = self.world.time, self.hero.velocity
        if min(self.last_request, self.last_footing) < now - FORGIVENESS:
            return
        self.last_request, self.last_footing, self.last_jump = -1, -1, now
        leap = JUMP * (0.75 if self.hand else 1) * self.leap / np.hypot(*self.leap)
        self.hero.velocity = velocity[0] + leap[0], min(0.3 * velocity[1], 0) + leap[1]
        self.burst(self.hero.center - UP * self.hero.radius, "white", count=6, speed=90)
        self.let_go()

    def score(self) -> None:
        for event in self.world.events_of(self.hero):
            if event.kind != "begin":
                continue
            if event.b in self.coins and not event.b.removed:
                self.burst(event.b.position, "#ffe680")
                event.b.remove()
            elif event.b in self.water:
                self.burst(event.point, "#bfe4ff", count=40, speed=300)
                self.splashes += 1
                self.hero.center, self.hero.velocity, self.hero.spin = self.checkpoint, (0, 0), 0
            elif event.b in self.goal and not self.ending:
                tally = f"{self.tally()} coins in {self.race_time:.1f} seconds."
                self.ending = "You made it!", f"{tally} Press R to go again."
                for color in ("#ff5f6d", "#ffd23f", "#6fcf5f", "#d560e8"):
                    self.burst(self.hero.center, color, count=25, speed=600)
        if self.flags and self.hero.center[0] > self.flags[0].position[0]:
            flag = self.flags.pop(0)
            flag.style, self.checkpoint = "#ff4f64", flag.position
            self.burst(flag.position, "#ff8f9c")

    def tally(self) -> str:
        return f"{sum(coin.removed for coin in self.coins)} of {len(self.coins)}"

    def draw(self, screen: pygame.Surface) -> None:
        screen.blit(self.sky, (0, 0))
        far: Vector = np.array(SIZE) / 2 + self.camera.center * (0.22, 0.2) - (105, 20)
        pliant.draw.pygame(screen, self.hills, camera=pliant.draw.Camera(SIZE, center=far))
        self.hero.style = STICKY_FACE if self.sticky else FACE
        pliant.draw.pygame(screen, self.world, camera=self.camera)
        write(screen, f"Coins {self.tally()}", 34, "#ffe680", topleft=(16, 12))
        write(screen, f"{self.race_time:.1f} s", 34, topright=(WIDTH - 16, 12))
        for (start, end), hint in HINTS.items():
            if start <= self.hero.center[0] < end:
                write(screen, hint, 32, midtop=(WIDTH // 2, 56))


if __name__ == "__main__":
    play(Platformer())
