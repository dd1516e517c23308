"""Pages in real Chromium: `make test-web`."""

import warnings
from base64 import b64decode
from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from web_worlds import SLICED, WORLDS

import pliant
from pliant._export.playback import steps_in
from tools.browser import chromium

DESKTOP = {"viewport": {"width": 1100, "height": 800}}
PHONE = {
    "viewport": {"width": 390, "height": 760},
    "device_scale_factor": 3,
    "has_touch": True,
    "is_mobile": True,
}


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


class Tab:
    def __init__(self, page, file):
        self.page, self.errors, self.requests = page, [], []
        page.on("pageerror", lambda error: self.errors.append(error))
        page.on("console", lambda message: self.errors.append(message.text))
        page.on("dialog", lambda dialog: self.errors.append(dialog.message))
        page.on("request", lambda request: self.requests.append(request.url))
        page.goto(file.as_uri())

    def run(self, code, number=0):
        return self.page.evaluate(
            f"async () => {{ const p = await pliant.players[{number}]; {code} }}"
        )

    def rewound(self):
        self.run("p.pause(); p.reset()")
        return self

    def positions(self, number=0):
        return np.array(self.run("return [...p.positions()]", number), float).reshape(-1, 2)

    def step(self, count):
        self.run(f"p.step({count})")
        return self.positions()

    def frames(self, count):
        self.run(f"for (let i = 0; i < {count}; i++) await new Promise(requestAnimationFrame)")

    def wait(self, seconds):
        """Of the world's time."""
        end = self.run("return p.time") + seconds
        self.run(f"while (p.time < {end}) await new Promise(requestAnimationFrame)")

    def on_screen(self, point, width=800):
        box = self.page.locator("canvas").bounding_box()
        return tuple(np.array([box["x"], box["y"]]) + np.array(point) * box["width"] / width)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a world or some HTML from the disk. No page may log, fail or ask for anything."""
    tabs = []

    def visit(what, device=DESKTOP, **options):
        file = tmp_path / f"{len(tabs)}.html"
        if isinstance(what, str):
            file.write_text(f'<!doctype html><link rel="icon" href="data:,">{what}', "utf-8")
        else:
            pliant.render(what, file, **options)
        tabs.append(Tab(browser.new_page(**device), file))
        return tabs[-1]

    yield visit
    for tab in tabs:
        tab.page.context.close()
        assert tab.errors == []
        assert all(url.startswith(tmp_path.as_uri()) for url in tab.requests)


def ball():
    world = pliant.World(gravity=(0, 0), bounds=(0, 0, 800, 600))
    world.add_particle((200, 300), radius=30, name="ball")
    return world


@pytest.mark.parametrize("name", [name for name in pliant.gallery_names() if name not in SLICED])
def test_a_gallery_scene_has_pythons_positions_to_the_bit(name, visit):
    scene = pliant.open_scene(name)
    world = scene.build()
    with warnings.catch_warnings(action="ignore" if name == "terrarium" else "error"):
        tab = visit(world).rewound()
    world.step(steps := steps_in(world, scene.seconds))
    np.testing.assert_array_equal(tab.step(steps), world.positions)
    assert tab.run("return p.positions() instanceof Float64Array && p.time") == world.time


@pytest.mark.parametrize("make", WORLDS)
def test_so_does_a_timeline(make, visit):
    tab = visit(world := make()).rewound()
    world.step(120)
    np.testing.assert_array_equal(tab.step(120), world.positions)


@pytest.mark.parametrize("name", ["snake", "art", "terrarium"])
@pytest.mark.filterwarnings("ignore:.*runs without")
def test_it_looks_as_a_rendered_picture_does(name, visit, tmp_path):
    scene = pliant.open_scene(name)
    tab = visit(scene.build(), size=(800, 600)).rewound()
    tab.step(60)
    look = {"view": scene.view, "background": scene.background, "size": (800, 600)}
    [file] = pliant.render(scene.build(), tmp_path / "a.png", seconds=1, **look)
    expected = np.asarray(Image.open(file).convert("RGB"), int)
    shown = tab.run("return p.canvas.toDataURL()").partition(",")[2]
    shown = np.asarray(Image.open(BytesIO(b64decode(shown))).convert("RGB"))
    assert np.abs(shown - expected).mean() < 0.05


def test_the_mouse_drags_and_throws(visit):
    tab = visit(ball()).rewound()
    mouse = tab.page.mouse
    mouse.move(*tab.on_screen((200, 300)))
    mouse.down()
    mouse.move(*tab.on_screen((300, 200)))
    assert tab.step(60) == pytest.approx(np.array([(300, 200)]), abs=1.5)
    for x in range(305, 400, 5):
        mouse.move(*tab.on_screen((x, 200)))
        tab.step(1)
    mouse.up()
    before = tab.positions()
    assert (tab.step(30) - before) * 2 == pytest.approx(np.array([(300, 0)]), abs=40)


def test_a_finger_drags_in_real_time_on_a_sharp_canvas(visit):
    tab = visit(ball(), PHONE)
    tab.frames(2)
    session = tab.page.context.new_cdp_session(tab.page)
    for kind, *points in [
        ("Start", (200, 300)),
        ("Move", (400, 200)),
        ("Move", (500, 150)),
        ("End",),
    ]:
        touches = [dict(zip("xy", tab.on_screen(point), strict=True)) for point in points]
        session.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})
        tab.wait(0.5)
    assert tab.positions() == pytest.approx(np.array([(500, 150)]), abs=3)
    assert tab.run("return [p.canvas.width, document.documentElement.scrollWidth]") == [1170, 390]


def test_creatures_follow_the_pointer(visit):
    world = pliant.World(gravity=(0, 0), bounds=(0, 0, 800, 600))
    pliant.Creature(world, (300, 300), preset="lizard", target=(300, 300))
    tab = visit(world).rewound()
    for _ in range(4):
        tab.page.mouse.move(*tab.on_screen((500, 150)))
        head = tab.step(100)[0]
    assert head == pytest.approx((500, 150), abs=25)


@pytest.mark.parametrize("button", ["right", "left"])
def test_the_knife_cuts_a_rope(button, visit):
    world = pliant.World(bounds=(0, 0, 800, 600))
    pliant.Rope(world, (400, 50), (400, 300), pin="start")
    tab = visit(world).rewound()
    if button == "left":
        tab.page.get_by_label("Knife").click()
    tab.page.mouse.move(*tab.on_screen((300, 151)))
    tab.page.mouse.down(button=button)
    tab.page.mouse.move(*tab.on_screen((500, 151)), steps=3)
    tab.page.mouse.up(button=button)
    assert tab.step(120)[-1, 1] > 550


def test_keys_and_their_buttons(visit):
    scene = pliant.open_scene("springs")
    tab = visit(world := scene.build()).rewound()
    for key, act in [
        ("up", lambda: tab.page.keyboard.press("ArrowUp")),
        ("0", lambda: tab.page.get_by_text("No gravity").click()),
        ("space", lambda: tab.page.keyboard.press("Space")),
        ("z", lambda: tab.page.keyboard.press("Shift+Z")),
    ]:
        world.step(10)
        np.testing.assert_array_equal(tab.step(10), world.positions)
        act()
        scene.press(world, key)
    assert tab.page.get_by_label("Play").is_visible()
    tab.step(1)
    assert tab.page.locator("output").first.inner_text() == "600"


def test_a_motor_runs_while_its_key_or_its_button_is_held(visit):
    world = pliant.World(gravity=(0, 0), bounds=(0, 0, 800, 600))
    wheel = pliant.Rigid.wheel(world, (400, 300), 100)
    hinge = world.add_hinge(wheel, at=(400, 300), speed=2, keys=("left", "right"))
    tab = visit(world).rewound()
    keyboard, mouse = tab.page.keyboard, tab.page.mouse
    tab.page.get_by_text("reverse").hover()
    for act, speed in [
        (lambda: keyboard.down("ArrowRight"), 2),
        (mouse.down, -2),
        (mouse.up, 2),
        (lambda: keyboard.up("ArrowRight"), 0),
    ]:
        act()
        hinge.speed = speed
        world.step(10)
        np.testing.assert_array_equal(tab.step(10), world.positions)


def test_a_slider_changes_its_value_and_outlasts_a_reset(visit):
    tab = visit(pliant.load("rod")).rewound()
    slider = tab.page.get_by_role("slider", name="Length")
    box = slider.bounding_box()
    tab.page.mouse.move(box["x"] + box["width"] / 4, box["y"] + 10)
    tab.page.mouse.down()
    tab.page.mouse.move(box["x"] + box["width"] + 20, box["y"] + 10, steps=4)
    tab.page.mouse.up()
    tab.page.keyboard.press("ArrowLeft")
    for _ in range(2):
        assert np.linalg.norm(np.subtract(*tab.step(5))) == pytest.approx(245, abs=0.5)
        assert tab.page.locator("output").first.inner_text() == "245"
        tab.page.get_by_label("Reset").click()
        assert tab.run("return p.time") == 0


def test_sliders_of_an_infinite_value_a_velocity_and_a_motion(visit):
    world = pliant.World(bounds=(0, 0, 800, 600))
    bob = world.add_particle((400, 200), velocity=(50, 0))
    rod = world.add_link(world.add_particle((400, 100), pinned=True), bob)
    world.add_motion(property="friction", times=[0, 0.2], values=[0, 1])
    sliders = [
        (rod, "break_force", (10, 100)),
        (bob, "velocity", (0, 99)),
        (None, "friction", (0, 1)),
    ]
    tab = visit(world, controls=[{"thing": t, "property": n, "within": w} for t, n, w in sliders])
    readouts = tab.rewound().page.locator("output")
    tab.step(30)
    assert readouts.all_inner_texts() == ["\u221e", "50", "1"]
    tab.page.get_by_role("slider").first.fill("0")
    assert tab.step(90)[0, 1] > 590
    tab.page.get_by_label("Reset").dblclick()
    assert readouts.first.inner_text() == "\u221e"


def test_a_reader_who_has_paused_it_can_pose_things(visit):
    tab = visit(ball())
    tab.page.get_by_label("Pause").click()
    tab.page.mouse.move(*tab.on_screen((200, 300)))
    tab.page.mouse.down()
    tab.page.mouse.move(*tab.on_screen((400, 200)))
    tab.wait(0.7)
    tab.page.mouse.up()
    tab.frames(2)
    assert tab.run("return [p.playing, p.frame]") == [False, 0]
    assert tab.step(60) == pytest.approx(np.array([(400, 200)]), abs=3)


def test_it_plays_and_pauses(visit):
    tab = visit(ball())
    tab.frames(10)
    tab.page.get_by_label("Pause").click()
    assert (paused := tab.run("return p.time")) > 0
    tab.frames(5)
    assert tab.run("return [p.time, p.frame]") == [paused, 0]
    tab.page.keyboard.press("Space")
    tab.frames(10)
    assert tab.run("return p.time") > paused


def test_several_share_a_page_and_rest_out_of_sight(visit):
    players = [pliant.player(pliant.load(name)).html for name in ("rod", "blob")]
    tab = visit('<div style="height: 3000px"></div>'.join(players))
    tab.run("", 1)
    tab.frames(10)
    assert [len(tab.positions(number)) for number in (0, 1)] == [2, 32]
    assert tab.run("return p.time", 0) > tab.run("return p.time + p.frame", 1) == 0
    tab.page.evaluate("scrollTo(0, 9999)")
    tab.frames(5)
    left = tab.run("return p.time")
    tab.frames(10)
    assert tab.run("return p.time") == left
    assert tab.run("return p.time", 1) > 0


def test_a_notebooks_frame_holds_it_all(visit):
    tab = visit(pliant.player(pliant.load("springs"), size=(480, 360))._repr_html_())
    frame = tab.page.frames[1]
    frame.get_by_text("Shuffle").click()
    assert frame.evaluate("document.documentElement.scrollHeight <= innerHeight")
    assert frame.locator("canvas").bounding_box()["height"] > 200


def test_text_stays_text(visit):
    words = "</script><img src=x onerror=alert(1)> \"' &amp; \u00e9"
    tab = visit(
        ball(), title=words, controls=[{"property": "drag", "within": (0, 1), "label": words}]
    )
    tab.frames(2)
    assert tab.page.title() == words
    assert tab.page.get_by_text(words, exact=True).count() == 2
    assert tab.page.locator("img").count() == 0


def test_a_world_that_blows_up_says_so_until_it_is_reset(visit):
    world = ball()
    world._scope.store["particles"]["force"][:] = np.inf
    tab = visit(world)
    assert "no longer finite" in tab.page.get_by_role("alert").inner_text()
    assert tab.run("p.reset(); p.pause(); return p.notice.textContent") == ""
