"""The arguments and options that commands share."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from pliant._errors import BadValueError
from pliant._scene import Scene

SCENE = typer.Argument(
    metavar="SCENE", help="A .toml, .json or .pliant file, or the name of a built-in scene."
)
OUTPUT = typer.Option("--output", "-o", metavar="FILE", help="Its extension chooses the format.")
Source = Annotated[str, SCENE]
Output = Annotated[Path, OUTPUT]
Seconds = Annotated[
    float | None,
    typer.Option(metavar="S", help="Simulated time to run for. By default, the scene's own."),
]
Settle = Annotated[
    float | None,
    typer.Option(metavar="S", help="Time to run before the first frame. By default, the scene's."),
]
Fps = Annotated[float | None, typer.Option(metavar="N", help="Frames a second; 30 by default.")]
Size = Annotated[str | None, typer.Option(metavar="WxH", help="In pixels, such as 800x600.")]
View = Annotated[
    str | None,
    typer.Option(metavar="BOX", help="MIN_X,MIN_Y,MAX_X,MAX_Y, or `fit` to hold the whole motion."),
]
Follow = Annotated[str | None, typer.Option(metavar="NAME", help="Keep the camera on a thing.")]
Zoom = Annotated[float, typer.Option(metavar="X", help="Magnify the view.")]
Background = Annotated[str | None, typer.Option(metavar="COLOUR", help="A CSS name or hex string.")]
Transparent = Annotated[bool, typer.Option("--transparent", help="Draw no background.")]
Loop = Annotated[bool, typer.Option("--loop", help="Join the end to the start, with no jump.")]


def view_arguments(
    scene: Scene,
    size: str | None,
    view: str | None,
    follow: str | None,
    zoom: float,
    background: str | None,
    transparent: bool,
    settle: float | None,
) -> dict[str, Any]:
    """Arguments for `render`. What is not given is the scene's own."""
    from pliant._scene.references import Resolver

    if transparent and background is not None:
        raise BadValueError("give --background or --transparent, not both")
    if background and re.fullmatch(r"[0-9a-fA-F]{6}([0-9a-fA-F]{2})?", background):
        background = f"#{background}"  # which a shell would take for a comment
    world = scene.build()
    return {
        "world": world,
        "size": _parse_size(size),
        "view": scene.view if view is None else _parse_view(view),
        "follow": None if follow is None else Resolver(world).thing("--follow", follow),
        "zoom": zoom,
        "background": "transparent" if transparent else background or scene.background,
        "title": scene.title,
        "settle": scene.settle if settle is None else settle,
    }


def _parse_size(size: str | None) -> tuple[int, int] | None:
    if size is None:
        return None
    found = re.fullmatch(r"\s*(\d{1,9})\s*[xX\u00d7,]\s*(\d{1,9})\s*", size)
    if not found:
        raise BadValueError(f"--size must be a width and a height, such as 800x600, not {size!r}")
    return int(found[1]), int(found[2])


def _parse_view(view: str) -> str | list[float]:
    if view.strip().lower() == "fit":
        return "fit"
    try:
        return [float(side) for side in re.split(r"[,\s]+", view.strip("[]() "))]
    except ValueError:
        wanted = "fit, or a box such as 0,0,800,600"
        raise BadValueError(f"--view must be {wanted}, not {view!r}") from None


def refuse_overwriting_scene(scene: Scene, *outputs: Path | None) -> None:
    """A scene can be a `.json` or a `.png`, and so can an output."""
    for output in filter(None, outputs):
        with suppress(OSError):
            if os.path.samefile(os.path.expanduser(output), scene.path):
                raise BadValueError(f"{str(output)!r} is the scene itself; choose another name")
