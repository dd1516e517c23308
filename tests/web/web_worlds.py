"""Worlds whose timelines use all that a page has to do for itself."""

import pliant

SLICED = ("art", "slice")
"""The gallery's scenes that a page cannot run whole."""


def box():
    return pliant.World(bounds=(0, 0, 800, 600))


def removals_before_moved_rows():
    world = box()
    doomed = [
        pliant.Blob(world, (100, 100), 30, style="gold"),
        world.add_obstacle([(0, 400), (200, 450)], radius=5),
        world.add_wind((200, 0)),
        world.add_particles([(300, 50), (330, 50)], radius=5),
    ]
    paddle = world.add_obstacle([(300, 400), (500, 400)], radius=8)
    pin = world.add_particle((600, 100), pinned=True)
    bob = world.add_particle((700, 100), radius=12)
    rod = world.add_link(pin, bob)
    pliant.Blob(world, (400, 200), 40, style="tomato")
    world.add_motion(paddle, property="angle", times=[0, 2], values=[0, 1])
    world.add_motion(pin, times=[0, 2], values=[(600, 100), (500, 150)])
    world.add_motion(rod, property="length", times=[0, 2], values=[100, 60])
    world.add_motion(bob, property="mass", times=[0, 2], values=[1, 9])
    world.add_motion(property="gravity", times=[0, 2], values=[(0, 980), (200, 500)])
    for number, thing in enumerate([*doomed, paddle, bob]):
        world.add_cue(0.2 + 0.3 * number, remove=thing)
    return world


def releases_and_winches():
    world = box()
    ropes = [pliant.Rope(world, (x, 50), (x + 120, 120), pin="start") for x in (50, 250, 450)]
    cloth = pliant.Cloth(world, (620, 50), (120, 120))
    grab = world.grab(ropes[0].positions[-1])
    world.add_motion(grab, times=[0, 1], values=[grab.target, (100, 150)])
    world.add_cue(0.9, release=grab)
    world.add_cue(0.5, reel=ropes[1], length=60, speed=100)
    world.add_cue(0.6, release=ropes[2].links[4])
    world.add_cue(0.6, cut=[(600, 130), (790, 140)])
    world.add_cue(1.2, release=cloth)
    world.add_cue(1.5, remove=world.add_cue(1.7, remove=ropes[0]))
    return world


def joints_that_break_or_go():
    world = box()
    planks = [pliant.Rigid.box(world, (200 + 100 * i, 200), (100, 20)) for i in range(4)]
    world.add_hinge(planks[0], at=(150, 200))
    hinges = [
        world.add_hinge(planks[i], planks[i + 1], at=(250 + 100 * i, 200), break_force=force)
        for i, force in enumerate([1e9, 1e9, 1500])
    ]
    world.add_cue(1.3, remove=hinges[0])
    return world


def creatures_that_go():
    world = pliant.World(gravity=(0, 0), bounds=(0, 0, 800, 600))
    first = pliant.Creature(world, (200, 150), preset="fish")
    lizard = pliant.Creature(world, (200, 400), preset="lizard")
    world.add_motion(lizard, times=[0, 2], values=[(300, 400), (600, 300)])
    world.add_cue(0.7, remove=first)
    return world


def growing_and_merged_bodies():
    world = box()
    first = pliant.Blob(world, (60, 500), 30, style="gold")
    first.growth = 1.5
    crate = pliant.Rigid.box(world, (200, 500), (60, 40), drag=1)
    cloth = pliant.Cloth(
        world, (560, 50), (120, 120), columns=6, rows=6, gravity_scale=0.2, style="pink"
    )
    pliant.Blob(world, (350, 500), 40, style="tan").merge(pliant.Blob(world, (432, 500), 40))
    world.add_motion(crate, property="growth", times=[0, 1, 2], values=[1, 2, 0.7])
    world.add_motion(crate, property="gravity_scale", times=[0, 2], values=[1, -0.5])
    world.add_cue(0.6, remove=first)
    cloth.grow(0.6, seconds=1.5)
    return world


WORLDS = [
    growing_and_merged_bodies,
    removals_before_moved_rows,
    releases_and_winches,
    joints_that_break_or_go,
    creatures_that_go,
]
