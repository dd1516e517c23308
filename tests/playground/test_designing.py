"""Building, testing and tweaking: the design and the run, arranging, keys and instruments."""

from math import pi

import numpy as np
import pytest

import pliant
from pliant._playground.editor import inspector
from pliant._playground.editor.marks import ArrowMark, TextMark
from pliant._playground.editor.pointer import Pointer
from pliant._playground.editor.quantities import quantities_of, ticks


@pytest.fixture
def stage(opened):
    editor = opened()
    editor.keys("p")
    return editor


def labels(editor):
    return {field.label: field for field in inspector.selection_section(editor.session).fields}


def test_going_back_keeps_the_changes_made_while_it_ran(stage):
    crate, doomed = stage.drag("box", (200, 100)), stage.drag("blob", (700, 100))
    stage.play(1.5)
    stage.session.selection = [crate]
    stage.tune("Mass", 3, 7)
    stage.session.selection = [doomed]
    stage.keys("delete")
    stage.drag("particle", (450, 200))
    stage.tune("Radius", 20)
    stage.play(0.5)
    stage.session.selection = []
    stage.tune("Gravity", 500)
    stage.drag("select", crate.center, (250, 100))
    stage.keys("home")
    ball = stage.world.particles[-1]
    assert (stage.world.time, stage.session.paused, stage.world.bodies) == (0, True, [crate])
    assert (*crate.center, crate.mass) == pytest.approx((250, 100, 7))
    assert (*ball.position, ball.radius, stage.world.gravity[1]) == (450, 200, 20, 500)


def test_undo_and_redo_do_not_disturb_the_start(stage):
    crate = stage.drag("box", (200, 100))
    for mass in (2, 3):
        stage.play(0.5)
        stage.tune("Mass", mass)
    stage.keys("ctrl+z", "home")
    assert (stage.world.time, crate.mass) == pytest.approx((0, 2))
    for key, mass in (("ctrl+y", 3), ("ctrl+z", 2), ("ctrl+z", 0.77), ("ctrl+y", 2)):
        stage.keys(key)
        assert (stage.world.time, crate.mass, *crate.center) == pytest.approx((0, mass, 200, 100))


def test_what_is_joined_during_a_run_is_joined_alike_at_the_start(stage):
    plank = stage.drag("box", (300, 100), (500, 130))
    stage.play(1)
    stage.keys("p")
    top = plank.center + np.array([80, -10])
    stage.drag("box", top - (10, 60), top + np.array([10, 5]))
    stage.drag("weld", top)
    stage.drag("link", plank.center - (90, 0), plank.center - (90, 100))
    stage.keys("home")
    post, ball = stage.world.bodies[1], stage.world.particles[-1]
    assert post.center - plank.center == pytest.approx([80, -37.5], abs=0.5)
    assert ball.position == pytest.approx([310, 15], abs=0.5)
    start = stage.world.positions
    stage.world.gravity = 0, 0
    stage.play(0.3)
    assert stage.world.positions == pytest.approx(start, abs=0.05)


def test_a_cut_during_a_run_is_play_and_one_at_the_start_is_design(stage):
    stage.drag("jelly", (300, 500), (400, 500), (400, 598), (300, 598))
    stage.play(0.1)
    stage.drag("knife", (350, 450), (350, 620))
    stage.session.selection = stage.world.bodies[1:]
    stage.tune("Mass", 5)
    assert "only for this run" in stage.notice.text
    stage.keys("home")
    assert len(stage.world.bodies) == 1
    stage.drag("knife", (350, 450), (350, 620))
    stage.play(0.1)
    stage.keys("home")
    assert len(stage.world.bodies) == 2


@pytest.mark.parametrize("name", ["a.toml", "a.pliant"])
def test_saving_writes_the_design_unless_this_moment_is_asked_for(stage, tmp_path, name):
    crate = stage.drag("box", (200, 100))
    stage.play(0.5)
    fallen = crate.center
    stage.save_as(tmp_path / name)
    assert pliant.load(tmp_path / name).bodies[0].center == pytest.approx([200, 100])
    assert crate.center == pytest.approx(fallen)
    stage.save_as(tmp_path / name, this_moment=True)
    assert pliant.load(tmp_path / name).bodies[0].center == pytest.approx(fallen)


def car(stage):
    chassis = stage.drag("box", (300, 510), (480, 555))
    for x in (325, 455):
        stage.drag("wheel", (x, 550), (x, 580))
    return chassis


def test_a_car_is_driven_while_a_key_is_held_and_in_its_file(stage, tmp_path):
    chassis = car(stage)
    stage.keys("right")
    stage.play(2)
    assert chassis.velocity[0] == pytest.approx(420, rel=0.1)
    stage.keys("left")
    stage.session.release_scene_key("left")
    stage.play(0.3)
    assert chassis.velocity[0] == pytest.approx(420, rel=0.1)
    stage.session.release_scene_key("right")
    stage.play(2)
    assert abs(chassis.velocity[0]) + abs(chassis.angle) < 1
    stage.save_as(tmp_path / "car.toml")
    scene = pliant.open_scene(tmp_path / "car.toml")
    assert scene.keys == {"left": "reverse", "right": "drive"}
    scene.press(world := scene.build(), "left")
    world.step(90)
    assert world.bodies[0].velocity[0] < -300


def test_the_camera_follows_along_a_floor_with_no_end(stage):
    stage.session.selection = [chassis := car(stage)]
    stage.keys("ctrl+f", "right")
    stage.play(5)
    left, top, right, bottom = stage.session.viewport.camera.view
    assert 2000 < chassis.center[0] == pytest.approx((left + right) / 2, abs=200)
    assert top < chassis.center[1] < bottom


def test_a_machine_is_copied_mirrored_and_resized_whole(stage):
    car(stage)
    stage.keys("ctrl+a", "ctrl+c")
    stage.pointer.move((700, 300))
    stage.keys("ctrl+v", "ctrl+m", "ctrl+up")
    old, new = stage.world.bodies[:3], stage.world.bodies[3:]
    assert [joint.b for joint in stage.world.joints] == [old[0]] * 2 + [new[0]] * 2
    assert new[1].center - new[0].center == pytest.approx([65 * 1.25, 17.5 * 1.25])
    assert new[0].mass == pytest.approx(old[0].mass * 1.25**2)
    stage.keys("ctrl+d", "ctrl+x", "ctrl+n", "ctrl+v")
    assert (len(stage.world.bodies), len(stage.world.joints)) == (3, 2)


def test_a_car_moves_whole_and_keeps_its_colours_and_the_ground_stays(stage):
    stage.play(0.1)
    car(stage)
    stage.drag("obstacle", (200, 590), (600, 575), (800, 500))
    styles = [body.style for body in stage.world.bodies]
    stage.keys("escape")
    stage.drag("select", (390, 520), (390, 220))
    stage.keys("home")
    assert stage.world.centers[:, 1] == pytest.approx(np.add([532.5, 550, 550], -300))
    assert [body.style for body in stage.world.bodies] == styles != [None] * 3
    stage.drag("select", (250, 100), (500, 595))
    assert stage.session.selection == stage.world.bodies


def test_a_held_letter_stays_where_it_is_put(stage):
    letter = stage.drag("text", (200, 200))
    stage.keys("escape")
    grip, place = letter.positions[0], letter.center
    stage.drag("select", grip, grip - (0, 100))
    stage.play(2)
    assert letter.center == pytest.approx(place - (0, 100), abs=0.01)


def test_knobs_turn_and_resize_and_snap(stage):
    stage.keys("ctrl+e")
    plank = stage.drag("box", (303, 297), (498, 342))
    assert (*plank.center, plank.area) == pytest.approx((400, 320, 8000))
    select = stage.pointer.tools["select"]
    stage.drag("select", select.handles()["turn"], (500, 225), (500, 216))
    assert plank.angle == pytest.approx(pi / 4)
    knob = select.handles()["resizing"]
    stage.drag("select", knob, plank.center + 1.52 * (knob - plank.center))
    assert plank.area == pytest.approx(8000 * 1.5**2, rel=1e-3)
    stage.drag("select", (400, 320), (447, 293))
    assert plank.center == pytest.approx([440, 300])
    stage.tune("X", "123,5")
    assert plank.center == pytest.approx([123.5, 300])


def test_a_slider_keeps_to_its_drawn_stroke_and_a_hinge_to_its_limits(stage):
    sled, door = stage.drag("box", (200, 200)), stage.drag("box", (500, 200), (700, 220))
    stage.drag("slider", (200, 200), (260, 280))
    stage.drag("pin", (510, 210))
    stage.tune("To", 30)
    stage.play(2)
    assert (*sled.center, door.angle) == pytest.approx((260, 280, pi / 6), abs=0.05)


def test_a_bone_is_drawn_selected_and_turned(stage):
    jelly = stage.drag("jelly", (300, 200), (340, 200), (340, 400), (300, 400))
    stage.tune("Hold", 2)
    bone = stage.drag("bone", (290, 360), (350, 360), (350, 410), (290, 410))
    stage.keys("escape")
    assert [stage.drag("select", (320, 390)) for _ in range(2)] == [jelly, bone]
    stage.tune("Angle", 90)
    stage.play(5)
    assert jelly.angle == pytest.approx(pi / 2, abs=0.01)


def test_materials_are_offered_where_they_make_sense(stage):
    stage.drag("box", (200, 200))
    assert "wood" in labels(stage)["Material"].options
    assert "slime" not in labels(stage)["Material"].options
    stage.keys("ctrl+a")
    stage.session.selection += [stage.drag("blob", (400, 200))]
    assert "Material" not in labels(stage)


def test_a_graph_and_a_trail_follow_a_fall_and_keep_the_run_before(stage):
    stage.play(0.05)
    ball, instruments = stage.drag("particle", (200, 0)), stage.instruments
    (speed,) = [each for each in quantities_of(ball, 1) if each.label == "speed"]
    instruments.plot(speed)
    instruments.set_trail(ball, True)
    stage.play(1)
    assert (speed.unit, instruments.graph.rows[-1][1]) == ("px/s", pytest.approx(980))
    stage.keys("home")
    stage.play(0.5)
    (trail,) = instruments.trails.values()
    assert (trail.rows[-1][2], trail.earlier[-1][2]) == pytest.approx((122.5, 490), abs=0.1)
    assert instruments.graph.rows[-1] == pytest.approx((0.5, 490))
    assert ticks(-0.3, 2.1, 5) == [0, 0.5, 1, 1.5, 2]


def test_the_arrows_on_a_crate_at_rest_balance_even_when_it_sleeps(stage):
    crate = stage.drag("box", (200, 560))
    stage.play(2)
    stage.keys("f8")
    stage.play(2)
    arrows = {mark.role: mark.way for mark in stage.marks() if isinstance(mark, ArrowMark)}
    assert crate.asleep
    assert arrows["push"] == pytest.approx(-arrows["weight"], abs=1)


def test_the_ruler_stays_and_reads_in_the_scene_s_units(opened):
    editor = opened("world = { bounds = [0, 0, 8, 6], gravity = [0, -9.8] }")
    editor.drag("ruler", (1, 1), (5, 4))
    editor.pointer.choose("grab")
    assert [mark.words for mark in editor.marks() if isinstance(mark, TextMark)] == ["5 m, 37°"]


@pytest.mark.parametrize(
    "tool", [name for name in Pointer().tools if name not in ("grab", "knife")]
)
@pytest.mark.parametrize("onto", ["particle", "jelly", "rope"])
def test_each_tool_does_to_the_design_what_it_does_to_the_run(stage, loop, tool, onto):
    def census(world):
        return [len(each) for each in (world.bodies, world.particles, world.links, world.joints)]

    stage.play(0.05)
    stage.drag(
        onto, *(loop if onto == "jelly" else [(460, 300), (460, 303 + 99 * (onto == "rope"))])
    )
    stage.play(0.05)
    stage.drag(tool, *(loop[::-1] - (5, 0))[2 : 48 if tool in ("bone", "jelly") else 20])
    running = census(stage.world)
    assert "only for this run" not in stage.notice.text
    stage.keys("home")
    assert census(stage.world) == running
