"""Players that steer by what they see, with the controls that a person has."""

import numpy as np

from pliant.examples import platformer, puzzle, swimmer
from pliant.examples.stage import SIZE, Controls


def swim(game):
    """Go for the nearest meal, and give whatever hurts a wide berth."""
    while not game.ending:
        head, bodies = game.you.spine[0], game.world.creatures
        prey = [r.creature.center for r in game.rivals if game.beats(r)]
        meals = np.array(prey or [each.center for each in bodies if each.layer == swimmer.FOOD])
        gaps = np.hypot(*(meals - head).T)
        way = (meals[gaps.argmin()] - head) / gaps.min()
        threats = [(r.creature.spine[0], 260) for r in game.rivals if not game.beats(r)]
        threats += [(each.center, 130) for each in bodies if each.layer == swimmer.STING]
        for place, berth in threats:
            gap = np.hypot(*(head - place))
            way += 4 * (head - place) / gap * max(1 - gap / berth, 0)
        pointer = np.clip(game.camera.to_screen(head + 200 * way / np.hypot(*way)), 0, SIZE)
        for _ in range(4):
            yield Controls(pointer=tuple(pointer), button=gaps.min() < 170 and game.breath > 0.2)


def keys(*held, pressed=()):
    return Controls(frozenset(held), frozenset(pressed))


def roll(game):
    """Go right. Jump where the ground ends, stick where it rises, and swing where there is none."""
    hero, world = game.hero, game.world

    def ray(start, way):
        start = hero.center + start
        return world.raycast(start, start + way, mask=platformer.SOLID)

    while not game.ending:
        (x, _), (across, _) = hero.center, hero.velocity
        if game.hand:
            out = x - game.vine.positions[0, 0]
            if out > 90 and across > 230:
                yield keys("right", "x", pressed=["space"])
            else:
                yield keys("right" if across > 0 else "left", "x")
        elif not ray((0, 0), (0, 500)):
            yield keys("right", "x")
        elif not ray((45, -60), (0, 560)) and not ray((0, 0), (80, 0)):
            yield keys("right", pressed=["space"])
        elif ray((0, 0), (60, 0)) or ray((0, 0), (60, 20)):
            yield keys("right", "x")
        else:
            yield keys("right")


def swipe_across(rope):
    """Two frames of the mouse, which cross its middle squarely, allowing for its motion."""
    a, b = rope.particles[10:12]
    middle = (a.position + b.position) / 2 + (a.velocity + b.velocity) * rope.world.dt
    across = (b.position - a.position)[::-1] * (1, -1)
    across *= 12 / np.hypot(*across)
    return middle - across, middle + across


def would_reach(world, stroke, goal):
    """How many stars the sweet would pass on its way to the goal; None if it would miss that."""
    trial, stars = world.copy(), set()
    trial.step(2)
    trial.cut(*stroke, mask=puzzle.ROPE)
    for _ in range(20):
        trial.step(5)
        met = [e.b for e in trial.events_of(trial["sweet"]) if e.kind == "begin"]
        stars |= {each for each in met if each.layer == puzzle.STAR}
        if any(each.layer == puzzle.SPIKES for each in met) or trial["sweet"].center[1] > SIZE[1]:
            return None
        if trial[goal] in met:
            return len(stars)
    return None


MOVES = [  # a rope to cut, what that must send the sweet to, and how many stars it must then have
    [("left", None, 0), ("right", "monster", 3)],
    [("left", None, 0), ("right", "monster", 3)],
    [("line", "hammock", 1), ("hammock", "monster", 3)],
]


def snip(game):
    """Picture each cut before making it, and wait until it would work."""
    while not game.ending:
        world = game.world
        for name, goal, stars in MOVES[len(game.banked)]:
            while game.world is world and not game.verdict:
                stroke = swipe_across(world[name])
                if goal is None or would_reach(world, stroke, goal) == stars - game.stars:
                    yield from (Controls(pointer=tuple(end), button=True) for end in stroke)
                    break
                yield from [Controls()] * 4
            yield from [Controls()] * 30
        while game.world is world and not game.ending:
            yield Controls()
