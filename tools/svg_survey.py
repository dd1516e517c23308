"""Compares jellies of many SVG drawings with resvg's own pictures of the same files.

    python -m tools.svg_survey FOLDER... [--count 300] [--sheet sheet.png] [--level]

Each folder gives an equal share, chosen at random with a fixed seed. A drawing is made a jelly,
and drawn over its page on grey. It passes if under 2% of the pixels that either picture paints
differ. Only use drawings that you trust: resvg is given the files as they are.
"""

import argparse
import io
import random
import warnings
from pathlib import Path

import numpy as np
import resvg_py
from PIL import Image, ImageChops, ImageDraw, ImageFilter

import pliant
from pliant._assets.painting import page_of
from pliant._assets.svg_document import open_drawing
from pliant._assets.svg_fonts import font_options
from pliant.draw._pixels import CLEAR, channels, render_pixels
from pliant.draw._projection import Projection

SIDE, REDUCTION = 768, 3
"""Both are drawn large and reduced alike, so that pliant's mipmaps do not soften only one."""
CELL, COLUMNS = 72, 12
LEVELS = 24
"""Out of 255. A pixel differs if a channel is so far outside the range round it in the other."""
PASS = 0.02


def pictures(file: Path, level: bool) -> list[Image.Image]:
    """resvg's, and pliant's."""
    width, height = page_of(open_drawing(file))[1]
    side = {"width" if width > height else "height": SIDE}
    data = resvg_py.svg_to_bytes(svg_path=str(file), dpi=96, **side, **font_options())
    theirs, world = Image.open(io.BytesIO(data)).convert("RGBA"), pliant.World()
    scale = SIDE / max(width, height)
    if level:
        world.add_level(file, scale=scale)
    else:
        # resvg rounds the page to whole pixels and fits each side of that, which stretches it.
        stretch = theirs.size / np.maximum(np.round((width, height)), 1) / scale
        points = pliant.Jelly.from_svg(world, file, scale=scale).particles
        points.positions = points.positions * stretch
    view = Projection.showing((0, 0, *theirs.size), theirs.size)
    ours = Image.fromarray(channels(render_pixels(world, view, theirs.size, CLEAR)))
    return [theirs.reduce(REDUCTION), ours.reduce(REDUCTION)]


def on_grey(picture: Image.Image) -> Image.Image:
    return Image.alpha_composite(Image.new("RGBA", picture.size, "#a0a0a8"), picture).convert("RGB")


def difference(pair: list[Image.Image]) -> float:
    """The range is of 3 x 3 pixels, since no two renderers smooth an edge alike."""
    one, other = map(on_grey, pair)
    excess = [
        np.asarray(ImageChops.subtract(*order))
        for a, b in ((one, other), (other, one))
        for order in ((a, b.filter(ImageFilter.MaxFilter)), (b.filter(ImageFilter.MinFilter), a))
    ]
    painted = np.any([np.asarray(each)[..., 3] > 0 for each in pair], axis=0)
    return float((np.max(excess, axis=(0, 3)) > LEVELS).sum() / max(painted.sum(), 1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--count", type=int, default=300)
    parser.add_argument("--sheet", help="a picture of each pair, the most different first")
    parser.add_argument("--level", action="store_true", help="make levels, and not jellies")
    given = parser.parse_args()
    rows, warned = [], 0
    for folder in given.folders:
        files = sorted(folder.rglob("*.svg"))
        share = min(given.count // len(given.folders), len(files))
        for file in random.Random(0).sample(files, share):
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always")
                try:
                    pair = pictures(file, given.level)
                    rows.append((difference(pair), file.stem, pair))
                except (pliant.PliantError, ValueError) as error:
                    print(f"refused  {file}: {error}")
                    rows.append((1.0, file.stem, []))
            warned += bool(caught) and rows[-1][0] >= PASS
            if caught or rows[-1][0] >= PASS:
                print(f"{rows[-1][0]:7.1%}  {file}", *(each.message for each in caught))
    rows.sort(key=lambda row: -row[0])
    passed = sum(row[0] < PASS for row in rows)
    print(f"{passed} of {len(rows)} are within {PASS:.0%}, and {warned} of the rest warn.")
    print(f"The greatest difference is {rows[0][0]:.2%}.")
    if given.sheet:
        size = 2 * CELL * COLUMNS, (CELL + 12) * -(-len(rows) // COLUMNS)
        pen = ImageDraw.Draw(sheet := Image.new("RGB", size, "white"))
        for number, (share, name, pair) in enumerate(rows):
            x, y = number % COLUMNS * 2 * CELL, number // COLUMNS * (CELL + 12)
            pen.text((x, y), f"{share:.1%} {name[:18]}", "black")
            for k, picture in enumerate(map(on_grey, pair)):
                picture.thumbnail((CELL - 2, CELL - 2))
                sheet.paste(picture, (x + k * (CELL - 2), y + 12))
        sheet.save(given.sheet)


if __name__ == "__main__":
    main()
