"""The results as Markdown tables, which the terminal and the page both show."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from benchmarks.adapters import PEERS
from benchmarks.records import Record
from benchmarks.release import COMMIT
from benchmarks.scenes import SCENES

ENGINE_NAMES = {
    "pliant": "pliant",
    "pymunk": "pymunk",
    "box2d": "Box2D",
    "numpy-verlet": "Verlet in NumPy",
    "python-verlet": "Verlet in plain Python",
}


def title(scene: str) -> str:
    return scene.replace("-", " ").capitalize()


def figure(value: float) -> str:
    """Three significant digits, without turning to an exponent at a thousand."""
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines) if len(lines) > 2 else ""


def lead_of(engines: Mapping[str, Any]) -> tuple[float, str] | None:
    """Over the faster peer. One that misses the quality counts, since it would only be slower."""
    peers = [peer for peer in PEERS if peer in engines]
    if not peers or "pliant" not in engines or not engines["pliant"]["passed"]:
        return None
    best = min(peers, key=lambda peer: engines[peer]["seconds"])
    return engines[best]["seconds"] / engines["pliant"]["seconds"], ENGINE_NAMES[best]


class Tables:
    """A table is empty if its parts were not run."""

    def __init__(self, records: Mapping[str, Record]) -> None:
        self._results = {part: record["results"] for part, record in records.items()}
        self.scenes = {name: self._results[name] for name in SCENES if name in self._results}

    def all(self) -> dict[str, str]:
        return {
            "leads": self._leads(),
            "settings": self._settings(),
            "liquid": self._costs("liquid"),
            "scaling": self._scaling(),
            "stages": self._stages(),
            "costs": self._costs("startup", "budgets"),
            "queries": self._costs("queries"),
            "edits": self._costs("edits"),
            "creatures": self._costs("creatures"),
            "drawing": self._drawing(),
            "snake_game": self._costs("snake_game"),
            "gallery": self._gallery(),
            "web": self._web(),
        }

    def _leads(self) -> str:
        rows = []
        for name, engines in self.scenes.items():
            times = [
                figure(1e3 * engines[engine]["seconds"]) if engine in engines else ""
                for engine in ("pliant", *PEERS)
            ]
            lead, usual = lead_of(engines), engines.get("pliant", {}).get("default_seconds")
            cells = f"{figure(lead[0])} x" if lead else "", figure(1e3 * usual) if usual else ""
            rows.append([title(name), *times, *cells])
        headings = "Scene", "pliant, ms", "pymunk, ms", "Box2D, ms", "Lead", "At 8 substeps, ms"
        return _table(headings, rows)

    def _settings(self) -> str:
        rows = []
        for name, engines in self.scenes.items():
            for engine, trial in engines.items():
                quality = trial["quality"] or "run too briefly to judge"
                if trial["quality"] and not trial["passed"]:
                    quality += ", which falls short"
                label = ENGINE_NAMES[engine]
                if engine not in ("pliant", *PEERS):
                    label += f" ({figure(1e3 * trial['seconds'])} ms)"
                rows.append([title(name), label, trial["setting"], quality])
        return _table(("Scene", "Engine", "Setting", "Quality reached"), rows)

    def _scaling(self) -> str:
        rows = []
        for name, sizes in self._results.get("scaling", {}).items():
            for smaller, size in zip([None, *sizes], sizes, strict=False):
                gain = size["seconds"] / size["two_threads"]
                growth = [size[k] / smaller[k] for k in ("seconds", "bytes")] if smaller else []
                ratios = [f"{figure(ratio)} x" for ratio in (*growth, gain)]
                longer, larger, faster = ratios if smaller else ("", "", *ratios)
                same = "same" if size["same_state"] else "differs"
                label, count = "" if smaller else title(name), f"{size['particles']:,}"
                time, memory = figure(1e3 * size["seconds"]), figure(size["bytes"] / 1e6)
                rows.append([label, count, time, longer, memory, larger, faster, same])
        headings = "Scene", "Particles", "ms", "Growth", "MB", "Growth", "Two threads", "State"
        return _table(headings, rows)

    def _stages(self) -> str:
        if not (results := self._results.get("stages")):
            return ""
        rows = [["A bare link sweep", "", "", f"{figure(1e9 * results['bare'])} a link"]]
        for name, stages in results["scenes"].items():
            for row in stages:
                label = title(name) if row is stages[0] else ""
                each = f"{figure(1e9 * row['each'])} a {row['element']}"
                rows.append([label, row["stage"], f"{row['share']:.0%}", each])
        return _table(("Scene", "Stage", "Share of the step", "ns in a substep"), rows)

    def _costs(self, *parts: str) -> str:
        rows = [
            [cost["what"], f"{figure(cost['value'])} {cost['unit']}".strip()]
            for part in parts
            for cost in self._results.get(part, ())
        ]
        return _table(("What", "Measured"), rows)

    def _drawing(self) -> str:
        if not (results := self._results.get("drawing")):
            return ""
        snakes, rows = results["snakes"], []
        for name, scene in {**results["scenes"], "50 snakes of unlike lengths": snakes}.items():
            times = [figure(1e3 * scene[part]) for part in ("step", "draw", "frame")]
            before = scene.get("release_draw")
            rows.append([name, *times, f"{figure(before / scene['draw'])} x" if before else ""])
        headings = "Scene", "Step, ms", "Draw, ms", "Frame, ms", f"Draw's lead over {COMMIT}"
        blits = figure(snakes["draw"] / snakes["ten_blits"])
        remark = f"Drawing the snakes takes {blits} times as long as ten full-screen blits."
        return f"{_table(headings, rows)}\n\n{remark}"

    def _web(self) -> str:
        rows = []
        for name, (size, native, step, draw) in self._results.get("web", {}).items():
            times = [figure(1e3 * native), figure(1e3 * step), f"{figure(step / native)} x"]
            rows.append([f"`{name}`", figure(size / 1e3), *times, figure(1e3 * draw)])
        headings = (
            "Scene",
            "Page, kB",
            "Python's step, ms",
            "Page's step, ms",
            "Ratio",
            "Draw, ms",
        )
        return _table(headings, rows)

    def _gallery(self) -> str:
        rows = [
            [f"`{name}`", figure(1e3 * step), figure(1e3 * frame)]
            for name, (step, frame) in self._results.get("gallery", {}).items()
        ]
        return _table(("Scene", "Step, ms", "Frame, ms"), rows)
