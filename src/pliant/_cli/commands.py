"""The commands. Each imports what it needs late, so that `--help` and `list` are quick."""

from pathlib import Path
from typing import Annotated

import typer

from pliant._cli import display
from pliant._cli.options import (
    OUTPUT,
    SCENE,
    Background,
    Follow,
    Fps,
    Loop,
    Output,
    Seconds,
    Settle,
    Size,
    Source,
    Transparent,
    View,
    Zoom,
    refuse_overwriting_scene,
    view_arguments,
)
from pliant._errors import BadValueError
from pliant._scene import open_scene

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
    context_settings={"help_option_names": ["-h", "--help"]},
)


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
def play(scene: Annotated[str | None, SCENE] = None) -> None:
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
def schema() -> None:
    """Print the JSON Schema of scene files, for an editor."""
    import json

    from pliant._scene.json_schema import json_schema

    typer.echo(json.dumps(json_schema(), indent=1))


@app.command()
def run(
    scene: Source,
    output: Annotated[Path | None, OUTPUT] = None,
    seconds: Seconds = None,
    tensions: Annotated[bool, typer.Option("--tensions", help="Record each link's.")] = False,
    energies: Annotated[bool, typer.Option("--energies", help="Record the world's.")] = False,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Plot the run, as .png, .svg or .pdf.")
    ] = None,
) -> None:
    """Simulate a scene, and write its trajectories as .csv or .npz, or plot them."""
    from pliant._export.data.trajectories import record

    if output is None and plot is None:
        raise BadValueError("give --output FILE for the numbers, or --plot FILE, or both")
    opened = open_scene(scene)
    refuse_overwriting_scene(opened, output, plot)
    with display.progress(f"Running {opened.name}") as progress:
        files = record(
            opened.build(),
            output,
            seconds=opened.seconds if seconds is None else seconds,
            tensions=tensions,
            energies=energies,
            plot=plot,
            title=opened.title,
            progress=progress,
        )
    display.wrote(files)


@app.command()
def render(
    scene: Source,
    output: Output,
    seconds: Seconds = None,
    settle: Settle = None,
    fps: Fps = None,
    size: Size = None,
    view: View = None,
    follow: Follow = None,
    zoom: Zoom = 1,
    background: Background = None,
    transparent: Transparent = False,
    loop: Loop = False,
) -> None:
    """Draw a scene as a picture or an animation, or make a web page of it. No display is needed.

    FILE ends in .png or .svg for a picture of the start, or of the moment that --seconds gives; in
    .gif, .webp or .mp4 for an animation; or in .json for a sprite sheet and its atlas. A name like
    `frames/####.png` gives a numbered picture for each frame. A .html file is a page that plays the
    scene, with its keys and sliders, from the start or from --seconds on.
    """
    from pliant._export import formats, pictures

    opened = open_scene(scene)
    refuse_overwriting_scene(opened, output)
    if seconds is None and not formats.is_page(output) and formats.format_of(output)[1].moving:
        seconds = opened.seconds
    options = view_arguments(opened, size, view, follow, zoom, background, transparent, settle)
    with display.progress(f"Rendering {opened.name}") as progress:
        files = pictures.render(
            path=output, seconds=seconds, fps=fps, loop=loop, progress=progress, **options
        )
    display.wrote(files)


@app.command()
def sweep(
    scene: Source,
    vary: Annotated[
        list[str],
        typer.Option(metavar="KEY=A,B,C", help="Such as drag=0,1,2. Repeat it for a grid."),
    ],
    output: Annotated[Path | None, OUTPUT] = None,
    seconds: Seconds = None,
    settle: Settle = None,
    fps: Fps = None,
    size: Size = None,
    view: View = None,
    follow: Follow = None,
    zoom: Zoom = 1,
    background: Background = None,
    transparent: Transparent = False,
    loop: Loop = False,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Local processes; by default, the cores.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster instead.")
    ] = None,
) -> None:
    """Render variations of a scene side by side, on one labelled sheet.

    KEY is a key of the scene file: `gravity`, `bob.mass` for the table named bob, or
    `rope.segments` for every rope. --size is that of one cell. FILE is SCENE-sweep.gif by default,
    and a .png shows the end.
    """
    from pliant._cli import workers
    from pliant._cli.variations import Axis, variations
    from pliant._export.comparison import compare
    from pliant._export.view_options import ViewOptions
    from pliant._store.thread_pool import usable_cores

    if jobs is not None and scheduler is not None:
        raise BadValueError("give --jobs or --scheduler, not both")
    opened, axes = open_scene(scene), [Axis.parse(text) for text in vary]
    look = size, view, follow, zoom, background, transparent, settle
    staged = [
        (label, ViewOptions.parse(**view_arguments(varied, *look)))
        for label, varied in variations(opened, axes)
    ]
    if scheduler is None:
        pool = workers.processes(min(jobs or usable_cores(), len(staged)), staged[0][1].world)
    else:
        pool = workers.cluster(scheduler)
    with display.progress(f"Sweeping {opened.name}") as progress:
        files = compare(
            staged,
            output or f"{opened.name}-sweep.gif",
            pool,
            seconds=opened.seconds if seconds is None else seconds,
            fps=fps,
            loop=loop,
            columns=len(axes[-1].values) if len(axes) > 1 else None,
            report=progress,
        )
    display.wrote(files)


@app.command("compile")
def compile_kernels(
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FOLDER", help="By default, where pliant looks."),
    ] = None,
    cpu: Annotated[
        str | None,
        typer.Option(metavar="LEVEL", help="The least processor to run on, such as x86-64-v3."),
    ] = None,
    remove: Annotated[
        bool, typer.Option("--remove", help="Go back to the kernels that came with pliant.")
    ] = False,
) -> None:
    """Make one library of the kernels, for one level of processor, to ship with a game.

    It is a copy of the one that came with pliant, if that fits, and is otherwise compiled. pliant
    uses it from then on. If it is put in another FOLDER, name that in PLIANT_KERNELS_DIR.
    """
    from pliant._compiler.aot.library import FILE_NAME, library_path
    from pliant._compiler.aot.own_library import make_library

    folder = output.expanduser() if output else library_path().parent
    if remove:
        (folder / FILE_NAME).unlink()
        typer.echo(f"Removed {folder / FILE_NAME}")
        return
    with display.progress("Compiling the kernels"):
        library = make_library(folder, cpu)
    display.wrote([library])
