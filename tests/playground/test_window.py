"""The window on SDL's dummy driver, where events can be posted by the thousand."""

import os
import sys
import threading

import numpy as np
import pygame
import pytest

from pliant import PliantError
from pliant._playground import play
from pliant._playground.editor.commands import COMMANDS
from pliant._playground.editor.document import EMPTY
from pliant._playground.window import panels, stage, window

EVENTS = int(os.environ.get("PLIANT_EVENTS", "3000"))
SEED = int(os.environ.get("PLIANT_SEED", "0"))
MODIFIERS = {"ctrl": pygame.KMOD_LCTRL, "shift": pygame.KMOD_LSHIFT}


class User(window.Window):
    def post(self, kind, **details):
        pygame.event.post(pygame.event.Event(kind, details))

    def frames(self, count=2):
        for _ in range(count):
            self.frame(1 / 60)

    def move(self, place, buttons=(0, 0, 0)):
        self.post(pygame.MOUSEMOTION, pos=tuple(place), rel=(0, 0), buttons=buttons)

    def drag(self, first, *rest, button=1):
        self.move(first)
        self.post(pygame.MOUSEBUTTONDOWN, pos=tuple(first), button=button)
        for place in rest:
            self.move(place, tuple(button == each for each in (1, 2, 3)))
        self.post(pygame.MOUSEBUTTONUP, pos=tuple([first, *rest][-1]), button=button)

    def click(self, widget):
        self.drag(widget.rect.center)
        self.frames()

    def key(self, name):
        *held, last = [name] if len(name) == 1 else name.split("+")
        mod, typed = sum(MODIFIERS[each] for each in held), last * (len(last) == 1)
        self.post(pygame.KEYDOWN, key=pygame.key.key_code(last), mod=mod, unicode=typed)
        self.post(pygame.KEYUP, key=pygame.key.key_code(last), mod=0)

    def enter(self, text):
        self.post(pygame.TEXTINPUT, text=text)
        self.key("return")
        self.frames()

    def stage_pixels(self):
        self.frames(1)
        return pygame.surfarray.array3d(pygame.display.get_surface().subsurface(self.stage.rect))


@pytest.fixture
def unseen(monkeypatch, tmp_path):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.chdir(tmp_path)
    pygame.display.init()
    yield
    pygame.quit()


@pytest.fixture
def shown(unseen, opened):
    def show(source=EMPTY, size=(960, 640)):
        user = User(opened(source), size)
        user.editor.warmup = None
        user.frames(1)
        return user

    return show


def test_a_follower_keeps_to_its_path_until_the_mouse_moves(shown):
    user, targets = shown("snake"), []
    for position in [(200, 200), None, (210, 200), None]:
        if position:
            user.move(position)
        user.frame(0.1)
        targets.append(user.editor.world["snake"].target.tolist())
    assert targets[0] != targets[1] != targets[2] == targets[3]


def test_the_buttons_and_sliders_reach_the_scene(shown):
    user = shown()
    user.click(user.bars.buttons["blob"])
    user.drag(user.stage.rect.center)
    user.frames(30)
    [blob], controls = user.editor.world.bodies, user.inspector.page.controls
    track = controls["Firmness"].rect
    user.drag(track.center, track.midleft, (track.right + 300, 0))
    user.click(controls["Mass value"])
    user.enter("12.5")
    user.click(controls["#54a4ff"])
    assert (blob.firmness, blob.mass, *blob.style.color) == pytest.approx(
        (1, 12.5, 84, 164, 255, 255)
    )
    for _ in range(3):
        user.click(user.bars.buttons["undo"])
    assert (blob.firmness, blob.style.color) == (0.5, (255, 112, 102, 255))
    user.drag(user.bars.timeline.rect.midleft)
    user.frames()
    assert (user.editor.world.time, user.editor.session.paused) == (0, True)


def test_a_pan_a_zoom_and_a_drop_all_go_by_the_pointer(shown, tmp_path):
    user = shown()
    pygame.image.save(user.manager.graphics.icon("record", (255, 0, 0), 48), tmp_path / "ring.png")
    under, zoom = user.stage.in_world((300, 250)), user.editor.session.viewport.camera.zoom
    user.key("p")
    user.drag((300, 250), (400, 300), button=2)
    user.post(pygame.MOUSEWHEEL, x=0, y=2, flipped=False)
    user.move((401, 300))
    user.post(pygame.DROPFILE, file=str(tmp_path / "ring.png"))
    user.frames()
    assert user.editor.session.viewport.camera.zoom == pytest.approx(zoom * stage.WHEEL_STEP**2)
    assert user.stage.in_world((400, 300)) == pytest.approx(under)
    assert user.editor.world.bodies[0].center == pytest.approx(under, abs=6)


def test_ctrl_makes_a_pan_only_of_the_drags_that_come_after_it(shown):
    user = shown()
    user.key("q")
    user.drag((300, 250))
    user.post(pygame.KEYDOWN, key=pygame.K_LCTRL, mod=pygame.KMOD_LCTRL)
    user.drag((400, 250), (450, 250))
    user.frame(0)
    assert user.editor.world.positions == pytest.approx(user.stage.in_world((350, 250))[None])


def test_each_overlay_shows(shown):
    user = shown("rope-bridge")
    user.frames(40)
    user.key("p")
    plain = user.stage_pixels()
    for key in ("f2", "f3", "f4", "f5", "f6", "f7"):
        user.key(key)
        assert (user.stage_pixels() != plain).any(axis=2).sum() > 100, key
        user.key(key)
    assert (user.stage_pixels() == plain).all()
    assert {"strands", "contacts", "drawing", "widgets"} <= user.editor.times.means.keys()


def test_save_as_exports_a_page_and_leaves_the_work_unsaved(shown, tmp_path):
    user = shown("terrarium")
    user.editor.drag("particle", (100, 100))
    user.key("ctrl+shift+s")
    user.frames()
    user.click(user.dialog.buttons["Web page"])
    user.click(user.dialog.buttons["Save"])
    assert "<title>Terrarium</title>" in (tmp_path / "terrarium.html").read_text()
    assert "runs without the key 'up'" in user.editor.notice.text
    assert user.editor.session.document.is_unsaved


def test_the_dialogs_save_open_and_recover(shown, tmp_path, monkeypatch):
    monkeypatch.setattr("pliant.gallery_names", lambda: ["rod"], raising=False)
    user = shown()
    (tmp_path / "a.toml").write_text("precious")
    user.editor.drag("particle", (100, 100))
    user.key("ctrl+s")
    user.frames()
    user.enter("a")
    assert (tmp_path / "a.toml").read_text() == "precious"
    user.click(user.dialog.buttons["Save"])
    user.editor.drag("particle", (200, 100))
    for title, count in (("Rod", 2), ("a", 2), ("Empty scene", 0)):
        user.click(user.bars.buttons["gallery"])
        user.click(user.dialog.buttons[title])
        assert len(user.editor.world.particles) == count
    user.click(user.bars.buttons["gallery"])
    for left in (1, 0):
        user.click(user.dialog.buttons["discard a"])
        assert len(user.editor.unsaved()) == left
    user.key("escape")
    user.key("ctrl+o")
    user.frames()
    user.enter("a.toml")
    assert (user.dialog, len(user.editor.world.particles)) == (None, 1)


def test_thousands_of_random_events_raise_nothing(shown, tmp_path, monkeypatch):
    """The keys that leave for a dialog or another scene are rarer, so that things get built."""
    monkeypatch.setattr("pliant.gallery_names", lambda: ["springs", "snake"], raising=False)
    monkeypatch.setattr("pliant._playground.editor.recording.SIDE", 40)
    monkeypatch.setattr("pliant._playground.editor.browsing.Browser.listing", lambda _: ["a.toml"])
    random, user = np.random.default_rng(SEED), shown(size=(900, 460))
    keys = [command.keys[0] for command in COMMANDS.values()]
    odds = np.array([0.1 if c.group == "Files" else 1 for c in COMMANDS.values()])
    pygame.image.save(user.manager.graphics.icon("blob", (255, 0, 0), 48), tmp_path / "dropped.png")
    sizes = [(640, 480), (1, 1), (30, 600), (920, 460), (700, 500)]
    posted, post, edits = [], user.post, set()
    user.post = lambda kind, **details: (posted.append(kind), post(kind, **details))

    def somewhere():
        room = (
            user.stage.rect if random.random() < 0.75 else pygame.display.get_surface().get_rect()
        )
        return random.integers(np.subtract(room.topleft, 9), np.add(room.bottomright, 9)).tolist()

    while len(posted) < EVENTS:
        match random.choice(9, p=[0.3, 0.34, 0.08, 0.04, 0.04, 0.03, 0.012, 0.008, 0.15]):
            case 8 if user.editor.world.bodies and user.editor.is_ready:  # joints need a body
                body = user.editor.world.bodies[random.integers(len(user.editor.world.bodies))]
                middle = user.editor.session.viewport.camera.to_screen(body.positions[0])
                near = (
                    user.stage.rect.topleft + middle.clip(-99, 9999) + random.normal(0, 14, (4, 2))
                )
                user.key(str(random.choice(list("nxzz14wv23"))))
                user.drag(*near.astype(int).tolist())
            case 0:
                button = int(random.choice([1, 2, 3], p=[0.85, 0.05, 0.1]))
                user.drag(*[somewhere() for _ in range(random.integers(1, 6))], button=button)
            case 1:
                user.key(str(random.choice(keys, p=odds / odds.sum())))
            case 2:
                kind = random.choice([pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP])
                user.post(int(kind), pos=tuple(somewhere()), button=1)
                user.move(somewhere(), (1, 0, 0))
            case 3:
                user.post(pygame.MOUSEWHEEL, x=0, y=int(random.integers(-2, 3)), flipped=False)
            case 4:
                user.post(
                    pygame.TEXTINPUT, text=str(random.choice(["7", "-1", "1e99", "é\t", "x"]))
                )
                user.key("return")
            case 5:
                user.post(int(random.choice([pygame.WINDOWFOCUSLOST, pygame.WINDOWLEAVE])))
            case 6:
                user.post(pygame.DROPFILE, file=str(random.choice(["dropped.png", "a.toml", "."])))
            case 7:
                pygame.display.set_mode(sizes[random.integers(len(sizes))])
        if user.dialog and random.random() < 0.2:
            user.key("escape")
        if len(user.editor.world.particles) > 500:  # heaps of things in one place are slow
            user.key("r")
            user.frames(1)
        if random.random() < 0.2:
            user.frames(1)
            edits |= {label for label, _ in user.editor.session.history.undoable}
            assert np.isfinite(user.editor.world.positions).all()
    assert len(edits) > 20
    assert {f"the new {tool}" for tool in ("weld", "slider", "axle", "biped", "text")} <= edits


@pytest.mark.parametrize("when", ["start", "edit"])
def test_a_compile_is_announced_and_the_window_answers_meanwhile(unseen, opened, monkeypatch, when):
    compiled, headings = threading.Event(), []
    monkeypatch.setattr(stage, "COMPILE_THRESHOLD", 0)
    monkeypatch.setattr(stage, "FLICKER", 0)
    monkeypatch.setattr(window, "warm_painter", lambda: compiled.wait(10))
    monkeypatch.setattr(panels, "waiting", lambda *arguments: headings.append(arguments[3]))
    user = User(opened(), (640, 480))
    if when == "edit":
        compiled.set()
        while not user.editor.world.time:
            user.frames(1)
        compiled.clear()
        user.editor.drag("blob", (100, 100))
    time, headings[:] = user.editor.world.time, []
    user.key(".")
    user.click(user.bars.buttons["pause"])
    user.click(user.bars.buttons["rope"])
    assert (user.editor.pointer.tool.name, user.editor.world.time) == ("rope", time)
    assert "Compiling" in headings[-1]
    compiled.set()
    while user.editor.world.time == time:
        user.frames(1)


def test_a_crash_of_the_window_keeps_the_work(unseen, opened, monkeypatch, capsys):
    def crash(shown):
        shown.editor.pointer.choose("pin")
        shown.editor.pointer.press((100, 100))
        raise ZeroDivisionError

    monkeypatch.setattr(window.Window, "run", crash)
    with pytest.raises(ZeroDivisionError):
        play("rod")
    assert "unsaved work is kept" in capsys.readouterr().err
    assert len(opened().unsaved()) == 1


@pytest.mark.parametrize("library", ["pygame", "pygame_gui"])
def test_without_pygame_the_error_says_what_to_install(monkeypatch, library):
    monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(PliantError, match=r"pip install .pygame-ce.*pygame_gui"):
        play()


def test_without_a_display_the_error_says_so(monkeypatch):
    monkeypatch.delenv("SDL_VIDEODRIVER", raising=False)
    monkeypatch.setattr(pygame.display, "init", lambda: None)
    monkeypatch.setattr(pygame.display, "get_driver", lambda: "offscreen")
    with pytest.raises(PliantError, match="there is no display"):
        play()


def on_stage(user, *points):
    pixels = user.editor.session.viewport.camera.to_screen(points) + user.stage.rect.topleft
    return pixels.round().astype(int).tolist()


def test_a_car_is_built_and_driven_with_the_mouse_alone(shown):
    user = shown()
    user.click(user.bars.buttons["box"])
    user.drag(*on_stage(user, (300, 500), (480, 550)))
    user.frames(40)
    user.click(user.bars.buttons["wheel"])
    for x in (325, 455):
        user.drag(*on_stage(user, (x, 590), (x, 562)))
        user.frames()
    user.click(user.bars.buttons["start"])
    user.click(user.bars.buttons["pause"])
    chassis, button = user.editor.world.bodies[0], user.bars.keys["right"].rect.center
    user.move(button)
    user.post(pygame.MOUSEBUTTONDOWN, pos=button, button=1)
    for _ in range(12):
        user.frame(0.15)
    assert chassis.center[0] > 750
    user.post(pygame.MOUSEBUTTONUP, pos=button, button=1)
    for _ in range(15):
        user.frame(0.15)
    assert abs(chassis.velocity[0]) < 5


def test_a_muscle_s_phase_is_dragged_along_the_wave(shown):
    user = shown()
    muscles = [user.editor.drag("muscle", (x, 500), (x + 80, 500)) for x in (500, 700)]
    user.key("f9")
    user.frames()
    row = user.stage.muscles.rows[muscles[1]].move(user.stage.rect.topleft)
    user.drag(row.midleft, (row.left + row.width // 4, row.centery + 40))
    user.frames()
    assert [muscle.phase for muscle in muscles] == pytest.approx([0, -np.pi / 2])
