"""Makes the gallery and the tutorial live on the site. In a checkout they have only pictures."""

import re
import warnings
from contextlib import chdir
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pliant

_ROW = re.compile(r"^\| (!\[(.*?)\]\(pictures/([\w-]+)\.png\)) \| (.*) \|$", re.MULTILINE)
_TABLE_HEAD = re.compile(r"^\| Scene \| Shows \|\n.*$", re.MULTILINE)
_SNIPPET_OR_MARK = re.compile(r"^```python\n(.*?)^```|^<!-- live (\w+) -->$", re.M | re.S)


class LivePages:
    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}

    def _frame(self, name: str, title: str, world: pliant.World) -> str:
        with TemporaryDirectory() as folder:
            [file] = pliant.render(world, Path(folder, f"{name}.html"))
            self.files[uri := f"live/{file.name}"] = file.read_bytes()
        return f'<iframe class="live" loading="lazy" title="{escape(title)}" src="{uri}"></iframe>'

    def gallery(self, markdown: str) -> str:
        """A section for each row. A scene that a page cannot slice keeps its picture."""

        def section(row: re.Match[str]) -> str:
            picture, title, name, words = row.groups()
            with warnings.catch_warnings(record=True) as losses:
                warnings.simplefilter("always")
                frame = self._frame(name, title, pliant.load(name))
            if any("slicing" in str(loss.message) for loss in losses):
                del self.files[f"live/{name}.html"]
                return f"## {title}\n\n{picture}\n\n{words}\n"
            return f"## {title}\n\n{frame}\n\nIts file: {words.partition(': ')[0]}\n"

        return _ROW.sub(section, _TABLE_HEAD.sub("", markdown))

    def tutorial(self, markdown: str) -> str:
        """`<!-- live NAME -->` plays `world`, as the snippets above it have left that."""
        names: dict[str, Any] = {}

        def run(found: re.Match[str]) -> str:
            if found[2]:
                return self._frame(f"tutorial-{found[2]}", found[2], names["world"])
            exec(found[1], names)
            return found[0]

        with TemporaryDirectory() as folder, chdir(folder):
            return _SNIPPET_OR_MARK.sub(run, markdown)
