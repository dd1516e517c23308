"""A player of the bridge builder, and the bridges that it knows."""

from itertools import pairwise

from pliant.examples.stage import Controls

ROAD, BEAM, CABLE = "123"


def line(key, *spots):
    return [(key, a, b) for a, b in pairwise(spots)]


def road(bank):
    return line(ROAD, *((x, 0) for x in range(-bank, bank + 1, 2)))


def truss(left, right, y=-1.5):
    """Warren's, on that stretch of the road."""
    zigzag = [(x, y * ((x - left) % 2)) for x in range(left, right + 1)]
    return line(BEAM, *zigzag) + line(BEAM, *zigzag[1::2])


def mirrored(members):
    return members + [(key, (-a[0], a[1]), (-b[0], b[1])) for key, a, b in members]


STAYS = [(CABLE, (9, -5), (x, 0)) for x in (0, 2, 4, 6)]
SOUND = (
    road(4) + truss(-4, 4),
    road(6)
    + mirrored(truss(0, 6, 1.5) + line(BEAM, (0, 2), (1, 1.5)))
    + line(BEAM, (0, 2), (0, 0)),
    road(8) + mirrored(STAYS),
)


def press(key):
    return Controls(pressed=frozenset({key}))


def build(game, members):
    for key, a, b in members:
        start, end = map(tuple, game.camera.to_screen([a, b]))
        yield press(key)
        yield Controls(pointer=start, button=True)
        yield Controls(pointer=end, button=True)
        yield Controls(pointer=end)


def try_out(game, members):
    yield from build(game, members)
    yield press("space")
    while not game.verdict:
        yield Controls()


def open_the_road(game):
    for members in SOUND:
        yield from try_out(game, members)
        yield press("space")
