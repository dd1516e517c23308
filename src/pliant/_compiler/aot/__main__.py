"""Builds libraries into the package, or into a folder: `python -m pliant._compiler.aot TARGET`."""

import argparse
from pathlib import Path

from pliant._compiler.aot.build import build_libraries
from pliant._compiler.aot.library import INSTALLED, is_up_to_date
from pliant._compiler.aot.targets import targets_matching
from pliant._errors import PliantError


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m pliant._compiler.aot")
    parser.add_argument("targets", nargs="+", help="such as native, web, pyodide or 'linux-*'")
    parser.add_argument("-o", "--output", type=Path, default=INSTALLED, metavar="FOLDER")
    arguments = parser.parse_args()
    try:
        paths = {t: arguments.output / t.file_name for t in targets_matching(arguments.targets)}
        if due := {t: path for t, path in paths.items() if not is_up_to_date(path, t)}:
            names = ", ".join(target.name for target in due)
            print(f"Compiling the kernels for {names}. It may take a few minutes.", flush=True)
            build_libraries(due)
    except PliantError as error:
        raise SystemExit(f"pliant: {error}") from None


if __name__ == "__main__":
    main()
