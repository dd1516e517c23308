"""The table of engines against each other."""

from collections.abc import Sequence

from rich.console import Console
from rich.table import Table

from benchmarks import adapters
from benchmarks.adapters.substeps import Substeps
from benchmarks.measure import Result, measure
from benchmarks.report import figure, verdict
from benchmarks.scenes import SCENES


def _quality(result: Result) -> str:
    if not result.checks:
        return f"not judged: only {result.frames} frames run"
    return f"{verdict(result.passed)} {', '.join(map(str, result.checks))}"


def _lead(results: dict[str, Result]) -> str:
    """How many times as fast pliant is as the faster peer; only runs that pass count."""
    times = {engine: result.frame_seconds for engine, result in results.items() if result.passed}
    peers = [peer for peer in adapters.PEERS if peer in times]
    if "pliant" not in times or not peers:
        return "-"
    best = min(peers, key=times.__getitem__)
    return f"{figure(times[best] / times['pliant'])}x {best}"


def compare(
    console: Console, scenes: Sequence[str], engines: Sequence[str], substeps: int | None
) -> Table:
    """Run each scene in each engine that has it; `substeps` overrides pliant's setting."""
    table = Table(title="Median time of a 1/60 s frame, one thread, sleeping off")
    for heading in "Scene", "Engine", "Setting", "Quality":
        table.add_column(heading, no_wrap=heading in ("Scene", "Engine"))
    for heading in "ms a frame", "pliant's lead":
        table.add_column(heading, justify="right")
    modules = {engine: adapters.load(engine) for engine in engines}
    for name in scenes:
        scene = SCENES[name](1)
        settings = {
            engine: module.SETTINGS[name]
            for engine, module in modules.items()
            if name in module.SETTINGS
        }
        if substeps is not None and "pliant" in settings:
            settings["pliant"] = Substeps(substeps)
        results = {}
        for engine, setting in settings.items():
            # A plain line, since a spinner's thread would run during the timed frames.
            console.print(f"{name} in {engine}...", style="dim")
            simulation = modules[engine].build(scene, setting)
            results[engine] = measure(scene, simulation, peer=engine != "pliant")
        for engine, result in results.items():
            table.add_row(
                name,
                engine,
                str(settings[engine]),
                _quality(result),
                figure(1e3 * result.frame_seconds),
                _lead(results) if engine == "pliant" else "",
            )
        table.add_section()
    return table
