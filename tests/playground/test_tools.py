"""The tools and the inspector, with no window."""

from math import inf, pi

import numpy as np
import pytest

import pliant
from pliant._playground.editor import fields, inspector
from pliant._playground.editor.pointer import Pointer
from pliant._playground.editor.things import kind_of

ON_OTHERS = ("grab", "select", "knife", "erase", "ruler", "weld", "slider", "axle", "bone")
MAKERS = [name for name in Pointer().tools if name not in ON_OTHERS]


@pytest.mark.parametrize("tool", MAKERS)
@pytest.mark.parametrize(("scale", "up"), [(1, 1), (0.01, -1)])
def test_each_tool_makes_its_thing_which_is_undone_redone_and_saved(
    opened, loop, tmp_path, tool, scale, up
):
    box = [0, 0, 900 * scale, 600 * scale]
    editor = opened(f"world = {{ bounds = {box}, gravity = [0, {980 * scale * up}] }}")
    stroke = loop if tool in ("jelly", "rigid body", "obstacle") else loop[:20]
    before, thing = editor.world.state_hash(), editor.drag(tool, *stroke * scale)
    assert kind_of(thing) == {"box": "rigid body", "wheel": "rigid body", "text": "jelly"}.get(
        tool, tool
    )
    places = editor.world.positions
    editor.play(0.2)
    after = editor.world.state_hash()
    assert (abs(editor.world.positions / scale - (400, 300)) < 330).all()
    editor.keys("ctrl+z")
    assert (thing.removed, editor.world.state_hash()) == (True, before)
    editor.keys("ctrl+y")
    assert (editor.session.selection[0], editor.world.state_hash()) == (thing, after)
    assert editor.save_as(tmp_path / "made.toml")
    loaded = pliant.load(tmp_path / "made.toml")
    assert loaded.positions == pytest.approx(places)
    assert len(loaded.obstacles) == (tool == "obstacle")


@pytest.mark.parametrize("tool", ["jelly", "rigid body"])
def test_a_drawn_outline_keeps_its_area_and_a_scribble_is_refused(editor, loop, tool):
    assert editor.drag(tool, *loop).area == pytest.approx(pi * 60**2, rel=0.04)
    eight = [(0, 0), (200, 100), (200, 0), (0, 100)]
    assert editor.drag(tool, *eight).area == pytest.approx(5000, rel=0.04)
    editor.drag(tool, (9, 9), (99, 9), (199, 10))
    assert "all the way round" in editor.notice.text
    assert len(editor.world.bodies) == len(editor.session.history.undoable) == 2


def test_liquid_is_poured_by_a_held_pointer_and_by_a_tap_and_tuned(editor):
    editor.pointer.choose("liquid")
    editor.pointer.press((200, 100))
    editor.play(1)
    editor.pointer.release()
    water = editor.world["water"]
    assert len(water.positions) > 40
    tap = editor.drag("tap", (600, 100))
    editor.play(1)
    editor.tune("Open", False)
    assert (tap.liquid, tap.open, tap.poured) == (water, False, pytest.approx(90, abs=6))
    editor.session.selection = [water]
    editor.tune("Viscosity", 0.5)
    assert water.viscosity == 0.5


def test_a_spring_joins_what_it_is_dragged_between_though_that_moves(editor):
    crate, pin = editor.drag("box", (400, 100)), editor.drag("pin", (100, 100))
    crate.spin = 3
    editor.pointer.choose("spring")
    editor.pointer.press((420, 100))
    editor.play(0.3)
    editor.pointer.move((103, 98))
    editor.pointer.release()
    [spring] = editor.world.links
    assert (spring.a.host, spring.b) == (crate, pin)
    arm = 20 * np.array([np.cos(0.9), np.sin(0.9)])
    assert spring.a.position == pytest.approx(crate.center + arm, abs=0.1)


@pytest.mark.parametrize(("kind", "tool"), [("spring", "spring"), ("link", "select")])
def test_an_end_is_dragged_elsewhere_without_a_jerk(editor, kind, tool):
    editor.tune("Gravity", 0)
    crate, ball = editor.drag("box", (400, 100)), editor.drag("particle", (100, 500))
    link = editor.drag(kind, (100, 100), (400, 100))
    editor.play(0.1)
    editor.drag(tool, (330, 100), (100, 500))
    assert (link.b, link.length) == (ball, pytest.approx(300 if kind == "spring" else 400))
    assert not any(particle.host for particle in editor.world.particles)
    editor.play(0.1)
    assert kind == "spring" or abs(editor.world.velocities).max() < 1
    editor.drag(tool, (100, 150), ball.position)
    assert "two different ends" in editor.notice.text
    editor.keys("ctrl+z")
    assert link.b.host is crate


def test_a_rope_carries_what_it_is_tied_to(editor):
    crate = editor.drag("box", (400, 300))
    editor.drag("rope", (400, 50), (400, 280))
    editor.play(1)
    assert crate.center == pytest.approx((400, 300), abs=2)


def test_a_pin_is_an_axle_with_a_motor_which_moves_with_its_wheel(editor):
    wheel, hinge = editor.drag("wheel", (400, 300)), editor.drag("pin", (400, 300))
    editor.tune("Speed", 2)
    editor.drag("select", (430, 300), (330, 200))
    editor.play(0.5)
    assert (*wheel.center, wheel.spin) == pytest.approx((300, 200, 2), abs=0.05)
    editor.drag("pin", (300, 200))
    editor.play(0.2)
    assert hinge.removed
    assert wheel.center[1] > 215


def test_a_box_selects_and_one_drag_or_one_slider_is_one_edit(editor):
    balls = [editor.drag("particle", (x, 100)) for x in (100, 200, 300)]
    editor.drag("select", (50, 50), (250, 150))
    assert editor.session.selection == balls[:2]
    editor.drag("select", (100, 100), adding=True)
    editor.drag("select", (300, 100), adding=True)
    editor.drag("select", (200, 100), (220, 150), (230, 160))
    editor.tune("Mass", 2, 3, "4,5")
    assert editor.world.positions.tolist() == [[100, 100], [230, 160], [330, 160]]
    assert editor.world.particles.masses.tolist() == [1, 4.5, 4.5]
    editor.keys("delete", "ctrl+z", "ctrl+z")
    assert editor.world.particles.masses.tolist() == [1, 1, 1]
    editor.keys("ctrl+z")
    assert editor.world.positions[:, 1].tolist() == [100, 100, 100]


def test_a_quick_sweep_of_the_eraser_misses_nothing_and_a_pin_leaves_its_rope(editor):
    for x in (100, 200, 300):
        editor.drag("particle", (x, 100))
    rope = editor.drag("rope", (500, 100), (500, 300))
    editor.drag("erase", (50, 100), (350, 100))
    editor.drag("erase", (500, 100))
    assert len(editor.world.particles) == len(rope.particles)
    assert not rope.particles[0].pinned
    editor.keys("ctrl+z", "ctrl+z")
    assert len(editor.world.particles) == len(rope.particles) + 3


@pytest.mark.parametrize("name", ["slice", "blob", "tear", "rope-bridge"])
def test_the_knife_cuts_on_release_and_spares_the_hand(opened, name):
    editor = opened(name)
    body, pointer = editor.world.bodies[0], editor.pointer
    x, y = body.nearest(body.center).position
    pointer.press((x, y))
    pointer.press((x + 3, y - 500), second=True)
    pointer.move((x + 3, y + 500))

    def damage():
        return len(editor.world.bodies) + editor.world.links.broken.sum()

    before = damage()
    pointer.release(second=True)
    assert damage() > before
    editor.tick(0.05)
    body.remove()
    pointer.move((x, y))
    editor.tick(0.05)
    pointer.release()
    assert (editor.notice.text, pointer.is_down) == ("", False)
    editor.drag("knife", (-900, -900), (-990, -900))  # which misses, and so is no edit
    editor.keys("ctrl+z")
    assert damage() == before


def test_every_field_of_every_kind_reads_back_over_its_whole_range(editor, loop):
    world, session = editor.world, editor.session
    strokes = dict.fromkeys(("link", "rope", "cloth"), loop[:20]) | {"liquid": loop[:20] - 200}
    things = [editor.drag(tool, *strokes.get(tool, loop)) for tool in MAKERS]
    things += [world.add_hinge(world.bodies[-2], at=(0, 0)), pliant.Follower(world, [(0, 0)])]
    things += [world.add_attractor((0, 0), strength=1, radius=9)]
    things += [world.add_slider(world.bodies[-2], at=(0, 0), axis=(1, 0))]
    things += [world.add_weld(world.bodies[-2], at=(0, 0))]
    start, tried = world.snapshot(), set()
    for thing in [None, *things]:
        session.selection = [thing] if thing else []
        section = inspector.selection_section(session) or inspector.world_section(session)
        for field in section.fields:
            if isinstance(field, fields.SliderField):
                values = [field.value_at(share) for share in (0.01, 0.4, 1)]
            else:
                values = getattr(field, "options", (False, True))[:2]
            for value in values:
                inspector.change(session, section, field, value)
                assert not editor.notice.is_error, editor.notice.text
                if field.label == "Growth":  # which it reaches in time
                    assert world._scope.store["growths"]["goal"][-1] == value
                    continue
                got = field.get()
                assert got in (None, pytest.approx(value), -180), (section.title, field.label)
            tried.add(field.label)
        world.restore(start)
    assert len(tried) > 35
    assert {"Crushes at", "Show force"} <= tried


def test_a_slider_s_place_and_value_agree_and_bad_numbers_change_nothing(editor):
    spring = editor.drag("spring", (100, 100), (200, 100))
    section = inspector.selection_section(editor.session)
    for field in section.fields[:6]:
        field.set(field.value_at(0.7))
        assert field.share() == pytest.approx(0.7, abs=0.005)
    editor.tune("Stiffness", " Rigid")
    for typed, cause in (("-3", "greater than 0"), ("soft", "must be a number")):
        editor.tune("Stiffness", typed)
        assert cause in editor.notice.text
    assert (spring.stiffness, len(editor.session.history.undoable)) == (inf, 2)


def test_a_material_is_given_by_the_tool_or_to_the_selection(editor, loop):
    editor.pointer.tools["jelly"].material = "clay"
    jelly = editor.drag("jelly", *loop)
    assert jelly.plasticity == 0.9
    editor.tune("Material", "rubber")
    assert (jelly.plasticity, jelly.restitution) == (0, 0.7)


def test_nothing_is_made_beyond_the_walls(editor):
    assert editor.drag("box", (-500, 500), (100, 9000)).center == pytest.approx((50, 550))
    assert np.ptp(editor.drag("wheel", (400, 300), (0, 0)).outline[:, 1]) < 600
