"""Drives the real window on an X server of its own, and judges it by what is on the screen."""

import os
import shutil
import subprocess
import sys
import time

import numpy as np
import pytest
from PIL import ImageGrab

import pliant

pytestmark = pytest.mark.skipif(
    not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool"
)

SCENE = """
format = 1
scene = { title = "Court", background = "#0000ff" }
world = { gravity = [0, 0], bounds = [0, 0, 800, 400], drag = 3, friction = 0 }
key = [{ key = "space", action = "set", property = "gravity", to = [0, 3000] }]

[[particle]]
position = [200, 200]
radius = 20
style = { shape = "square", color = "#00ff00", edge_width = 0 }

[[particles]]
name = "plumb"
positions = [[700, 10], [700, 90]]
pinned = [true, false]
style = { shape = "square", size = 12, color = "#ff00ff" }

[[link]]
a = "plumb[0]"
b = "plumb[1]"
"""


def until(condition, seconds=15):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the window did not get there in time"
        time.sleep(0.03)
    return result


class Desktop:
    def __init__(self, display):
        self.display = display
        self.environment = {**os.environ, "DISPLAY": display, "SDL_VIDEODRIVER": "x11"}

    def do(self, *words):
        command = ["xdotool", *map(str, words)]
        done = subprocess.run(command, env=self.environment, capture_output=True, text=True)
        return done.stdout.strip()

    def titled(self, start):
        """The window, if its title starts so."""
        window = self.do("search", "--onlyvisible", "--class", "^pliant$")
        return window if window and self.do("getwindowname", window).startswith(start) else None

    def boxes(self):
        """The corners on the screen of the court and of the ball, if both are there."""
        screen = np.asarray(ImageGrab.grab(xdisplay=self.display)).astype(np.int32)
        packed = screen[..., 0] << 16 | screen[..., 1] << 8 | screen[..., 2]
        found = [np.argwhere(color == packed.T) for color in (0x0000FF, 0x00FF00)]
        if all(map(len, found)):
            return [(places.min(axis=0), places.max(axis=0) + 1) for places in found]
        return None

    def weight_is_up(self):
        (low, high), _ = until(self.boxes)
        x, y = (low + np.array((700, 90)) / (800, 400) * (high - low)).astype(int).tolist()
        return ImageGrab.grab(xdisplay=self.display).getpixel((x, y))[:3] == (255, 0, 255)

    def court_width(self):
        (low, high), _ = until(self.boxes)
        return high[0] - low[0]

    def ball(self):
        """Where it is in the scene's units."""
        (low, high), ball = until(self.boxes)
        return (np.mean(ball, axis=0) - low) / (high - low) * (800, 400)

    def ball_at(self, x, y):
        return lambda: abs(self.ball() - (x, y)).max() < 4

    def moves(self, *points):
        """The words that take the mouse through points of the scene."""
        (low, high), _ = until(self.boxes)
        pixels = (low + np.array(points) / (800, 400) * (high - low)).round().astype(int)
        return [word for x, y in pixels for word in ("sleep", 0.008, "mousemove", x, y)]


@pytest.fixture
def desktop(drafts_folder):
    command = [
        "Xvfb",
        "-displayfd",
        "1",
        "-screen",
        "0",
        "1280x960x24",
        "-nolisten",
        "tcp",
        "-noreset",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            yield Desktop(f":{int(server.stdout.readline())}")
        finally:
            server.terminate()


@pytest.fixture
def scene():
    return SCENE


@pytest.fixture
def player(desktop, tmp_path, scene):
    (tmp_path / "court.toml").write_text(scene)
    program = "from pliant._playground import play; import sys; play(sys.argv[1])"
    command = [sys.executable, "-c", program, tmp_path / "court.toml"]
    with subprocess.Popen(command, env=desktop.environment) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture
def window(desktop, player):
    window = until(lambda: player.poll() or desktop.titled("Court - pliant"), seconds=90)
    assert player.poll() is None
    desktop.do("windowfocus", "--sync", window)
    until(lambda: player.poll() or desktop.boxes(), seconds=180)  # it may be a first compile
    assert player.poll() is None
    return window


def test_a_spring_chain_is_built_reconnected_undone_redone_and_saved(
    desktop, player, window, tmp_path
):
    do, file = desktop.do, tmp_path / "court.toml"
    hook, first, second, third, ball = (300, 60), (420, 100), (540, 160), (560, 300), (200, 200)

    def drag(*points):
        do(*desktop.moves(points[0]), "mousedown", 1, *desktop.moves(*points), "mouseup", 1)

    def saved(path):
        until(lambda: desktop.titled("Court (paused)"))
        world = pliant.load(path)
        springs = [link for link in world.links if link.stiffness < np.inf]
        assert [link.a.pinned for link in springs] == [True, False, False]
        return np.array([(link.a.position, link.b.position) for link in springs])

    def save():
        until(lambda: desktop.titled("Court* (paused)"))
        do("key", "ctrl+s")
        return saved(file)

    do("key", "p", "key", "n")
    drag(hook)
    do("key", "s")
    chain = [(hook, first), (first, second), (second, third)]
    for ends in chain:
        drag(*ends)
    assert save() == pytest.approx(np.array(chain), abs=2)

    drag((555, 265), (400, 260), ball)  # the last spring, by its lower end
    reconnected = np.array([*chain[:2], (second, ball)])
    assert save() == pytest.approx(reconnected, abs=2)
    do("key", "ctrl+z")
    assert save() == pytest.approx(np.array(chain), abs=2)
    do("key", "ctrl+y")
    until(lambda: desktop.titled("Court* (paused)"))
    do("key", "ctrl+shift+s", "sleep", 0.5, "type", "chain")
    do("key", "Return")
    assert saved(tmp_path / "chain.toml") == pytest.approx(reconnected, abs=2)
    world = pliant.load(tmp_path / "chain.toml")
    assert world.links[-1].b.style.color == (0, 255, 0, 255)
    do("key", "ctrl+q")
    assert player.wait(15) == 0


def test_mouse_and_keys(desktop, player, window):
    do = desktop.do

    # A drag, and then a throw, which carries on past where it was let go.
    do(*desktop.moves((200, 200)), "mousedown", 1, *desktop.moves((150, 150), (100, 100)))
    until(desktop.ball_at(100, 100))
    do(*desktop.moves(*[(x, 100) for x in range(100, 401, 10)]), "mouseup", 1)
    until(lambda: desktop.ball()[0] > 480)
    do("key", "r")
    until(desktop.ball_at(200, 200))

    # Let go outside, the ball falls when the scene's own key brings gravity.
    do(*desktop.moves((200, 200)), "mousedown", 1, *desktop.moves((600, 100), (900, 100)))
    until(desktop.ball_at(780, 100))
    do("mouseup", 1, "key", "space")
    until(lambda: desktop.ball()[1] > 376)

    do("key", "p", "key", "r", "key", "space")
    until(lambda: desktop.titled("Court (paused)"))
    time.sleep(0.3)
    assert desktop.ball_at(200, 200)()
    do("key", "r", "key", "p")

    # The mouse still finds the ball in a window of another size.
    do("windowsize", window, 500, 600)
    until(lambda: desktop.court_width() == 500)
    do(*desktop.moves((200, 200)), "mousedown", 1, *desktop.moves((400, 250), (600, 300)))
    until(desktop.ball_at(600, 300))

    # The knife cuts the string when it is let go, and the weight falls.
    do("mouseup", 1, "key", "r", "key", "space")
    do(*desktop.moves((450, 60)), "mousedown", 3, *desktop.moves((600, 60), (780, 60)))
    assert desktop.weight_is_up()
    do("mouseup", 3)
    until(lambda: not desktop.weight_is_up())
    do(*desktop.moves((200, 380)), "mousedown", 1)

    do("key", "Tab", "mouseup", 1)
    until(lambda: desktop.titled("Blob - pliant") and not desktop.boxes())
    do("key", "shift+Tab")
    until(desktop.ball_at(200, 200))
    do("key", "Escape")
    assert player.wait(15) == 0


MASS_VALUE = 1152, 370
"""Where the inspector shows a rigid body's mass, in the window."""
YARD = """
scene = { title = "Court", background = "#0000ff" }
world = { bounds = [0, 0, 800, 400], friction = 0.6 }

[[particle]]
position = [780, 200]
pinned = true
style = { shape = "square", color = "#00ff00", size = 9 }
"""


@pytest.mark.parametrize("scene", [YARD], ids=["yard"])
def test_a_catapult_is_fired_tuned_fired_again_and_saved_as_it_was_built(
    desktop, player, window, tmp_path
):
    do, file = desktop.do, tmp_path / "court.toml"

    def drag(key, *points):
        do("key", key, *desktop.moves(points[0]), "mousedown", 1, *desktop.moves(*points))
        do("mouseup", 1)

    def shot():
        """Where the only amber thing is, once the stage has been drawn."""
        (low, high), _ = until(desktop.boxes)
        screen = np.asarray(ImageGrab.grab((*low, *high), xdisplay=desktop.display)).astype(int)
        places = np.argwhere(abs(screen[..., :3] - (255, 190, 72)).max(axis=-1).T < 22)
        places = places / (high - low) * (800, 400)
        places = places[places[:, 1] > 40]  # the badge of a pause is amber too
        return np.median(places, axis=0) if len(places) else np.full(2, np.nan)

    do("key", "p", "key", "Home")
    drag("h", (150, 350), (400, 362))  # the arm
    drag("n", (310, 356))
    drag("q", (190, 338))  # the shot
    drag("d", (345, 20), (445, 20), (445, 130), (345, 130))  # a weight to drop on it
    do("key", "p")
    until(lambda: shot()[0] > 222)
    do("key", "p", "key", "v")
    until(lambda: desktop.titled("Court* (paused)"))
    do("mousemove", "--window", window, *MASS_VALUE, "sleep", 0.2, "click", 1, "sleep", 0.3)
    do("type", "12")
    do("key", "Return", "sleep", 0.2, "key", "Home")
    until(lambda: abs(shot() - (190, 338)).max() < 6)
    do("key", "bracketleft", "key", "p")
    until(lambda: shot()[1] < 170)  # higher than the lighter weight sent it
    do("key", "ctrl+s")
    until(lambda: desktop.titled("Court - pliant"))
    world = pliant.load(file)
    arm, weight = world.bodies
    assert (world.time, len(world.hinges), weight.mass) == (0, 1, pytest.approx(12))
    assert (*arm.center, arm.angle, *weight.center) == pytest.approx((275, 356, 0, 395, 75), abs=2)
    assert world.positions[:2, 1] == pytest.approx([200, 338], abs=2)
