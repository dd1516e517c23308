"""Runs with pygame-ce in `make test`, and with classic pygame in `.ci/run`."""

import os
import runpy

import numpy as np
import pygame
import pytest

import pliant
from pliant.draw import Camera


def pixels_of(surface):
    return pygame.surfarray.array3d(surface).swapaxes(0, 1)


def test_it_is_the_pygame_that_was_meant():
    assert getattr(pygame, "IS_CE", False) == (os.environ.get("PYGAME") != "classic")


@pytest.mark.parametrize(("flags", "depth"), [(0, 32), (pygame.SRCALPHA, 32), (0, 24)])
def test_a_surface_gets_the_exported_picture(sampler, unlike, flags, depth):
    surface, camera = pygame.Surface((400, 300), flags, depth), Camera((400, 300), zoom=7)
    camera.fit(sampler)
    pliant.draw.pygame(surface, sampler, camera=camera, background="black")
    assert unlike(pixels_of(surface)) == 0


@pytest.mark.parametrize("y_up", [False, True])
def test_a_thing_is_drawn_where_the_camera_says(y_up):
    world, surface = pliant.World(), pygame.Surface((200, 100), 0, 32)
    world.add_particle((3.5, 2.2), radius=0.1, style={"shape": "square", "edge_width": 0})
    camera = Camera(surface.get_size(), center=pygame.Vector2(3, 2), zoom=100, y_up=y_up)
    pliant.draw.pygame(surface, world, camera=camera)
    expected = 150, 30 if y_up else 70
    assert np.argwhere(pixels_of(surface).any(axis=2).T).mean(axis=0) + 0.5 == pytest.approx(
        expected
    )
    assert camera.to_screen((3.5, 2.2)) == pytest.approx(expected)
    assert camera.to_world([expected, (100, 50)]) == pytest.approx(np.array([(3.5, 2.2), (3, 2)]))
    assert camera.view == pytest.approx((2, 1.5, 4, 2.5))


@pytest.mark.parametrize("frames", [1, 30])
def test_following_is_the_same_at_any_frame_rate(frames):
    camera = Camera((800, 600), center=(0, 0))
    for _ in range(frames):
        camera.follow((100, 0), 0.5 / frames, lag=0.5)
    assert camera.center == pytest.approx((100 - 100 / np.e, 0))


def test_mistakes_are_named():
    surface, world, camera = pygame.Surface((9, 9)), pliant.World(), Camera((9, 9))
    for message, call in {
        "size must be": lambda: Camera((0, 5)),
        "zoom must be": lambda: setattr(camera, "zoom", -1),
        "has a place": lambda: camera.follow(world.add_wind((1, 0)), 1),
        "must be a Camera": lambda: pliant.draw.pygame(surface, world, camera=(0, 0)),
        "its own view": lambda: pliant.draw.pygame(surface, world, camera=camera, y_up=True),
    }.items():
        with pytest.raises(pliant.PliantError, match=message):
            call()


def test_the_example_follows_its_blob_downhill(examples, monkeypatch):
    class Clock:
        frames = 0

        def tick(self, fps):
            self.frames += 1
            if self.frames == 20:
                pygame.event.post(pygame.event.Event(pygame.QUIT))
            return 100

    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr(pygame.time, "Clock", Clock)
    game = runpy.run_path(examples / "pygame_camera.py")
    amber = np.argwhere((pixels_of(game["screen"]) == (255, 190, 72)).all(axis=2).T)
    pygame.quit()
    assert game["camera"].center[0] > 400
    assert amber.mean(axis=0) == pytest.approx(
        game["camera"].to_screen(game["blob"].center), abs=15
    )


@pytest.mark.parametrize(("y_up", "row"), [(True, 35), (None, 5)])
def test_it_turns_over_for_a_world_that_says_so_and_not_for_gravity(y_up, row):
    world, surface = pliant.World(gravity=(0, -9), y_up=y_up), pygame.Surface((40, 40), depth=32)
    world.add_particle((20, 5), radius=4, style="white")
    pliant.draw.pygame(surface, world)
    assert surface.get_at((20, row)).r > 200
    assert surface.get_at((20, 40 - row)).r == 0
