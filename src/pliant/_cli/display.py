"""What the commands print."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console
from rich.filesize import decimal
from rich.markup import escape
from rich.progress import Progress
from rich.table import Table

from pliant._scene import Scene
from pliant._scene.gallery import gallery_description, gallery_names


def _console(stderr: bool = False) -> Console:
    """Without markup, which would swallow the brackets of a name such as `line[end]`."""
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def _print_pairs(rows: list[tuple[str, str]]) -> None:
    """In a pipe, a row is one line however long it is, so that other programs can read it."""
    console = _console()
    if not console.is_terminal:
        width = max(len(heading) for heading, _ in rows)
        for heading, text in rows:
            console.print(f"{heading:{width}}  {text}".rstrip(), soft_wrap=True)
        return
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold cyan", no_wrap=True)
    for row in rows:
        table.add_row(*row)
    console.print(table)


def gallery() -> None:
    _print_pairs([(name, gallery_description(name)) for name in gallery_names()])


def _counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def summary(scene: Scene) -> None:
    world = scene._start  # a copy would take as long again as making it
    gravity = ", ".join(f"{component:g}" for component in world.gravity)
    bounds = ", ".join(f"{side:g}" for side in world.bounds or ())
    sizes = [
        _counted(len(world.particles), "particle"),
        _counted(len(world.links), "link"),
        _counted(len(world.bodies), "body", "bodies"),
        _counted(len(world.creatures), "creature"),
    ]
    if world.liquids:
        drops = _counted(sum(len(liquid.positions) for liquid in world.liquids), "particle")
        sizes.append(f"{_counted(len(world.liquids), 'liquid')} of {drops}")
    rows = [
        ("Title", scene.title),
        ("About", scene.description),
        ("World", f"gravity ({gravity}), " + (f"bounds ({bounds})" if bounds else "no bounds")),
        ("Step", f"{world.dt:.4g} s in {_counted(world.substeps, 'substep')}, {world.integrator}"),
        ("Tables", ", ".join(f"{count} [[{kind}]]" for kind, count in scene.contents.items())),
        ("In all", ", ".join(sizes)),
        ("Names", ", ".join(world.names)),
        ("Keys", ", ".join(f"{key} ({label})" for key, label in scene.keys.items())),
    ]
    _console().print(f"{scene.name} has no mistakes.", style="green", soft_wrap=True)
    _print_pairs([row for row in rows if row[1]])


@contextmanager
def progress(task: str) -> Iterator[Callable[[int, int], None]]:
    """A bar on standard error, if that is a terminal. Yields `report(done, total)`."""
    console = _console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        job = bar.add_task(escape(task), total=None)
        yield lambda done, total: bar.update(job, completed=done, total=total)


def wrote(paths: list[Path]) -> None:
    """A long sequence is summed up in one line."""
    lines = [(str(path.resolve()), path.stat().st_size) for path in paths]
    if len(lines) > 4:
        summary = f"{len(lines):,} files, {lines[0][0]} to {paths[-1].name}"
        lines = [(summary, sum(size for _, size in lines))]
    for what, size in lines:
        _console().print(f"Wrote {what} ({decimal(size)})", soft_wrap=True)
