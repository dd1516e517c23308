"""What the games share, none of it physics: the window, the controls, sparks and lettering."""

import random
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import ClassVar, TypeAlias

import numpy as np
import pygame
from numpy.typing import NDArray

import pliant

Vector: TypeAlias = NDArray[np.float64]

ART = Path(__file__).parent / "art"
WIDTH, HEIGHT = SIZE = 960, 540
SPARK_SECONDS = 0.6
LONGEST_FRAME = 0.05
"""A slower machine gets slow motion, and not controls that act in great leaps."""


@dataclass(frozen=True)
class Controls:
    """What the player does in one frame. Keys go by their names, such as "left" or "space"."""

    held: frozenset[str] = frozenset()
    pressed: frozenset[str] = frozenset()  # since the last frame
    pointer: tuple[float, float] = (WIDTH / 2, HEIGHT / 2)
    button: bool = False


class Game:
    """A game gives `update` and `draw`. Once it sets `ending`, that is shown over it."""

    title: ClassVar[str]
    keys: ClassVar[dict[str, str]]

    def __init__(self) -> None:
        self.camera = pliant.draw.Camera(SIZE)
        self.ending: tuple[str, str] | None = None  # a heading, and a line under it
        self._sparks: list[tuple[pygame.Vector2, pygame.Vector2, str, float]] = []
        self._clock = 0.0

    def update(self, controls: Controls, seconds: float) -> None:
        raise NotImplementedError

    def draw(self, screen: pygame.Surface) -> None:
        raise NotImplementedError

    def restart(self) -> "Game":
        return type(self)()

    def burst(self, place: Vector, color: str, count: int = 14, speed: float = 170) -> None:
        for _ in range(count):
            way = pygame.Vector2(speed * random.uniform(0.3, 1), 0).rotate(random.uniform(0, 360))
            self._sparks.append((pygame.Vector2(*place), way, color, self._clock))

    def frame(self, screen: pygame.Surface, controls: Controls, seconds: float) -> None:
        self.update(controls, seconds)
        self.draw(screen)
        self._clock += seconds
        self._sparks = [each for each in self._sparks if self._clock - each[3] < SPARK_SECONDS]
        for place, way, color, born in self._sparks:
            age = (self._clock - born) / SPARK_SECONDS
            spot = self.camera.to_screen(place + way * SPARK_SECONDS * age * (1 - age / 2))
            pygame.draw.circle(screen, color, spot.tolist(), 5 * (1 - age))
        _show_keys(screen, self.keys | {"R": "restart", "Esc": "quit"})
        if self.ending:
            _shade(screen, pygame.Rect(0, 170, WIDTH, 140))
            write(screen, self.ending[0], 72, center=(WIDTH // 2, 222))
            write(screen, self.ending[1], 30, center=(WIDTH // 2, 276))


def play(game: Game) -> None:
    """Open a window, and run the game until it is closed."""
    pygame.display.init()
    pygame.display.set_caption(game.title)
    screen = pygame.display.set_mode(SIZE, pygame.SCALED | pygame.RESIZABLE)
    write(screen, "The first run on a machine takes a minute.", 30, center=(WIDTH // 2, 250))
    pygame.display.flip()  # it stays up while the first frame has the engine compiled
    clock, held = pygame.time.Clock(), set[str]()
    while True:
        pressed = set()
        for event in pygame.event.get():
            if event.type == pygame.KEYDOWN:
                pressed.add(pygame.key.name(event.key))
                held.add(pygame.key.name(event.key))
            elif event.type == pygame.KEYUP:
                held.discard(pygame.key.name(event.key))
            if event.type == pygame.QUIT or "escape" in pressed:
                return pygame.display.quit()
        if "r" in pressed:
            game = game.restart()
        mouse = pygame.mouse.get_pos(), pygame.mouse.get_pressed()[0]
        controls = Controls(frozenset(held), frozenset(pressed), *mouse)
        game.frame(screen, controls, min(clock.tick(60) / 1000, LONGEST_FRAME))
        pygame.display.flip()


def gradient(top: str, bottom: str) -> pygame.Surface:
    """A backdrop of the window's size."""
    shades = np.linspace(pygame.Color(top)[:3], pygame.Color(bottom)[:3], HEIGHT).astype(np.uint8)
    backdrop = pygame.Surface(SIZE, depth=32)
    pygame.surfarray.blit_array(backdrop, np.tile(shades, (WIDTH, 1, 1)))
    return backdrop


def write(
    screen: pygame.Surface, text: str, size: int, color: str = "white", **where: tuple[int, int]
) -> pygame.Rect:
    """Text with a shadow. `where` is one attribute of a `pygame.Rect`, such as `center=`."""
    shadow, letters = (_font(size).render(text, True, ink) for ink in ("#141828", color))
    box = letters.get_rect(**where)
    screen.blit(shadow, box.move(1, 1 + size // 30))
    screen.blit(letters, box)
    return box


@cache
def _font(size: int) -> pygame.font.Font:
    pygame.font.init()
    pygame.register_quit(_font.cache_clear)
    return pygame.font.Font(None, size)


def _shade(screen: pygame.Surface, box: pygame.Rect) -> None:
    veil = pygame.Surface(box.size, pygame.SRCALPHA)
    veil.fill((14, 17, 32, 170))
    screen.blit(veil, box)


def _show_keys(screen: pygame.Surface, keys: dict[str, str]) -> None:
    _shade(screen, pygame.Rect(0, HEIGHT - 30, WIDTH, 30))
    left = 14
    for key, action in keys.items():
        left = write(screen, key, 22, "#ffd866", midleft=(left, HEIGHT - 14)).right + 7
        left = write(screen, action, 22, midleft=(left, HEIGHT - 14)).right + 26
