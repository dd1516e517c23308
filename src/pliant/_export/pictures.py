"""Pictures and animations of a world."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pliant._base import check
from pliant._base.files import destination, replacing
from pliant._errors import BadValueError
from pliant._export.destinations import check_writable
from pliant._export.formats import PAGE, SEQUENCE, Format, format_of, is_page
from pliant._export.looping import LONGEST_JOIN
from pliant._export.playback import Progress, parse_progress, parse_seconds
from pliant._export.subjects import world_and_defaults
from pliant._export.timing import Timing
from pliant._export.view_options import ViewOptions
from pliant._scene.scene import Scene
from pliant._world.world import World

if TYPE_CHECKING:
    from pliant._export.web.page import Page


def render(
    world: World | Scene,
    path: str | os.PathLike[str],
    *,
    seconds: float | None = None,
    settle: float | None = None,
    fps: float | None = None,
    size: tuple[int, int] | None = None,
    view: Any = None,
    follow: Any = None,
    zoom: float = 1,
    background: Any = None,
    y_up: bool | None = None,
    loop: bool = False,
    title: str = "",
    progress: Progress | None = None,
    controls: Sequence[Mapping[str, Any]] | None = None,
) -> list[Path]:
    """Write a picture of a world after `seconds` (0), or an animation of its next `seconds` (5).

    The path chooses: `.png` or `.svg` for a picture; `.gif`, `.webp` or `.mp4` for an animation;
    `frame-####.png` for numbered pictures; `.json` for a sprite sheet and its atlas; `.html` for
    a web page that plays it, from `seconds` (0) on.

    `world` may be a `Scene`. A scene, or a world that was loaded from one, brings its own `view`,
    `background`, `title`, `seconds` and `settle`. It runs for `settle` seconds unseen, first.

    It runs a copy, so the world stays as it is. `fps` is 30 by default, and `size` is in pixels.
    `view`, `(min_x, min_y, max_x, max_y)`, is by default the bounds, or else "fit", which holds
    the whole motion. The camera can `follow` a thing or a name. `background` is a colour or
    "transparent". `y_up` is by default the world's own. `loop` joins the end to
    the start. `title` is an SVG's or a page's. `progress(done, total)` is called as the work goes
    on. `controls` are a page's sliders, each with the keys of a `[[control]]` table, such as
    `{"thing": bob, "property": "mass", "within": (1, 9)}`. Returns the files written.
    """
    world, own = world_and_defaults(world)
    options = {"view": view, "background": background, "settle": settle, "title": title or None}
    options = {key: own[key] if value is None else value for key, value in options.items()}
    options |= {"size": size, "y_up": y_up, "follow": follow, "zoom": zoom}
    report = parse_progress(progress)
    if is_page(path):
        if fps is not None or check.flag("loop", loop):
            raise BadValueError(
                f"{'loop' if loop else 'fps'} is for animations, and not for a page"
            )
        return [_write_page(world, path, seconds=seconds, controls=controls, **options)]
    file, kind = format_of(path)
    if controls is not None:
        raise BadValueError(f"controls are for a {PAGE} page, which {file.name!r} is not")
    view_options = ViewOptions.parse(world, **options)
    seconds = own["seconds"] * kind.moving if seconds is None else seconds
    timing, period = prepare(file, kind, world, seconds, fps, loop)
    kind.check(timing, view_options.size, view_options.background)
    view_options = view_options.settled()
    box = view_options.view_for(span(timing, period))
    size = kind.rounded(view_options.size_for(box, kind.longest(timing)))
    kind.check(timing, size, view_options.background)
    kind.write(file, view_options.world_frames(box, size, period), timing, report)
    return kind.files(file, timing)


def settled_page(
    world: World, name: str, *, settle: Any, seconds: Any = None, **options: Any
) -> "Page":
    from pliant._export.web.page import page_of  # it imports pydantic, which is slow

    start = parse_seconds(world, settle, "settle")
    start += parse_seconds(world, 0 if seconds is None else seconds)
    return page_of(world, name, seconds=start, **options)


def _write_page(world: World, path: str | os.PathLike[str], **options: Any) -> Path:
    check_writable(file := destination(path, [PAGE])[0])
    document = settled_page(world, repr(file.name), **options).document()
    with replacing(file) as output:
        output.write(document.encode())
    return file


def prepare(
    file: Path, kind: Format, world: World, seconds: Any, fps: Any, loop: Any
) -> tuple[Timing, float]:
    """The frames' times and the loop's period, once the file is known to be writable."""
    timing = kind.timing(parse_seconds(world, seconds), fps)
    if (loop := check.flag("loop", loop)) and not kind.moving:
        raise BadValueError(f"loop is for animations, and {file.name!r} is one picture")
    if kind is not SEQUENCE or file.parent.exists():
        check_writable(file)
    return timing, timing.seconds * loop


def span(timing: Timing, period: float) -> float:
    """The seconds of motion that go into an animation."""
    return timing.seconds + min(LONGEST_JOIN, period / 4)
