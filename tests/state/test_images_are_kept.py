"""A style's picture goes wherever its world does."""

import pickle

import numpy as np

import pliant


def test_copies_share_a_picture_and_files_hold_it(tmp_path):
    pixels = np.random.default_rng(0).integers(0, 256, (5, 7, 4), np.uint8)
    world = pliant.World()
    style = pliant.Blob(world, (0, 0), 9, style={"image": pixels, "sampling": "smooth"}).style
    assert world.copy().bodies[0].style.image.pixels is style.image.pixels
    files = [tmp_path / name for name in ("a.pliant", "a.toml", "a.json")]
    for file in files:
        world.save(file)
    for twin in (*map(pliant.load, files), pickle.loads(pickle.dumps(world))):
        assert twin.bodies[0].style == style
        assert (twin.bodies[0].style.image.pixels == pixels).all()
