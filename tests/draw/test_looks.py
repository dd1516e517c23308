"""What each kind of thing looks like, read from the pixels of a pygame surface."""

from math import pi

import numpy as np
import pygame
import pytest

import pliant
from pliant import Blob, Body, Cloth, Follower, PliantError, Rope, World

SIZE = (240, 200)


def drawn(world, **options):
    """Indexed by x, y and channel."""
    surface = pygame.Surface(SIZE, pygame.SRCALPHA, 32)
    pliant.draw.pygame(surface, world, **options)
    channels = pygame.surfarray.array3d(surface), pygame.surfarray.array_alpha(surface)
    return np.dstack(channels).astype(int)


def area(world):
    return drawn(world)[..., 3].sum() / 255


def center(picture):
    alpha = picture[..., 3]
    return (np.indices(alpha.shape) * alpha).sum(axis=(1, 2)) / alpha.sum() + 0.5


def menagerie(unit=1.0, down=1):
    def at(x, y):
        return x * unit, y * unit * down

    world = World(gravity=at(0, 980))
    Cloth(world, at(10, 10), at(60, 50), columns=8, rows=6, pin="top")
    Rope(world, at(90, 10), at(200, 30), length=150 * unit, pin="both")
    Blob(world, at(50, 140), 35 * unit)
    pin = world.add_particle(at(110, 110), pinned=True)
    ball = world.add_particle(at(200, 120), radius=9 * unit)
    world.add_spring(pin, ball, stiffness=9)
    Follower(world, [at(200 - 20 * i, 170) for i in range(5)], offset=5 * unit, dead_zone=10 * unit)
    world.grab(ball.position).move_to(at(220, 90))
    return world


def test_the_rods_square_is_30_across_and_34_with_its_edge():
    world = World()
    style = {"shape": "square", "size": 30, "color": "yellow", "edge": "black", "edge_width": 2}
    world.add_particle((100, 100), radius=17, style=style)
    picture = drawn(world)
    assert (picture[85:115, 85:115] == (255, 255, 0, 255)).all()
    assert (picture == (0, 0, 0, 255)).all(axis=2).sum() == 34**2 - 30**2
    assert area(world) == 34**2


@pytest.mark.parametrize("points", [12, 24, 200])
def test_a_blob_is_round_and_reaches_as_far_as_its_particles_do(points):
    world = World()
    blob = Blob(world, (120, 100), 80, points=points)
    assert area(world) == pytest.approx(pi * (80 + blob.particles[0].radius) ** 2, rel=0.005)


def test_a_later_blob_hides_all_of_an_earlier_one():
    both, top = World(), World()
    Blob(both, (120, 100), 40, style="blue")
    for world in (both, top):
        Blob(world, (120, 100), 80, style="red")
    assert (drawn(both) == drawn(top)).all()


def test_an_outline_of_ones_own_keeps_its_corners_and_its_hole():
    class Frame(Body):
        def __init__(self, world):
            with self.build(world, style={"edge_width": 0}):
                square = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)])
                self.add_outline(world.add_particles(100 + 50 * square))
                self.add_outline(world.add_particles(100 + 20 * square[::-1]))

    Frame(world := World())
    assert area(world) == pytest.approx(100**2 - 40**2, abs=1)


def test_a_ball_drawn_by_mass_has_an_area_in_proportion():
    world = World()
    ball = world.add_particle((100, 100), style={"size": 20, "by_mass": True})
    assert area(world) == pytest.approx(pi * 10**2, rel=0.01)
    ball.mass = 9
    assert area(world) == pytest.approx(9 * pi * 10**2, rel=0.01)


def test_a_rope_is_as_thick_as_its_particles_unless_styled():
    world = World()
    rope = Rope(world, (20, 100), (220, 100), radius=4)
    assert area(world) == pytest.approx(200 * 8 + pi * 16, rel=0.01)
    rope.style = {"width": 2}
    assert area(world) == pytest.approx(200 * 2 + pi, rel=0.01)


def test_a_spring_is_a_coil_and_a_link_is_straight():
    def heights(join, **options):
        world = World()
        join(
            world, *world.add_particles([(20, 100), (220, 100)], style={"shape": "none"}), **options
        )
        return np.ptp(np.flatnonzero(drawn(world)[..., 3].any(axis=0)))

    assert heights(World.add_link) <= 2
    assert heights(World.add_spring, stiffness=5) >= 8


def test_a_broken_link_is_not_drawn():
    world = World()
    pin, ball = world.add_particles([(100, 20), (100, 150)], pinned=[True, False])
    link = world.add_link(pin, ball, break_force=1)
    assert drawn(world)[100, 80, 3] > 0
    world.step(2)
    assert link.broken
    assert drawn(world)[100, 80, 3] == 0


def test_cloth_is_solid_and_shows_folds_where_it_is_gathered():
    world = World()
    cloth = Cloth(world, (20, 20), (200, 150), columns=30)
    flat = drawn(world)[25:115, 25:165]
    cloth.particles.positions = (cloth.positions - 20) * (0.5, 1) + 20
    gathered = drawn(world)[25:115, 25:165]
    assert (flat[..., 3] == 255).all()
    assert gathered[..., 0].mean() < flat[..., 0].mean() - 20
    assert gathered[..., 0].std() > 4 * flat[..., 0].std()


def test_a_followers_parts_taper_and_turn_to_their_headings():
    world = World()
    Follower(world, [(200 - 40 * i, 100) for i in range(5)])
    alpha = drawn(world)[..., 3]
    assert alpha[180:220].sum() > 3 * alpha[20:60].sum() > 0

    world = World()
    arrow = Follower(
        world, [(100, 100)], target=(100, 101), style={"shape": "triangle", "size": 60}
    )
    world.step()
    assert arrow.headings[0] == pytest.approx(pi / 2)
    alpha = drawn(world)[..., 3]
    assert alpha[:, 80].sum() > 3 * alpha[:, 120].sum() > 0


def test_what_is_not_visible_leaves_no_mark():
    world = menagerie()
    free = [world.links[-1], *(particle for particle in world.particles if particle.body is None)]
    for thing in (*world.bodies, *world.creatures, *free, world._scope.handle("grabs", 0)):
        thing.style = {"visible": False}
    assert area(world) == 0


def test_a_body_keeps_its_colour_when_another_is_removed():
    world = World()
    first, _ = Blob(world, (50, 100), 30), Blob(world, (150, 100), 30)
    before = drawn(world)
    first.remove()
    assert (before[50, 100] != before[150, 100]).any()
    assert (drawn(world)[150, 100] == before[150, 100]).all()


def test_advance_is_drawn_between_steps():
    world = World(gravity=(0, 0))
    world.add_particle((50, 100), velocity=(2400, 0), radius=5)
    world.advance(1.25 / 60)
    assert center(drawn(world)) == pytest.approx((60, 100), abs=0.05)


@pytest.mark.parametrize(("unit", "down"), [(0.01, 1), (0.01, -1), (1e4, 1)])
def test_other_units_look_the_same(unit, down):
    low, high = sorted((0, 200 * unit * down))
    view = (0, low, 240 * unit, high)
    other = drawn(menagerie(unit, down), view=view, y_up=down < 0, background="black")
    assert (abs(other - drawn(menagerie(), background="black")) > 12).mean() < 0.001


def test_things_of_no_size_and_things_far_away_are_drawn_without_a_warning():
    world = menagerie()
    world.positions = (100, 100) + 0 * world.positions
    assert area(world) > 0
    world.positions = np.random.default_rng(0).choice([-1e100, 50, 1e100], world.positions.shape)
    assert area(world) > 0
    assert area(World()) == 0


@pytest.mark.parametrize("form", [(32,), (24,), (16,), (32, (0xFF, 0xFF00, 0xFF0000, 0))])
def test_any_surface_gets_the_same_picture(form):
    surface = pygame.Surface(SIZE, 0, *form)
    pliant.draw.pygame(surface, menagerie(), background="navy")
    expected = drawn(menagerie(), background="navy")[..., :3]
    assert abs(pygame.surfarray.array3d(surface) - expected).max() <= (16 if form[0] == 16 else 5)
    assert not surface.get_locked()


def test_only_the_clip_area_of_a_subsurface_is_touched():
    screen = pygame.Surface((300, 300), pygame.SRCALPHA, 32)
    part = screen.subsurface((30, 40, *SIZE))
    part.set_clip((20, 30, 100, 120))
    pliant.draw.pygame(part, menagerie())
    alpha = pygame.surfarray.array_alpha(screen).astype(int)
    assert abs(alpha[50:150, 70:190] - drawn(menagerie())[20:120, 30:150, 3]).max() <= 4
    assert alpha.sum() == alpha[50:150, 70:190].sum()


def test_drawing_changes_nothing_in_the_world():
    world, untouched = menagerie(), menagerie()
    for _ in range(5):
        drawn(world)
        world.step()
    untouched.step(5)
    assert (world.positions == untouched.positions).all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"surface": None}, "surface must be a pygame.Surface"),
        ({"world": "blob"}, "world must be a World"),
        ({"view": (0, 0, 0, 10)}, "each minimum below its maximum"),
        ({"background": "blck"}, "did you mean 'black'"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(PliantError, match=message):
        pliant.draw.pygame(**{"surface": pygame.Surface(SIZE), "world": World(), **arguments})


@pytest.mark.parametrize(
    ("style", "message"),
    [
        ({"colour": "red"}, "did you mean 'color'"),
        ({"shape": "sqare"}, "did you mean 'square'"),
        ({"size": -1}, "style.size must be at least 0"),
        ({"width": float("nan")}, "style.width must be finite"),
        ({"edge": "rgb(300, 0, 0)"}, "must be at most 255"),
        ({"visible": "no"}, "True or False"),
    ],
)
def test_a_bad_style_is_refused(style, message):
    world = World()
    with pytest.raises(PliantError, match=message):
        world.add_particle((0, 0), style=style)
    assert not len(world.particles)
