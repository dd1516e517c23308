"""Build a bridge within a budget, and see whether it bears the traffic."""

from dataclasses import dataclass
from math import dist, inf
from typing import ClassVar, NamedTuple, TypeAlias

import numpy as np
import pygame

import pliant
from pliant.examples.stage import ART, HEIGHT, SIZE, WIDTH, Controls, Game, gradient, play, write

# Units are metres, kilograms and newtons. The middle of the road is at (0, 0), and y is down.
Spot: TypeAlias = tuple[float, float]
GRID, DECK, RIVER = 0.5, 0.12, 4.0  # DECK is half the road's thickness
WHEEL, CRUISE, PATIENCE = 0.34, 3.5, 15  # a radius, a speed, and the seconds allowed
ROCK, ROAD, FRAME, TRAFFIC = 1, 2, 4, 8  # layers
GOLD, ALARM = "#ffd866", "#ff8f9c"
WON = "It holds!"
CAR, VAN, LORRY, TYRE = (
    pliant.Style(image=ART / f"{name}.svg") for name in ("car", "van", "lorry", "wheel")
)


class Material(NamedTuple):
    name: str
    longest: float
    price: float  # for a metre
    mass: float  # likewise
    tension: float  # at which it breaks
    compression: float
    stiffness: float  # of a metre
    damping: float
    color: str
    width: float


PAVING = Material("Road", 2, 200, 40, 30_000, 30_000, 5e6, 20_000, "#454c63", 2 * DECK)
BEAM = Material("Beam", 2.5, 100, 15, 22_000, 16_000, inf, 0, "#c79a5b", 0.16)
CABLE = Material("Cable", 12, 40, 3, 40_000, inf, inf, 0, "#39405a", 0.07)
MATERIALS = PAVING, BEAM, CABLE
BUTTONS = [pygame.Rect(WIDTH - 400 + 98 * k, 12, 92, 46) for k in range(4)]  # and one to test


class Member(NamedTuple):
    a: Spot
    b: Spot
    material: Material

    @property
    def ends(self) -> set[Spot]:
        return {self.a, self.b}

    @property
    def cost(self) -> int:
        return round(dist(self.a, self.b) * self.material.price)


@dataclass(frozen=True)
class Level:
    hint: str
    bank: float  # half the gap
    budget: int
    picture: pliant.Style  # of the vehicle
    size: Spot
    mass: float
    footings: tuple[Spot, ...] = ()  # the tops of piers and towers

    @property
    def anchors(self) -> list[Spot]:
        return [(-self.bank, 0), (self.bank, 0), *self.footings]


TOWERS = (-9, -5), (9, -5)
LEVELS = (
    Level("Lay a road, and stiffen it with triangles", 4, 4400, CAR, (2.4, 1), 800),
    Level("Let the pier take the weight", 6, 6600, VAN, (2.8, 1.3), 1100, ((0, 2),)),
    Level("Cables are cheap, but only pull", 8, 6400, LORRY, (3.8, 1.7), 2600, TOWERS),
)


class Bridge(Game):
    title = "Bridge builder"
    keys: ClassVar = {
        "Drag from a joint": "build",
        "1 2 3": "material",
        "X": "remove",
        "Z": "undo",
        "Space": "test, go back",
    }

    def __init__(self, spent: tuple[int, ...] = ()) -> None:
        """`spent` has the cost of each bridge that is done."""
        super().__init__()
        self.spent, self.material, self.was_down = spent, PAVING, False
        self.sky, valley = gradient("#6db9ee", "#e6f4f3"), pliant.World()
        valley.add_level(ART / "valley.svg")
        pliant.draw.pygame(self.sky, valley)
        self.start_level()

    def start_level(self) -> None:
        self.level = level = LEVELS[len(self.spent)]
        self.camera.zoom = WIDTH / (2 * level.bank + 2 * level.size[0] + 5)
        self.camera.center = 0, RIVER + 1.5 - HEIGHT / 2 / self.camera.zoom
        self.designs: list[list[Member]] = [[]]  # each edit adds one, so that it can be undone
        self.start: Spot | None = None  # of the member that is being dragged out
        self.pointer: Spot = 0, 0
        self.world = pliant.World(gravity=(0, 9.8), friction=0.9)
        self.add_banks()
        self.add_vehicle()
        self.site = self.world.snapshot()
        self.assemble()

    def restart(self) -> "Bridge":
        """This level again or, after the last, the whole game."""
        return Bridge(() if self.ending else self.spent)

    @property
    def cost(self) -> int:
        return sum(member.cost for member in self.designs[-1])

    def assemble(self) -> None:
        """Go back to the empty site, and add the design. It stands still until it is tested."""
        self.world.restore(self.site)
        self.testing, self.verdict, self.peak = False, "", 0.0
        members, anchors = self.designs[-1], self.level.anchors
        self.joints: dict[Spot, pliant.Particle] = {}
        for spot in dict.fromkeys(
            [*anchors, *(end for each in members for end in (each.a, each.b))]
        ):
            own = [each for each in members if spot in each.ends]
            self.joints[spot] = self.world.add_particle(
                spot,
                mass=5 + sum(dist(each.a, each.b) * each.material.mass / 2 for each in own),
                radius=DECK,
                pinned=spot in anchors,
                layer=ROAD if any(each.material is PAVING for each in own) else FRAME,
                mask=ROCK | TRAFFIC,
                style={"color": "#ef4f4a", "size": 0.4} if spot in anchors else GOLD,
            )
        self.links = {
            self.join(self.joints[a], self.joints[b], material): material
            for a, b, material in sorted(members, key=lambda each: each.material.width)
        }

    def join(self, a: pliant.Particle, b: pliant.Particle, material: Material) -> pliant.Link:
        return self.world.add_spring(
            a,
            b,
            stiffness=material.stiffness / dist(a.position, b.position),
            damping=material.damping,
            solid=material is PAVING,
            slack=material is CABLE,
            break_force=material.tension,
            crush_force=material.compression,
            style={"color": material.color, "width": material.width, "by_force": True},
        )

    def add_banks(self) -> None:
        world, x = self.world, self.level.bank
        cliff = [(30, 0.2), (0.2, 0.2), (0.2, 2.3), (0.7, 2.9), (0.3, 3.6), (-0.9, 6), (30, 6)]
        strata = [(30, 1.2), (3, 1.5), (0.2, 1.3), (0.2, 1.7), (2.4, 2), (5, 1.8), (30, 2.2)]
        turf = [(30, 0), (0.15, 0), (0.15, 0.5), (1, 0.65), (2, 0.45), (3.5, 0.7), (30, 0.5)]
        for top in self.level.footings:
            tower = [(-0.25, 0), (0.25, 0), (0.45, 5.2), (-0.45, 5.2)]
            world.add_obstacle(np.add(tower, top), layer=0, style="#aeb4c6")
        bank = (cliff, ROCK, "#9a7b62"), (strata, 0, "#8a6b55"), (turf, 0, "#6cb552")
        for side in (-1, 1):
            for shape, layer, color in bank:
                outline = np.add(shape, (x, 0)) * (side, 1)
                world.add_obstacle(outline, layer=layer, style={"color": color, "edge_width": 0})
            road = [(side * x, 0), (side * 30, 0)]
            world.add_obstacle(road, radius=DECK, layer=ROAD, mask=TRAFFIC, style=PAVING.color)
        x += self.level.size[0] + 0.8
        world.add_obstacle([(x, -0.1), (x, -2.2)], radius=0.04, layer=0, style="white")
        world.add_obstacle([(x, -2.2), (x + 1, -1.85), (x, -1.5)], layer=0, style="#ef4f4a")

    def add_vehicle(self) -> None:
        world, level, (length, height) = self.world, self.level, self.level.size
        x, axle = -level.bank - 1.2 - length / 2, -DECK - WHEEL
        self.vehicle = pliant.Rigid.box(
            world, (x, axle - height / 2), level.size, mass=0.9 * level.mass, layer=TRAFFIC,
            mask=ROAD | ROCK, style=level.picture,
        )  # fmt: skip
        self.axles, spin, torque = [], CRUISE / WHEEL, level.mass / 2
        for along in (-0.3, 0.3):
            wheel = pliant.Rigid.wheel(
                world, (x + along * length, axle), WHEEL, mass=0.05 * level.mass, layer=TRAFFIC,
                mask=ROAD | ROCK, style=TYRE,
            )  # fmt: skip
            self.axles.append(world.add_wheel_joint(wheel, self.vehicle, speed=spin, torque=torque))

    def update(self, controls: Controls, seconds: float) -> None:
        click, self.was_down = controls.button and not self.was_down, controls.button
        under = pygame.Rect(controls.pointer, (1, 1)).collidelist(BUTTONS) if click else -1
        self.pointer = tuple(self.camera.to_world(controls.pointer).tolist())
        for number, material in enumerate(MATERIALS):
            if number == under or str(number + 1) in controls.pressed:
                self.material = material
        if ("space" in controls.pressed or under == len(MATERIALS)) and not self.ending:
            self.switch()
        elif self.testing:
            self.test(seconds)
        elif under < 0:
            self.build(controls, click)

    def switch(self) -> None:
        if not self.testing:
            self.testing, self.start = True, None
        elif self.verdict != WON:
            self.assemble()
        else:
            self.spent += (self.cost,)
            self.start_level()

    def build(self, controls: Controls, click: bool) -> None:
        design = self.designs[-1]
        if click:
            self.start = self.joint_near(self.pointer)
        elif not controls.button:
            if (member := self.draft()) and not self.objection(member):
                self.designs.append([each for each in design if each.ends != member.ends])
                self.designs[-1].append(member)
            self.start = None
        if "z" in controls.pressed and len(self.designs) > 1:
            self.designs.pop()
        elif "x" in controls.pressed and (doomed := self.member_near(self.pointer)):
            self.designs.append([each for each in design if each is not doomed])
        if self.designs[-1] is not design:
            self.start = None
            self.assemble()

    def joint_near(self, point: Spot) -> Spot | None:
        nearest = min(self.joints, key=lambda spot: dist(spot, point))
        return nearest if dist(nearest, point) < GRID else None

    def member_near(self, point: Spot) -> Member | None:
        def gap(member: Member) -> float:
            return min(dist(point, on) for on in np.linspace(member.a, member.b, 40)[1:-1])

        nearest = min(self.designs[-1], key=gap, default=None)
        return nearest if nearest and gap(nearest) < GRID / 2 else None

    def draft(self) -> Member | None:
        """To the point of the grid that is nearest the pointer, and within the material's reach."""
        if self.start is None:
            return None
        reach = self.material.longest
        steps = np.arange(-reach, reach + GRID, GRID)
        moves = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
        ends = moves[np.hypot(*moves.T) <= reach] + self.start
        x, y = ends[np.hypot(*(ends - self.pointer).T).argmin()].tolist()
        return None if (x, y) == self.start else Member(self.start, (x, y), self.material)

    def objection(self, member: Member) -> str:
        refund = sum(each.cost for each in self.designs[-1] if each.ends == member.ends)
        if self.cost - refund + member.cost > self.level.budget:
            return "Over budget"
        hit = self.world.raycast(member.a, member.b, mask=ROCK)
        return "No footing there" if hit or member.b[1] >= RIVER else ""

    def test(self, seconds: float) -> None:
        world, level, was_dry = self.world, self.level, self.vehicle.center[1] < RIVER
        world.advance(seconds)
        for event in world.events:
            if event.kind == "break" and event.link in self.links:
                self.splinter(event.link, self.links.pop(event.link))
        for link, material in self.links.items():
            load = max(link.tension / material.tension, -link.tension / material.compression)
            self.peak = max(self.peak, load)
        x, y = self.vehicle.center
        if was_dry and y >= RIVER:
            self.burst(self.vehicle.center, "#e4f6ff", count=50, speed=9)
            self.verdict = self.verdict or "Splash!"
        elif not self.verdict and x > level.bank + level.size[0] / 2 + 0.5:
            self.arrive()
        elif not self.verdict and world.time > PATIENCE:
            self.verdict = "Stuck"

    def splinter(self, link: pliant.Link, material: Material) -> None:
        """Half of it is left hanging from each joint."""
        middle, self.peak = (link.a.position + link.b.position) / 2, 1.0
        self.burst(middle, material.color, speed=5)
        for joint in (link.a, link.b):
            end = self.world.add_particle(
                0.9 * middle + 0.1 * joint.position, velocity=joint.velocity,
                mass=link.length * material.mass / 4, layer=0, style={"visible": False},
            )  # fmt: skip
            self.join(joint, end, material)

    def arrive(self) -> None:
        self.verdict = WON
        self.burst(self.vehicle.center, GOLD, count=40, speed=8)
        for axle in self.axles:
            axle.speed = 0
        if len(self.spent) + 1 == len(LEVELS):
            saved = sum(level.budget for level in LEVELS) - sum(self.spent) - self.cost
            self.ending = "The road is open", f"You saved ${saved:,}. Press R to play again."

    def draw(self, screen: pygame.Surface) -> None:
        screen.blit(self.sky, (0, 0))
        if not self.testing:
            self.draw_grid(screen)
        pliant.draw.pygame(screen, self.world, camera=self.camera)
        across = np.linspace(0, WIDTH, 80)
        waves = self.camera.to_screen((0, RIVER))[1] + 3 * np.sin(across / 28 + 2 * self.world.time)
        water = pygame.Surface(SIZE, pygame.SRCALPHA)
        pygame.draw.polygon(
            water, "#2f86c8c8", [*zip(across, waves, strict=True), SIZE, (0, HEIGHT)]
        )
        screen.blit(water, (0, 0))
        if member := self.draft():
            a, b = self.camera.to_screen([member.a, member.b]).tolist()
            objection, thickness = self.objection(member), member.material.width * self.camera.zoom
            color = ALARM if objection else "white"
            pygame.draw.line(screen, color, a, b, round(thickness))
            write(screen, objection or f"${member.cost}", 26, color, midbottom=(b[0], b[1] - 14))
        elif not self.testing and (spot := self.joint_near(self.pointer)):
            pygame.draw.circle(screen, "white", self.camera.to_screen(spot).tolist(), 14, 2)
        self.draw_panel(screen)

    def draw_grid(self, screen: pygame.Surface) -> None:
        screen.fill((70, 110, 160), special_flags=pygame.BLEND_RGB_MULT)
        screen.fill((24, 30, 44), special_flags=pygame.BLEND_RGB_ADD)
        for k in range(-40, 40):
            x, y = self.camera.to_screen((k * GRID, k * GRID)).tolist()
            for line in ((x, 0, 1, HEIGHT), (0, y, WIDTH, 1)):
                if min(line) >= 0:
                    screen.fill([14 if k % 4 else 34] * 3, line, pygame.BLEND_RGB_ADD)

    def draw_panel(self, screen: pygame.Surface) -> None:
        level = self.level
        write(screen, f"${self.cost:,} of ${level.budget:,}", 36, topleft=(16, 12))
        hint = f"{len(self.spent) + 1} of {len(LEVELS)}: {level.hint}"
        load = f"Greatest load {self.peak:.0%}. Red is tension, and blue is compression."
        write(screen, load if self.testing else hint, 24, topleft=(16, 42))
        won = self.verdict == WON
        labels = [(each.name, f"${each.price:g}/m") for each in MATERIALS]
        labels.append(("Next" if won else "Back" if self.testing else "Test", "Space"))
        for box, (name, note) in zip(BUTTONS, labels, strict=True):
            chosen = name == self.material.name
            pygame.draw.rect(screen, "#46558a" if chosen else "#232a45", box, border_radius=8)
            write(screen, name, 26, GOLD if chosen else "white", center=(box.centerx, box.y + 15))
            write(screen, note, 19, "#c5cdea", center=(box.centerx, box.y + 34))
        if self.verdict and not self.ending:
            write(screen, self.verdict, 72, GOLD if won else ALARM, center=(WIDTH // 2, 130))


if __name__ == "__main__":
    play(Bridge())
