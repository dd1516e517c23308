"""The command line: `python -m benchmarks [PART ...]`."""

import argparse
import os
import time
from pathlib import Path

from rich.console import Console
from rich.markdown import Markdown

from benchmarks import page, records
from benchmarks.adapters import ENGINES
from benchmarks.model import Options
from benchmarks.parts import PARTS, run_apart
from benchmarks.tables import Tables
from pliant._compiler.aot.own_library import make_library
from pliant._compiler.aot.targets import cpu_has, cpu_levels

ROOT = Path(__file__).parents[1]
LEVEL = "x86-64-v3"


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks",
        description="Time pliant against its peers at equal quality, and the rest of a frame. "
        "Each part's last results are kept in build/bench, and docs/performance.md is written "
        "from them once every part has some.",
    )
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)} (default: all)"
    )
    parser.add_argument("--page", action="store_true", help="measure nothing, only write the page")
    parser.add_argument(
        "--quick",
        action="store_true",
        help="try the benchmarks on small scenes; the page goes in build/bench/quick",
    )
    parser.add_argument(
        "--native",
        action="store_true",
        help=f"use this processor's best level, and not {LEVEL}, which most players have",
    )
    trial = parser.add_argument_group("experiments, whose results are printed and not kept")
    trial.add_argument("--engines", nargs="+", choices=ENGINES, help="default: all")
    trial.add_argument("--substeps", type=int, help="pliant's, instead of each scene's own")
    return parser


def main() -> None:
    parser = _parser()
    given = parser.parse_args()
    # Not `choices`, which in Python 3.11 refuses an empty list.
    for part in given.parts:
        if part not in PARTS:
            parser.error(f"{part!r} is not one of {', '.join(PARTS)}")
    if given.substeps is not None and given.substeps < 1:
        parser.error(f"--substeps must be at least 1, not {given.substeps}")
    if not given.native and LEVEL in cpu_levels() and cpu_has(LEVEL):
        os.environ.update(NUMBA_CPU_NAME=LEVEL, NUMBA_CPU_FEATURES="")  # for what Numba compiles
        if not given.page and "PLIANT_KERNELS_DIR" not in os.environ:
            library = make_library(ROOT / "build" / "bench" / "kernels", LEVEL)
            os.environ["PLIANT_KERNELS_DIR"] = str(library.parent)
    options = Options(given.quick, tuple(given.engines or ENGINES), given.substeps)
    keeping = given.engines is None and given.substeps is None
    folder = ROOT / "build" / "bench" / ("quick" if given.quick else "")

    output, progress = Console(highlight=False), Console(stderr=True, highlight=False, markup=False)
    fresh, failed = {}, []
    for part in [] if given.page else given.parts or PARTS:
        # A plain line, since a spinner's thread would run during the timed frames.
        progress.print(f"{part}...", style="dim", end=" ")
        start = time.perf_counter()
        try:
            fresh[part] = run_apart(part, options)
        except Exception as error:
            progress.print(f"failed: {error!r}\n{error.__cause__ or ''}", style="red")
            failed.append(part)
            continue
        progress.print(f"{time.perf_counter() - start:.0f} s", style="dim")
        if keeping:
            records.save(folder, part, fresh[part])
    output.print(Markdown("\n\n".join(Tables(fresh).all().values())))
    if failed:
        parser.exit(1, f"The page is as it was. Run again: {' '.join(failed)}\n")
    if keeping:
        kept = records.load(folder, PARTS)
        if missing := [part for part in PARTS if part not in kept]:
            progress.print(f"The page is as it was. It still needs: {' '.join(missing)}")
        else:
            progress.print(f"Wrote {page.write(kept, folder if given.quick else ROOT / 'docs')}")


if __name__ == "__main__":
    main()
