"""The playground with no display."""

import sys
import threading

import numpy as np
import pygame
import pytest

from pliant import PliantError
from pliant._playground import play, window
from pliant._playground.chrome import Chrome
from pliant._playground.session import Session
from pliant._scene import gallery_names


@pytest.fixture
def unseen(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    pygame.display.init()
    yield
    pygame.quit()


def scene_file(folder, text):
    (folder / "mine.toml").write_text(f"format = 1\n{text}")
    return folder / "mine.toml"


@pytest.mark.parametrize("fps", [20, 30, 60, 144])
def test_a_throw_has_the_speed_of_the_hand_at_any_frame_rate(tmp_path, fps):
    text = "[world]\nbounds = [0, 0, 900, 90]\ngravity = [0, 0]\n[[particle]]\nposition = [9, 9]"
    session = Session(scene_file(tmp_path, text))
    session.take_hold((9, 9), 1)
    for frame in range(1, fps // 2):
        session.point_at((9 + 600 * frame / fps, 9))
        session.tick(1 / fps)
    session.let_go()
    assert session.world.velocities[0] == pytest.approx((600, 0), abs=130)


def test_a_handle_stays_where_it_is_put_even_within_one_frame():
    session = Session("springs")
    handle = session.world["handles"][0]
    session.take_hold(handle.position, 1)
    session.point_at((300, 300))
    session.let_go()
    session.tick(0.2)
    assert handle.position == pytest.approx((300, 300))


def test_a_scenes_key_wins_and_the_legend_shows_one_that_is_free():
    session = Session("springs")
    masses = [ball.mass for ball in session.world["balls"]]
    session.press("space")
    assert not session.paused
    assert [ball.mass for ball in session.world["balls"]] != masses
    assert ("p", "Pause") in session.legend()[1]
    assert ("space", "Pause") in Session("rod").legend()[1]


def test_pause_step_and_reset():
    session = Session("rod")
    session.press("p")
    session.tick(0.1)
    session.press(".")
    assert session.world.time == session.world.dt
    session.press("r")
    assert session.world.time == 0


def test_switching_goes_round_the_gallery_and_back_to_ones_own_file(tmp_path):
    session, seen = Session(scene_file(tmp_path, "")), []
    for _ in range(session.scene_count):
        session.press("tab")
        seen.append(session.scene.name)
    assert seen == [*gallery_names(), "mine"]


def test_a_key_that_asks_too_much_is_a_notice(tmp_path):
    key = '[[key]]\nkey = "d"\naction = "add"\nproperty = "drag"\nby = 1'
    session = Session(scene_file(tmp_path, key))
    session.scene.press = lambda world, key: setattr(world, "drag", -1)
    session.press("d")
    assert "drag must be at least 0" in session.notice
    session.tick(10)
    assert not session.notice


def test_a_follower_keeps_to_its_path_until_the_mouse_moves(unseen):
    shown = window.Window(Session("snake"))
    snake, targets = shown.session.world["snake"], []
    for position in [(200, 200), None, (210, 200), None]:
        if position:
            pygame.event.post(
                pygame.event.Event(pygame.MOUSEMOTION, pos=position, buttons=(0, 0, 0))
            )
        shown.frame(0.1)
        targets.append(snake.target.tolist())
    assert targets[0] != targets[1] != targets[2] == targets[3]


def test_random_input_at_any_window_size_leaves_the_world_sound(unseen):
    random, shown = np.random.default_rng(0), window.Window(Session("blob"))
    keys = [pygame.K_TAB, pygame.K_SPACE, pygame.K_UP, pygame.K_DOWN, pygame.K_r, pygame.K_PERIOD]
    kinds = [pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP, pygame.MOUSEMOTION]
    scenes = set()
    for size in [(400, 400), (1, 1), (30, 600), (600, 30), (640, 480)]:
        pygame.display.set_mode(size)
        for _ in range(40):
            for kind in random.choice(kinds, 4).tolist():
                place = tuple(random.integers(-20, np.add(size, 20)).tolist())
                details = {"key": int(random.choice(keys)), "mod": 0, "buttons": (1, 0, 0)}
                pygame.event.post(pygame.event.Event(kind, details, pos=place, button=1))
            shown.frame(1 / 60)
            scenes.add(shown.session.scene.name)
            assert np.isfinite(shown.session.world.positions).all()
    assert len(scenes) >= 4


def test_a_first_compile_is_announced_and_the_window_can_be_closed_meanwhile(unseen, monkeypatch):
    announced, show = threading.Event(), Chrome.waiting

    def watch(chrome, screen, stage, heading, *rest):
        show(chrome, screen, stage, heading, *rest)
        if "Compiling" in heading:
            pygame.event.post(pygame.event.Event(pygame.QUIT))
            announced.set()

    monkeypatch.setattr(window, "PATIENCE", 0.05)
    monkeypatch.setattr(window, "_load_kernels", lambda world: announced.wait(10))
    monkeypatch.setattr(Chrome, "waiting", watch)
    play()
    assert announced.is_set()


def test_without_pygame_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "pygame", None)
    with pytest.raises(PliantError, match=r"pip install .pygame-ce"):
        play()


def test_without_a_display_the_error_says_so(monkeypatch):
    monkeypatch.delenv("SDL_VIDEODRIVER", raising=False)
    monkeypatch.setattr(pygame.display, "init", lambda: None)
    monkeypatch.setattr(pygame.display, "get_driver", lambda: "offscreen")
    with pytest.raises(PliantError, match="there is no display"):
        play()


@pytest.mark.parametrize("name", ["slice", "blob", "tear", "rope-bridge"])
def test_the_knife_cuts_on_release_and_spares_the_hand(name):
    session = Session(name)
    body = session.world.bodies[0]
    x, y = body.nearest(body.center).position
    session.take_hold((x, y), 5)
    assert session.grab
    session.draw_knife((x + 3, y - 500))
    session.point_at((x + 3, y + 500))

    def damage():
        return len(session.world.bodies) + sum(link.broken for link in session.world.links)

    before = damage()
    session.cut()
    assert damage() > before
    session.tick(0.05)
    body.remove()
    session.point_at((x, y))
    session.tick(0.05)
    session.let_go()
    assert (session.notice, session.knife) == ("", None)
