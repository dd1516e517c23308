"""Writes tables as TOML, into the text that they came from if there is one."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pliant._base.libraries import tomlkit
from pliant._scene.file_format import FORMAT
from pliant._scene.scene_tables import normalize_key
from pliant._scene.source import SourceTable
from pliant._scene.writing.formatting import WIDTH, toml_lines, toml_value

SINGLE = ("scene", "world")

_TOKEN = re.compile(
    r'''"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?'{3,5}|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|#[^\n]*|[][{}]''',
    re.DOTALL,
)


@dataclass
class Entry:
    """One table to be written. If its file had it as the same kind, it stays in that place."""

    kind: str
    values: dict[str, Any]
    state: dict[str, Any]
    source: SourceTable | None = None

    @property
    def stays(self) -> bool:
        return self.source is not None and self.source.kind == self.kind and self.source.line > 0


def comments(text: str) -> list[str]:
    return [token.rstrip() for token in _TOKEN.findall(text) if token.startswith("#")]


def new_text(entries: list[Entry], text: str = "") -> str:
    """The comments of the old `text` go at the top."""
    top = "".join(f"{comment}\n" for comment in comments(text))
    return "\n".join([f"{top}format = {FORMAT}\n", *map(_table, entries)])


def _table(entry: Entry) -> str:
    heading = f"[{entry.kind}]" if entry.kind in SINGLE else f"[[{entry.kind}]]"
    return f"{heading}\n{toml_lines(entry.values)}{_state(entry, entry.kind)}"


def _state(entry: Entry, heading: str) -> str:
    if entry.kind == "world":
        lines = toml_lines(entry.state)
    else:
        lines = "".join(toml_lines(keys, f"{table}.") for table, keys in entry.state.items())
    return f"[{heading}.state]\n{lines}" if lines else ""


def _headings(text: str) -> Iterator[tuple[int, str]]:
    """Where each line that starts a table begins, and what is between its brackets."""
    depth = 0
    for token in _TOKEN.finditer(text):
        if token[0] == "[" and depth == 0:
            start = text.rfind("\n", 0, token.start()) + 1
            if not text[start : token.start()].strip():
                yield start, text[token.start() : text.index("]", start)].strip("[ \t")
        depth += (token[0] in "[{") - (token[0] in "]}")


def _blocks(text: str) -> Iterator[tuple[int, str, str]]:
    """The text, a table at a time: its heading's line, its heading, and its lines."""
    tables = [(start, heading) for start, heading in _headings(text) if "." not in heading]
    starts, line = [start for start, _ in tables], 1
    yield 0, "", text[: starts[0] if starts else None]
    for (start, heading), before, end in zip(
        tables, [0, *starts], [*starts[1:], len(text)], strict=False
    ):
        line += text.count("\n", before, start)
        yield line, heading, text[start:end]


def _split_off_tail(block: str) -> tuple[str, str]:
    """Blank lines and comments at a table's end belong to what comes next."""
    lines = block.splitlines(keepends=True)
    end = len(lines)
    while end > 1 and (not lines[end - 1].strip() or lines[end - 1].lstrip().startswith("#")):
        end -= 1
    return "".join(lines[:end]), "".join(lines[end:])


def revised_text(entries: list[Entry], text: str) -> str:
    """tomlkit edits one table at a time, since in a whole file it would regroup tables by kind."""
    staying = {entry.source.line: entry for entry in entries if entry.source and entry.stays}
    pieces, counts = [], Counter(entry.kind for entry in entries)
    has_rows = any(entry.state for entry in entries if entry.kind != "world")
    for line, heading, block in _blocks(text.rstrip("\n") + "\n"):
        body, tail = _split_off_tail(block)
        entry = staying.get(line)
        edited = _edited(body, heading, entry, counts[entry.kind] > 1) if entry else ""
        if not line:
            edited = _in_present_format(body) if has_rows else body
        kept = comments(edited)
        pieces += [f"{comment}\n" for comment in comments(body) if comment not in kept]
        pieces += [edited, tail if edited else tail.lstrip("\n")]
    added = [_table(entry) for entry in entries if not entry.stays]
    return "\n".join(["".join(pieces).rstrip("\n") + "\n", *added])


def _in_present_format(top: str) -> str:
    """`top` is the text before the first table."""
    if not (keys := [key for key in tomlkit.parse(top) if normalize_key(key) == "format"]):
        return f"format = {FORMAT}\n{top}"
    document = tomlkit.parse(top)
    document[keys[0]] = FORMAT
    return document.as_string()


def _edited(body: str, heading: str, entry: Entry, several: bool) -> str:
    """If its kind has `several` tables, each needs double brackets."""
    for start, inner in _headings(body):
        if normalize_key(inner.rpartition(".")[2]) == "state":
            body = body[:start]
            break
    if several:
        body = re.sub(r"\A(\s*)\[([^][]*)\]", r"\1[[\2]]", body)
    original = entry.source.values if entry.source else {}
    if entry.values != original or "state" in body.lower():
        document = tomlkit.parse(body)
        [content] = document.values()
        table = content[0] if isinstance(content, list) else content
        spelt = {normalize_key(key): key for key in table}
        for key in spelt.keys() - entry.values.keys():
            del table[spelt[key]]
        for key, value in entry.values.items():
            if value != original.get(key):
                table[spelt.get(key, key)] = tomlkit.value(toml_value(value, WIDTH - len(key) - 3))
        body = document.as_string().rstrip("\n") + "\n"
    return body + _state(entry, heading)
