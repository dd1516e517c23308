import pytest

import pliant
from pliant._scene import open_scene


@pytest.fixture
def scene_of(tmp_path):
    def opened(content, name="scene.toml"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return open_scene(path)

    return opened


@pytest.fixture
def mistakes_of(scene_of, tmp_path):
    """The lines of the error that a file gets, without its folder and without the count."""

    def lines(content, name="scene.toml"):
        with pytest.raises(pliant.PliantError) as caught:
            scene_of(content, name)
        found = str(caught.value).splitlines()
        return [line[line.index(name) :] for line in found if str(tmp_path) in line]

    return lines
