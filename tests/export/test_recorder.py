"""Recording a world that is being played with."""

import av
import numpy as np
import pytest
from PIL import Image, ImageSequence

import pliant


@pytest.fixture
def scene():
    world = pliant.World(gravity=(0, 0))
    style = {"shape": "square", "size": 8, "color": "red", "edge_width": 0}
    with pliant.Recorder((80, 20), background="black") as recorder:
        yield world, world.add_particle((10, 10), style=style), recorder


def shown(path):
    """Where the square is in each twenty-fifth of a second."""
    if path.suffix == ".mp4":
        with av.open(path) as video:
            frames = [frame.to_ndarray(format="rgb24") for frame in video.decode(video=0)]
    else:
        with Image.open(path) as image:
            frames = [np.array(frame.convert("RGB")) for frame in ImageSequence.Iterator(image)]
    return [np.argwhere(frame[..., 0] > 128)[:, 1].mean() + 0.5 for frame in frames]


@pytest.mark.parametrize(("name", "rate"), [("a.gif", 60), ("a.webp", 144), ("a.mp4", 10)])
def test_it_plays_what_was_captured_at_true_speed(scene, tmp_path, name, rate):
    world, square, recorder = scene
    for frame in range(rate):
        square.position = (10 + 60 * frame / rate, 10)
        recorder.capture(world, pliant.draw.Camera((80, 20)), 1 / rate)
    places = shown(recorder.save(tmp_path / name))
    assert places == pytest.approx(10 + 60 * np.arange(25) / 25, abs=60 / rate + 0.6)


def test_mistakes_are_named_and_cost_no_frames(scene, tmp_path):
    world, _, recorder = scene
    with pytest.raises(pliant.PliantError, match="nothing has been captured"):
        recorder.save(tmp_path / "a.gif")
    with pytest.raises(pliant.PliantError, match="camera has the size"):
        recorder.capture(world, pliant.draw.Camera((9, 9)), 0.1)
    recorder.capture(world, pliant.draw.Camera((80, 20)), 0.2)
    for name, cause in (("a.png", r"must end in \.gif"), ("no/a.gif", "there is no folder")):
        with pytest.raises(pliant.PliantError, match=cause):
            recorder.save(tmp_path / name)
    assert len(shown(recorder.save(tmp_path / "a.gif"))) == 5
    recorder.close()
    with pytest.raises(pliant.PliantError, match="closed"):
        recorder.save(tmp_path / "a.gif")
