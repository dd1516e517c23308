"""A pymunk game gains a pliant rope. Click to fire a ball at the crate, and press C to cut.

The rope ends in a hook, which a stiff spring ties to the crate. Each engine is given that spring's
force, equal and opposite, so the rope carries the crate and the crate swings the rope.
"""

import pygame
import pymunk
import pymunk.pygame_util

import pliant

GRAVITY, DT = (0, 980), 1 / 240
HOOK_MASS = 0.5
# The two engines trade forces once a step, so the spring must be slow beside that.
STIFFNESS, DAMPING = 0.15 * HOOK_MASS / DT**2, 0.3 * HOOK_MASS / DT
EYE = 0, -30  # where on the crate the hook is


class Game:
    def __init__(self) -> None:
        self.space = pymunk.Space()
        self.space.gravity = GRAVITY
        floor = pymunk.Segment(self.space.static_body, (-1e4, 590), (1e4, 590), 10)
        self.crate = pymunk.Body()
        self.crate.position = 400, 370
        box = pymunk.Poly.create_box(self.crate, (60, 60))
        box.mass, box.friction, floor.friction = 3, 0.7, 0.7
        self.space.add(floor, self.crate, box)

        self.world = pliant.World(gravity=GRAVITY, dt=DT, substeps=2, bounds=(-1e4, 0, 1e4, 580))
        eye = self.crate.local_to_world(EYE)
        self.rope = pliant.Rope(self.world, (400, 40), eye, pin="start", mass=0.3)
        self.hook = self.rope.particles[-1]
        self.hook.mass = HOOK_MASS

    def step(self) -> None:
        eye = self.crate.local_to_world(EYE)
        stretch = self.hook.position - eye
        slip = self.hook.velocity - self.crate.velocity_at_local_point(EYE)
        force = STIFFNESS * stretch + DAMPING * slip
        self.crate.apply_force_at_world_point(tuple(force), eye)
        self.hook.apply_force(-force)
        self.space.step(DT)
        self.world.step()

    def fire(self, toward: tuple[int, int]) -> None:
        ball = pymunk.Body()
        ball.position = 40, 420
        ball.velocity = (toward - ball.position).normalized() * 1100
        shape = pymunk.Circle(ball, 16)
        shape.mass, shape.friction = 1.5, 0.7
        self.space.add(ball, shape)


def main() -> None:
    screen, clock, game = pygame.display.set_mode((800, 600)), pygame.time.Clock(), Game()
    look = pymunk.pygame_util.DrawOptions(screen)
    game.fire((400, 300))
    while True:
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                return
            if event.type == pygame.MOUSEBUTTONDOWN:
                game.fire(event.pos)
            if event.type == pygame.KEYDOWN and event.key == pygame.K_c:
                game.world.cut((-1e4, 100), (1e4, 100))
        for _ in range(round(1 / 60 / DT)):
            game.step()
        screen.fill("#171b2b")
        game.space.debug_draw(look)
        pliant.draw.pygame(screen, game.world)
        pygame.display.flip()
        clock.tick(60)


if __name__ == "__main__":
    main()
