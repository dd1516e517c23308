"""Lists the examples."""

import ast
from pathlib import Path

FOLDER = Path(__file__).parent
GAMES = "platformer", "puzzle", "swimmer", "bridge", "fruit"


def show(heading: str, files: list[Path]) -> None:
    print(f"\n{heading}")
    for file in files:
        about = ast.get_docstring(ast.parse(file.read_text("utf-8"))) or ""
        print(f"  {file.stem:21}{about.splitlines()[0]}")


if __name__ == "__main__":
    print(f"Run one with python -m pliant.examples.NAME, or copy it from {FOLDER}")
    show("Games, which need pygame (the play extra):", [FOLDER / f"{name}.py" for name in GAMES])
    show("With other tools, each of which it needs:", sorted(FOLDER.glob("[a-z]*_*.py")))
    print("\nNotebooks:", ", ".join(sorted(file.name for file in FOLDER.glob("*.ipynb"))))
