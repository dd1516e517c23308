import warnings

import pytest

import pliant


def things():
    world = pliant.World()
    balls = world.add_particles([(0, 0), (9, 0)])
    return {
        "world": world,
        "crate": pliant.Rigid.box(world, (50, 50), (10, 10)),
        "ball": balls[0],
        "balls": balls,
        "rod": world.add_link(*balls),
        "shelf": world.add_obstacle([(0, 90), (90, 90)]),
    }


@pytest.mark.parametrize(
    ("thing", "name", "meant"),
    [
        ("crate", "position", "center"),
        ("crate", "centre", "center"),
        ("crate", "angular_velocity", "spin"),
        ("crate", "rotation", "angle"),
        ("crate", "elasticity", "restitution"),
        ("crate", "velocty", "velocity"),
        ("crate", "Mass", "mass"),
        ("ball", "center", "position"),
        ("balls", "position", "positions"),
        ("balls", "mass", "masses"),
        ("rod", "rest_length", "length"),
        ("shelf", "angular_velocity", "spin"),
        ("world", "damping", "drag"),
        ("world", "gravty", "gravity"),
    ],
)
def test_a_near_miss_warns_once_at_the_users_line_and_is_kept(thing, name, meant):
    owner = things()[thing]
    with pytest.warns(UserWarning, match=f"no '{name}'.*did you mean '{meant}'") as caught:
        [setattr(owner, name, value) for value in (1, 2)]
    assert [warning.filename for warning in caught] == [__file__]
    assert getattr(owner, name) == 2


OWN = "health score kind level player team state mark size owner damage sprite data lives tag"


@pytest.mark.parametrize("name", OWN.split())
def test_a_users_own_attribute_is_set_in_silence(name):
    for owner in things().values():
        with warnings.catch_warnings(action="error"):
            setattr(owner, name, 3)
        assert getattr(owner, name) == 3


def test_a_subclass_may_have_such_a_name_of_its_own():
    class Hero(pliant.Blob):
        rotation: float

        def __init__(self, world):
            super().__init__(world, (0, 0), 10)
            self.position = "goalkeeper"

        def turn(self):
            self.angular_velocity = 1

    with warnings.catch_warnings(action="error"):
        hero = Hero(pliant.World())
        hero.rotation, hero.position = 1, "striker"
        assert hero.world.copy().bodies[0].position == "striker"
    with pytest.warns(UserWarning, match="Hero has no 'angular_velocity'"):
        hero.turn()
