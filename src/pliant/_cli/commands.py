"""The commands. Each imports what it needs late, so that `--help` and `list` are quick."""

import re
from pathlib import Path
from typing import Annotated

import typer

from pliant._cli import display
from pliant._errors import BadValueError
from pliant._scene import open_scene

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
    context_settings={"help_option_names": ["-h", "--help"]},
)

_SCENE = typer.Argument(
    metavar="SCENE", help="A .toml or .json file, or the name of a built-in scene."
)
Source = Annotated[str, _SCENE]
Output = Annotated[
    Path,
    typer.Option("--output", "-o", metavar="FILE", help="Its extension chooses the format."),
]
Seconds = Annotated[
    float | None,
    typer.Option(metavar="S", help="Simulated time to run for. By default, the scene's own."),
]


@app.callback(invoke_without_command=True)
def pliant(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """2D soft bodies and procedural motion. With no command, opens the playground."""
    if version:
        from importlib import metadata

        typer.echo(f"pliant {metadata.version('pliant')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        play()


@app.command()
def play(scene: Annotated[str | None, _SCENE] = None) -> None:
    """Open a scene in a window, to drag and throw things."""
    from pliant import _playground

    _playground.play(scene)


@app.command("list")
def list_scenes() -> None:
    """List the built-in scenes."""
    display.gallery()


@app.command()
def check(scene: Source) -> None:
    """Find every mistake in a scene, or say what is in it."""
    display.summary(open_scene(scene))


@app.command()
def run(scene: Source, output: Output, seconds: Seconds = None) -> None:
    """Simulate a scene, and write its trajectories as .csv or .npz."""
    from pliant._export.trajectories import record

    opened = open_scene(scene)
    seconds = opened.seconds if seconds is None else seconds
    with display.progress(f"Running {opened.name}") as progress:
        record(opened.build(), output, seconds=seconds, progress=progress)
    display.wrote(output.expanduser())


@app.command()
def render(
    scene: Source,
    output: Output,
    seconds: Seconds = None,
    fps: Annotated[float | None, typer.Option(metavar="N", help="Frames a second.")] = None,
    size: Annotated[
        str | None, typer.Option(metavar="WxH", help="In pixels, such as 800x600.")
    ] = None,
) -> None:
    """Draw a scene as a picture (.png) or an animation (.gif).

    A picture shows the start, or the moment that --seconds gives. No display is needed.
    """
    from pliant import _export

    pixels, opened = _parse_size(size), open_scene(scene)
    if seconds is None and output.suffix.lower() != ".png":
        seconds = opened.seconds
    with display.progress(f"Rendering {opened.name}") as progress:
        _export.render(
            opened.build(),
            output,
            seconds=seconds,
            fps=fps,
            size=pixels,
            view=opened.view,
            background=opened.background,
            progress=progress,
        )
    display.wrote(output.expanduser())


def _parse_size(size: str | None) -> tuple[int, int] | None:
    if size is None:
        return None
    found = re.fullmatch(r"\s*(\d{1,9})\s*[xX\u00d7,]\s*(\d{1,9})\s*", size)
    if not found:
        raise BadValueError(f"--size must be a width and a height, such as 800x600, not {size!r}")
    return int(found[1]), int(found[2])
