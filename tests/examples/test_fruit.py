"""The fruit game, played with no display by players who have only a mouse."""

from itertools import cycle

import numpy as np
import shapely
from test_games import play

from pliant.examples.fruit import HAND, JAR, RADII, Fruit
from pliant.examples.stage import Controls


def appeal(game, x, fruit):
    """Land on its twin; or else on the next size up, low down, with the large ones to the left."""
    kind, radius = game.held_kind, RADII[game.held_kind]
    hit = game.world.raycast((x, HAND + 70), (x, JAR.bottom), radius=radius)
    place = hit.point + hit.normal * radius
    near = [k for k, center in fruit if np.hypot(*(center - place)) < RADII[k] + radius + 6]
    worth = sum(300 if k == kind else 60 if k == kind + 1 else -70 * (k < kind) for k in near)
    return worth + 0.3 * place[1] - 0.06 * (kind - 1.5) * x


def sort_fruit(game):
    while not game.ending:
        fruit = [(kind, blob.center) for blob, kind in game.kinds.items()]
        room, held = RADII[game.held_kind] + 3, game.held
        places = np.linspace(JAR.left + room, JAR.right - room, 15)
        pointer = max(places, key=lambda x: appeal(game, x, fruit)), HAND
        while game.held is held and not game.ending:
            yield Controls(pointer=pointer, button=True)
        yield from [Controls(pointer=pointer)] * 20


def test_a_careful_player_makes_a_watermelon():
    for seed in (2, 3, 4):  # it wins about three games in four
        game = Fruit(seed)
        list(play(game, sort_fruit(game), 120, fps=30))
        if game.best == len(RADII) - 1:
            break
    assert game.ending[0] == "A watermelon!"
    # However many merges made each, it has the size and the mass of its kind.
    for blob, kind in game.kinds.items():
        assert abs(blob.radius / RADII[kind] - 1) < 0.03
        assert abs(blob.mass - 2**kind) < 1e-9
    shapes = [shapely.Polygon(blob.outline) for blob in game.kinds if blob.center[1] > JAR.top]
    assert shapely.union_all(shapes).area > 0.999 * sum(shape.area for shape in shapes)
    assert shapely.box(JAR.left, 0, *JAR.bottomright).contains(shapely.union_all(shapes))


def test_a_jar_whose_fruit_stays_above_the_rim_is_lost():
    game = Fruit(seed=1)
    game.world.add_obstacle([(JAR.left, JAR.top + 25), (JAR.right, JAR.top + 25)], radius=5)
    moves = (Controls(pointer=(x, HAND), button=True) for x in cycle([350, 480, 610]))
    list(play(game, moves, 5, fps=30))
    assert game.ending[0] == "The jar is full"
