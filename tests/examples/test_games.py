"""Each game is played to the win, with no display, by a player who has only a person's controls."""

import runpy
from itertools import islice

import engineers
import players
import pygame
import pytest
from players import keys

import pliant
from pliant.examples import stage, swimmer
from pliant.examples.bridge import Bridge
from pliant.examples.platformer import Platformer
from pliant.examples.puzzle import Puzzle
from pliant.examples.stage import SIZE, Controls
from pliant.examples.swimmer import Swimmer


def play(game, controls, seconds, fps=60):
    """Yields after each frame. One frame a second is drawn, and so is the last."""
    screen = pygame.Surface(SIZE, depth=32)
    for frame, each in enumerate(islice(controls, round(seconds * fps))):
        if frame % fps:
            game.update(each, 1 / fps)
        else:
            game.frame(screen, each, 1 / fps)
        yield each
    game.frame(screen, Controls(), 1 / fps)


def hold(game, seconds, controls):
    for _ in range(round(60 * seconds)):
        game.update(controls, 1 / 60)


def test_the_platformer_is_won_by_way_of_the_wall_the_bridge_and_the_vines():
    game, feats = Platformer(), set()
    for _ in play(game, players.roll(game), 60, fps=40):
        (x, y), touched = game.hero.center, game.world.touching(game.hero)
        feats |= {"wall"} if x > 1220 and 450 < y < 650 and touched else set()
        feats |= {"bridge" for each in touched if isinstance(each, pliant.Rope)}
        feats |= {game.vine} if game.hand else set()
    assert game.ending[0] == "You made it!"
    assert {"wall", "bridge"} < feats
    assert sum(coin.removed for coin in game.coins) >= 6


def test_the_hero_needs_to_stick_to_climb_and_falls_back_to_its_flag():
    game = Platformer()
    game.hero.center = 1150, 740
    hold(game, 1, keys("right"))
    assert game.hero.center[1] > 620
    hold(game, 0.9, keys("right", "x"))
    hold(game, 0.3, keys("x"))
    clinging = game.hero.center
    hold(game, 0.5, keys("x"))
    assert clinging[1] < 620
    assert game.hero.center == pytest.approx(clinging, abs=3)
    game.hero.center = 795, 800
    hold(game, 0.5, keys())
    assert game.splashes == 1
    assert game.hero.center[0] == pytest.approx(976, abs=5)


def test_the_puzzle_is_won_with_every_star():
    game = Puzzle()
    list(play(game, players.snip(game), 60))
    assert game.banked == (3, 3, 3)
    assert game.ending[1].startswith("9 of 9 stars")
    assert game.restart().banked == ()


@pytest.mark.parametrize(("done", "verdict"), [((), "Missed"), ((3, 3), "Ouch!")])
def test_a_careless_slash_loses_the_level_and_it_starts_again(done, verdict):
    game = Puzzle(done)
    first = game.world
    for pointer in (20, 110), (940, 110):
        game.update(Controls(pointer=pointer, button=True), 1 / 60)
    hold(game, 1.3, Controls())
    assert game.verdict == verdict
    hold(game, 1.5, Controls())
    assert (game.world is first, game.banked, game.verdict) == (False, done, "")


def test_the_swimmer_outgrows_and_eats_every_rival():
    game = Swimmer(seed=1)
    list(play(game, players.swim(game), 240, fps=20))
    assert game.ending[0] == "The deep is yours"
    assert game.you.segments > 22


def test_a_swimmer_that_keeps_still_is_eaten():
    game = Swimmer(seed=1)
    for body in game.world.creatures:
        if body.layer == swimmer.FOOD:
            body.remove()
    rival = game.rivals[-1]
    while not game.ending and game.world.time < 60:
        if rival.mood == "roaming":  # or the test would wait for it to come by
            rival.creature.center = game.you.center - (300, 0)
        game.update(Controls(), 1 / 20)
    assert game.ending[0] == "Eaten"


def test_three_sound_bridges_open_the_road_within_their_budgets():
    game = Bridge()
    list(play(game, engineers.open_the_road(game), 60, fps=30))
    assert game.ending[0] == "The road is open"
    assert game.spent[0] == 4 * 400 + 8 * 180 + 3 * 200  # road, diagonals and top chord
    assert 0.5 < game.peak < 1
    assert game.restart().spent == ()


@pytest.mark.parametrize(
    ("done", "members", "first_to_go"),
    [
        ((), engineers.road(4), "Road"),  # by tension
        ((), engineers.road(4) + engineers.truss(-4, 4, -0.5), "Beam"),  # by compression
        ((0,), engineers.road(6) + engineers.truss(-6, 6), "Beam"),  # with no use of the pier
    ],
)
def test_a_flimsy_bridge_falls_and_comes_back_to_be_mended(done, members, first_to_go):
    game, broken = Bridge(done), []
    list(play(game, engineers.build(game, members), 60))
    start, links = game.world.positions, dict(game.links)
    for _ in play(game, engineers.try_out(game, []), 20, fps=30):
        broken += [links[event.link].name for event in game.world.events if event.link in links]
    assert (game.verdict, broken[0]) == ("Splash!", first_to_go)
    game.update(engineers.press("space"), 1 / 60)
    assert (game.spent, game.verdict, len(game.links)) == (done, "", len(members))
    assert game.world.positions.tolist() == start.tolist()


def test_the_builder_keeps_to_reach_rock_and_budget_and_can_remove_and_undo():
    game = Bridge()

    def cost_after(controls):
        for each in controls:
            game.update(each, 1 / 60)
        return game.cost

    def drag(key, *spots):
        return cost_after(engineers.build(game, engineers.line(key, *spots)))

    assert drag(engineers.ROAD, (-4, 0), (4, 0)) == 2 * 200
    assert drag(engineers.BEAM, (-2, 0), (-4, 0)) == 2 * 100  # in its place
    assert drag(engineers.BEAM, (-4, 0), (-5, 1.5)) == 200  # into the cliff
    assert drag(engineers.BEAM, (1, -2), (1, 0)) == 200  # from no joint
    over = tuple(game.camera.to_screen((-3, 0.1)))
    assert cost_after([Controls(pressed=frozenset("x"), pointer=over)]) == 0
    assert cost_after([engineers.press("z")] * 2) == 400
    back_and_forth = [(x, -y) for y in range(4) for x in (-2, 0, 2)[:: (-1) ** y]]
    assert game.level.budget - 400 < drag(engineers.ROAD, *back_and_forth, (-4, -3))
    assert drag(engineers.ROAD, (4, 0), (4, -2)) <= game.level.budget


@pytest.mark.filterwarnings("ignore:no fast renderer")
def test_the_window_passes_on_keys_and_restarts_and_quits(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    script = iter([("right", 1), ("space", 1), ("right", 0), ("r", 1), ("escape", 1)])
    frames = []

    class Witness(stage.Game):
        title, keys = "Witness", {}

        def update(self, controls, seconds):
            frames.append((self, controls.held, controls.pressed))

        def draw(self, screen):
            screen.fill("red")

    def next_key():
        name, down = next(script)
        kind = pygame.KEYDOWN if down else pygame.KEYUP
        return [pygame.event.Event(kind, key=pygame.key.key_code(name))]

    monkeypatch.setattr(pygame.event, "get", next_key)
    stage.play(first := Witness())
    assert frames[:3] == [
        (first, {"right"}, {"right"}),
        (first, {"right", "space"}, {"space"}),
        (first, {"space"}, set()),
    ]
    assert [game is first for game, *_ in frames[3:]] == [False]


def test_the_list_names_every_example(capsys):
    runpy.run_module("pliant.examples", run_name="__main__")
    listing = capsys.readouterr().out
    files = [*stage.ART.parent.glob("[a-z]*.py"), *stage.ART.parent.glob("*.ipynb")]
    assert [file.stem for file in files if f" {file.stem}" not in listing] == ["stage"]
