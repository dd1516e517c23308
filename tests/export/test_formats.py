"""Each format, read back by code that did not write it: FFmpeg, libwebp's demuxer, SDL, resvg."""

import gc
import json
import struct
import sys
import tracemalloc
from io import BytesIO
from xml.etree import ElementTree

import av
import numpy as np
import pygame
import pytest
import resvg_py
from PIL import Image, ImageSequence

import pliant
from pliant._scene import gallery_names, open_scene

RED = (220, 40, 30)
SIZE = 300, 60


def glider():
    """A square of side 16, which crosses at 100 a second."""
    world = pliant.World(gravity=(0, 0), bounds=(0, 0, *SIZE))
    style = {"color": RED, "shape": "square", "edge_width": 0}
    world.add_particle((20, 30), velocity=(100, 0), radius=8, style=style)
    return world


def as_rgba(frame):
    """Older releases of PyAV heed a file's colour space only when they convert it to another."""
    return frame.to_ndarray(format="rgba", dst_colorspace="ITU601")


def by_ffmpeg(path):
    with av.open(str(path)) as container:
        packets = list(container.demux(video=0))
        frames = [as_rgba(frame) for packet in packets for frame in packet.decode()]
        shown = sorted((p.pts, float(p.duration * p.time_base)) for p in packets if p.size)
    return [(frame, delay) for frame, (_, delay) in zip(frames, shown, strict=True)]


def by_libwebp(path):
    with Image.open(path) as image:
        assert image.info["loop"] == 0
        frames = ImageSequence.Iterator(image)
        return [
            (np.array(frame.convert("RGBA")), frame.info["duration"] / 1000) for frame in frames
        ]


def by_sdl(path):
    surface = pygame.image.load(path)
    pixels = np.frombuffer(pygame.image.tobytes(surface, "RGBA"), np.uint8)
    return pixels.reshape(surface.get_height(), -1, 4)


def by_resvg(path):
    return np.array(Image.open(BytesIO(bytes(resvg_py.svg_to_bytes(svg_path=str(path))))))


def by_atlas(path):
    atlas = json.loads(path.read_text())
    sheet = by_sdl(path.parent / atlas["meta"]["image"])
    assert atlas["meta"]["size"] == {"w": sheet.shape[1], "h": sheet.shape[0]}
    frames = [atlas["frames"][name] for name in atlas["animations"][path.stem]]
    boxes = [[frame["frame"][key] for key in "xywh"] for frame in frames]
    return [
        (sheet[y : y + h, x : x + w], frame["duration"] / 1000)
        for (x, y, w, h), frame in zip(boxes, frames, strict=True)
    ]


def by_files(read):
    return lambda path: [(read(file), 1 / 24) for file in sorted(path.parent.iterdir())]


READERS = {
    "a.gif": by_ffmpeg,
    "a.webp": by_libwebp,
    "a.mp4": by_ffmpeg,
    "a.json": by_atlas,
    "frames/###.png": by_files(by_sdl),
    "frames/a%03d.svg": by_files(by_resvg),
}


@pytest.mark.parametrize(
    ("name", "background"),
    [(name, "black") for name in READERS] + [(n, "transparent") for n in READERS if n != "a.mp4"],
)
def test_frames_duration_size_colour_and_alpha(tmp_path, name, background):
    files = pliant.render(
        glider(), tmp_path / name, seconds=1.5, fps=24, size=SIZE, background=background
    )
    assert sorted(files) == sorted(file for file in tmp_path.rglob("*") if file.is_file())
    frames, elapsed = READERS[name](tmp_path / name), 0
    assert len(frames) == 36
    for pixels, delay in frames:
        assert pixels.shape == (60, 300, 4)
        cover = pixels[..., 3] / 255 if background == "transparent" else pixels[..., 0] / RED[0]
        cover = np.where(cover > 0.05, cover, 0)
        x = cover.sum(axis=0) @ (np.arange(300) + 0.5) / cover.sum()
        assert x == pytest.approx(20 + 100 * elapsed, abs=0.55)
        assert cover.sum() == pytest.approx(256, rel=0.1)
        assert pixels[30, int(x)].tolist() == pytest.approx(
            (*RED, 255), abs=7 if name == "a.mp4" else 0
        )
        assert pixels[2, 2, 3] == (0 if background == "transparent" else 255)
        elapsed += delay
    assert elapsed == pytest.approx(1.5)


def test_an_mp4_has_even_sides_and_its_index_first(tmp_path):
    world = pliant.World(bounds=(0, 0, 301, 201))
    pliant.render(world, tmp_path / "a.mp4", seconds=1.001, fps=30000 / 1001)
    data = (tmp_path / "a.mp4").read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")
    scale, length = struct.unpack_from(">II", data, data.index(b"mdhd") + 16)
    assert length / scale == pytest.approx(1.001)
    assert struct.unpack_from(">I", data, data.index(b"stsz") + 12) == (30,)
    assert struct.unpack_from(">HH", data, data.rindex(b"avc1") + 28) == (302, 202)


def test_a_webp_is_lossless_and_keeps_frames_in_which_nothing_moves(tmp_path):
    world, look = pliant.load("blob"), {"size": (121, 91), "background": "#20406080"}
    pliant.render(world, tmp_path / "a.webp", seconds=0.6, fps=10, **look)
    pliant.render(world, tmp_path / "a.png", seconds=0.5, **look)
    assert np.array_equal(by_libwebp(tmp_path / "a.webp")[5][0], by_sdl(tmp_path / "a.png"))
    pliant.render(pliant.World(), tmp_path / "b.webp", seconds=1, fps=1000, size=(5, 5))
    assert [round(delay, 3) >= 0.011 for _, delay in by_libwebp(tmp_path / "b.webp")] == [True] * 90


@pytest.mark.parametrize("name", gallery_names())
def test_an_svg_looks_like_the_png(tmp_path, name):
    scene = open_scene(name)
    world = scene.build()
    world.step(30)
    for file in ("a.png", "a.svg"):
        pliant.render(world, tmp_path / file, size=(400, 300), view=scene.view)
    png = by_sdl(tmp_path / "a.png").astype(int)
    drawn = (png != png[150, 0]).any(axis=2)
    wrong = abs(by_resvg(tmp_path / "a.svg") - png).max(axis=2) > 60
    assert wrong.sum() < 0.03 * drawn.sum()


def test_names_stay_plain_text_in_an_svg(tmp_path):
    world, name = glider(), '</desc><image href="a.png"/>&é'
    world.add_particle((5, 5), name=name)
    pliant.render(world, tmp_path / "a.svg", title="<b>\x07")
    root = ElementTree.parse(tmp_path / "a.svg").getroot()
    assert (root.findtext("{*}title"), root.findtext("{*}desc")) == ("<b>\ufffd", name)
    assert root.find(".//{*}image") is None


@pytest.mark.parametrize("name", ["a.gif", "a.webp", "a.mp4", "f/###.png"])
def test_a_long_render_does_not_hold_its_frames(tmp_path, name):
    def peak(seconds):
        # A world is cyclic, so when a copy is freed, and with it the peak, is up to the collector.
        gc.disable()
        tracemalloc.start()
        try:
            pliant.render(glider(), tmp_path / name, seconds=seconds, fps=20, size=(300, 200))
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()
            gc.enable()

    peak(0.05)  # imports and caches
    assert peak(2) - peak(0.25) < 4 * (300 * 200 * 4)


def test_a_missing_extra_names_the_install_line(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    with pytest.raises(pliant.PliantError, match=r'checkout, run: .* pip install "\.\[video\]"'):
        pliant.render(glider(), tmp_path / "a.mp4")
    assert not list(tmp_path.iterdir())
