"""The command line: `python -m benchmarks [SCENE ...] [creatures] [budgets]`."""

import argparse

from rich.console import Console

from benchmarks.adapters import ENGINES
from benchmarks.compare import compare
from benchmarks.report import machine
from benchmarks.scenes import SCENES


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks",
        description="Time pliant against its peers at equal quality, and against its budgets.",
    )
    default = [*SCENES, "creatures", "drawing", "budgets"]
    parser.add_argument(
        "parts",
        nargs="*",
        default=default,
        metavar="PART",
        help=f"any of {', '.join(SCENES)}, creatures, drawing and budgets "
        f"(default: {' '.join(default)})",
    )
    parser.add_argument(
        "--engines", nargs="+", choices=ENGINES, default=ENGINES, help="default: all"
    )
    parser.add_argument("--substeps", type=int, help="pliant's, instead of each scene's own")
    return parser


def main() -> None:
    parser = _parser()
    options = parser.parse_args()
    # Not `choices`, which in Python 3.11 refuses a list as a positional's default.
    for part in options.parts:
        if part not in SCENES and part not in ("creatures", "drawing", "budgets"):
            parser.error(
                f"{part!r} is not one of {', '.join(SCENES)}, creatures, drawing or budgets"
            )
    if options.substeps is not None and options.substeps < 1:
        parser.error(f"--substeps must be at least 1, not {options.substeps}")
    output, progress = Console(highlight=False), Console(stderr=True, highlight=False)
    try:
        if scenes := [part for part in options.parts if part in SCENES]:
            output.print(compare(progress, scenes, options.engines, options.substeps))
        if "creatures" in options.parts:
            from benchmarks.creatures import creatures

            output.print(creatures(progress))
        if "drawing" in options.parts:
            from benchmarks.drawing import drawing

            output.print(drawing(progress))
        if "budgets" in options.parts:
            from benchmarks.budgets import budgets  # imports pliant, which the peers do without

            output.print(budgets(progress))
    except ModuleNotFoundError as error:
        parser.exit(1, f"{error}: install it with pip install -e '.[bench]'\n")
    output.print(machine())


if __name__ == "__main__":
    main()
