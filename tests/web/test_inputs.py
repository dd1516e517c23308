"""Keys and sliders on a page do what Python's setters do, or are named in a warning."""

import numpy as np
import pytest
from native_host import Host

import pliant

KEYED = [name for name in pliant.gallery_names() if pliant.open_scene(name).keys]


def assert_near(host, world, tolerance=1e-6):
    np.testing.assert_allclose(host.positions, world.positions, rtol=0, atol=tolerance)


@pytest.mark.parametrize("name", KEYED)
def test_the_keys_of_the_gallery(name):
    scene = pliant.open_scene(name)
    world, host = scene.build(), Host(scene.build())
    keys = [each["key"] for each in host.manifest["keys"]]
    assert keys == ([] if name == "terrarium" else list(scene.keys))
    for key in [*keys, *keys[:1] * 3, *keys[::-1]]:
        world.step(3)
        host.step(3)
        assert_near(host, world)
        scene.press(world, key)
        host.press(key)


def workshop():
    world = pliant.World(bounds=(0, 0, 800, 600))
    rope = pliant.Rope(world, (100, 50), (250, 80), pin="start", stiffness=0.01, name="rope")
    bob = world.add_particle((300, 100), radius=10, name="bob")
    world.add_spring(rope.particles[-1], bob, stiffness=50, name="spring")
    pliant.Blob(world, (420, 540), 50, name="blob")
    pliant.Jelly(world, [(520, 500), (600, 500), (600, 590), (520, 590)], name="jelly")
    pliant.Rigid.box(world, (700, 575), (40, 40), velocity=(100, 0), name="crate")
    world.add_obstacle([(0, 250), (350, 260)], radius=5, name="shelf")
    world.add_wind((100, 0), name="wind")
    world.step(2)
    return world


SLIDERS = [
    (None, "gravity", [(0, 0), (300, 2000)]),
    (None, "drag", (0, 5)),
    (None, "friction", (0, 1)),
    ("rope", "length", (50, 300)),
    ("rope", "stretch", (0, 0.5)),
    ("rope", "stiffness", (0.01, 0.5)),
    ("rope", "mass", (0.1, 10)),
    ("rope", "break_force", (10, 500)),
    ("bob", "mass", (0.1, 10)),
    ("bob", "radius", (5, 90)),
    ("bob", "position", [(280, 100), (320, 100)]),
    ("bob", "velocity", [(0, 0), (0, -500)]),
    ("spring", "stiffness", (5, 500)),
    ("spring", "length", (10, 100)),
    ("blob", "firmness", (0, 1)),
    ("blob", "inflation", (0.5, 2)),
    ("blob", "center", [(420, 540), (420, 340)]),
    ("blob", "growth", (0.5, 2)),
    ("blob", "gravity_scale", (-1, 2)),
    ("crate", "drag", (0, 9)),
    ("jelly", "softness", (0.1, 0.9)),
    ("jelly", "spin", (-4, 4)),
    ("crate", "friction", (0, 2)),
    ("crate", "angle", (0, 1)),
    ("shelf", "angle", (-0.5, 0.5)),
    ("shelf", "position", [(175, 255), (175, 55)]),
    ("wind", "velocity", [(-400, 0), (400, 0)]),
]


@pytest.mark.parametrize(("thing", "name", "within"), SLIDERS)
def test_a_slider_sets_what_python_does(thing, name, within):
    world, untouched = workshop(), workshop()
    host = Host(world, controls=[{"thing": thing, "property": name, "within": within}])
    assert host.losses == []
    low, high = np.array(within, float)
    for share in (1, 0):
        setattr(world[thing] if thing else world, name, (low * (1 - share) + high * share).tolist())
        host.ask("slide", 0, share, 1)
        assert host.ask("share", 0)[0] == pytest.approx(share, abs=1e-9)
        for each in (world, untouched, host):
            each.step(20)
        assert_near(host, world, 1e-3)
    assert np.abs(world.positions - untouched.positions).max() > 0.01


def test_a_slider_gets_there_in_a_quarter_of_a_second():
    world = pliant.World(gravity=(0, 0))
    pin, bob = world.add_particle((0, 0), pinned=True), world.add_particle((100, 0))
    rod = world.add_link(pin, bob)
    host = Host(world, controls=[{"thing": rod, "property": "length", "within": (100, 250)}])
    host.ask("slide", 0, 1, 0)
    lengths = []
    for _ in range(16):
        host.step()
        lengths.append(host.positions[1, 0])
    assert lengths == pytest.approx([*range(110, 251, 10), 250], abs=0.1)


def test_a_lesson_in_metres_keeps_its_longest_pendulum_in_view():
    world = pliant.World(gravity=(0, -9.81))
    bob = world.add_particle((0.6, -0.8), radius=0.05, style="lime")
    rod = world.add_link(world.add_particle((0, 0), pinned=True), bob)
    sliders = [(rod, "length", (0.5, 3)), (world, "gravity", (1.62, 24.79))]
    host = Host(world, controls=[{"thing": t, "property": n, "within": w} for t, n, w in sliders])
    assert host.ask("share", 1)[0] == pytest.approx((9.81 - 1.62) / (24.79 - 1.62))
    for number, share in enumerate((1, 0)):
        host.ask("slide", number, share, 1)
    rod.length, world.gravity = 3, (0, -1.62)
    world.step(100)
    host.step(100)
    assert_near(host, world)
    assert (host.picture()[..., 1] > 240).sum() > 100


def test_two_sliders_that_scale_the_same_stiffness():
    world = workshop()
    sliders = [("mass", (1, 5)), ("softness", (0.2, 0.8))]
    host = Host(
        world, controls=[{"thing": "jelly", "property": n, "within": w} for n, w in sliders]
    )
    for number, (name, within) in enumerate(sliders):
        setattr(world["jelly"], name, within[1])
        host.ask("slide", number, 1, 1)
    world.step(30)
    host.step(30)
    assert_near(host, world, 1e-4)


def test_a_motion_that_needs_a_setter():
    world = workshop()
    world.add_motion(world["blob"], property="inflation", times=[0, 1], values=[1, 2])
    world.add_motion(property="drag", times=[0, 1], values=[0, 3])
    host = Host(world)
    world.step(70)
    host.step(70)
    assert host.losses == []
    assert_near(host, world, 0.05)


SCENE = """
[world]
bounds = [0, 0, 400, 400]
[[rope]]
name = "rope"
start = [100, 50]
end = [250, 50]
pin = "start"
[[particles]]
name = "balls"
positions = [[300, 50], [350, 50]]
radius = 20
[[link]]
name = "rod"
a = "balls[0]"
b = "balls[1]"
"""


def keyed(folder, *actions):
    keys = "".join(f'[[key]]\nkey = "{i}"\n{action}\n' for i, action in enumerate(actions))
    (folder / "a.toml").write_text(SCENE + keys.replace(", ", "\n").replace(";", ","))
    return pliant.open_scene(folder / "a.toml")


@pytest.mark.parametrize(
    "action",
    [
        'action = "reel", thing = "rope", length = 60, speed = 200',
        'action = "set", thing = "balls", property = "pinned", to = [true; false]',
        'action = "set", thing = "rope[0]", property = "pinned", to = false',
        'action = "set", thing = "balls", property = "masses", to = [1; 9]',
        'action = "set", property = "bounds", to = [0; 0; 400; 200]',
        'action = "set", thing = "rod", property = "slack", to = true',
        'action = "add", thing = "rod", property = "length", by = -20',
        'action = "add", thing = "balls[0]", property = "mass", by = -0.3',
        'action = "add", thing = "balls[0]", property = "radius", by = 4, within = [0; 30]',
        'action = "add", thing = "balls[0]", property = "position", by = [-9; 0]',
    ],
)
def test_an_action_again_and_again(action, tmp_path):
    scene = keyed(tmp_path, action)
    world, host = scene.build(), Host(scene.build())
    assert host.losses == []
    for _ in range(6):
        world.step(8)
        host.step(8)
        assert_near(host, world)
        scene.press(world, "0")
        host.press("0")


def test_keys_change_a_style_and_restore_it(tmp_path):
    on = 'thing = "balls[0]", property = "style"'
    host = Host(
        keyed(tmp_path, f'action = "set", {on}, to = "lime"', f'action = "restore", {on}').build()
    )
    before = host.picture()
    host.press("0")
    assert host.picture()[50, 290].tolist()[1] > 240 > before[50, 290, 1]
    host.press("1")
    np.testing.assert_array_equal(host.picture(), before)


def test_what_a_page_cannot_do_is_named_and_the_rest_works(tmp_path):
    scene = keyed(
        tmp_path,
        'action = "set", thing = "rope", property = "stiffness", to = 1',
        'action = "set", property = "gravity", to = [0; 0]',
        'action = "add", thing = "rod", property = "length", by = 1',
    )
    world = scene.build()
    world["rod"].remove()
    world.add_force(lambda positions, velocities, time: positions * 0, name="tide")
    pliant.Blob(world, (200, 300), 40)
    world.add_cue(0.1, cut=[(200, 200), (200, 400)])
    with pytest.warns(UserWarning, match="'toy.html' runs without") as caught:
        pliant.render(world, tmp_path / "toy.html")
    [warning] = caught
    assert warning.filename == __file__
    assert str(warning.message).split("without ")[1] == (
        "the force function 'tide', the slicing of a body by the cut at 0.1 s, "
        "the key '0', which adds or removes parts, the key '2', whose thing is gone"
    )
    assert [each["key"] for each in Host(world).manifest["keys"]] == ["1"]
    assert "tide" in world
