"""A sprite sheet, and its atlas in the "JSON hash" layout of TexturePacker and Aseprite."""

import json
from math import ceil, sqrt
from pathlib import Path
from typing import Any

import numpy as np

from pliant._base.colors import Color
from pliant._base.files import FileTransaction
from pliant._errors import BadValueError
from pliant._export.frame_source import FrameSource
from pliant._export.playback import Progress, counted
from pliant._export.timing import Timing
from pliant.draw._pixels import as_pillow

LONGEST_SIDE = 8192
"""Of the sheet. Larger textures fail on many phones."""
USUAL_SIDE, USUAL_SHEET = 256, 4096
RIM = 1
"""Pixels by which each frame's border is repeated, so that filtering takes in no neighbour."""


def sheet_path(path: Path) -> Path:
    """Not the atlas's own stem, which may well be that of the artist's picture."""
    return path.with_name(f"{path.stem}-sheet.png")


def files(path: Path, timing: Timing) -> list[Path]:
    return [path, sheet_path(path)]


def longest(timing: Timing) -> int:
    return max(min(USUAL_SIDE, USUAL_SHEET // ceil(sqrt(len(timing))) - 2 * RIM), 1)


def _grid(count: int, size: tuple[int, int]) -> tuple[int, int]:
    """The columns and rows that make the sheet's longer side shortest."""
    columns = np.arange(1, count + 1)
    rows = -(-count // columns)
    best = np.maximum(columns * (size[0] + 2 * RIM), rows * (size[1] + 2 * RIM)).argmin()
    return int(columns[best]), int(rows[best])


def check_limits(timing: Timing, size: tuple[int, int] | None, background: Color) -> None:
    if size is not None:
        width, height = np.add(size, 2 * RIM) * _grid(len(timing), size)
        if max(width, height) > LONGEST_SIDE:
            raise BadValueError(
                f"{len(timing):,} frames of {size[0]} x {size[1]} make a sheet of {width} x "
                f"{height}, and the most is {LONGEST_SIDE} a side; lower the size, fps or seconds"
            )


def write(path: Path, source: FrameSource, timing: Timing, report: Progress) -> None:
    (width, height), (columns, rows) = source.size, _grid(len(timing), source.size)
    across, down = width + 2 * RIM, height + 2 * RIM
    sheet, corners = np.zeros((rows * down, columns * across), np.uint32), []
    with FileTransaction() as files:
        with files.open(sheet_path(path)) as file:
            for k, pixels in enumerate(counted(source.frames(timing.moments), len(timing), report)):
                x, y = k % columns * across, k // columns * down
                sheet[y : y + down, x : x + across] = np.pad(pixels, RIM, "edge")
                corners.append((x + RIM, y + RIM))
            as_pillow(sheet).save(file, "PNG")
        with files.open(path) as file:
            atlas = _atlas(path, corners, source.size, sheet.shape, timing)
            file.write(json.dumps(atlas, indent=1).encode())


def _atlas(
    path: Path, corners: list[tuple[int, int]], size: tuple[int, int], shape: Any, timing: Timing
) -> dict[str, Any]:
    extent = {"w": size[0], "h": size[1]}
    milliseconds = np.diff([round(1000 * tick / timing.rate) for tick in timing.ticks]).tolist()
    frames = {
        f"{path.stem}_{k:04}": {
            "frame": {"x": x, "y": y, **extent},
            "rotated": False,
            "trimmed": False,
            "spriteSourceSize": {"x": 0, "y": 0, **extent},
            "sourceSize": extent,
            "duration": milliseconds[k],
        }
        for k, (x, y) in enumerate(corners)
    }
    meta = {
        "app": "pliant",
        "version": "1.0",
        "image": sheet_path(path).name,
        "format": "RGBA8888",
        "size": {"w": shape[1], "h": shape[0]},
        "scale": "1",
        "frameTags": [
            {"name": path.stem, "from": 0, "to": len(frames) - 1, "direction": "forward"}
        ],
    }
    # Phaser's `createFromAseprite` looks frames up by their bare numbers.
    numbered = {str(k): frame for k, frame in enumerate(frames.values())}
    return {"frames": frames | numbered, "animations": {path.stem: list(frames)}, "meta": meta}
