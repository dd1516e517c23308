"""The results as Markdown tables, which the terminal and the page both show."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from benchmarks.adapters import PEERS
from benchmarks.model import FRAME
from benchmarks.records import Record
from benchmarks.scenes import SCENES
from benchmarks.targets import LEAST_SPEED_UP, MOST_MEMORY, MOST_TIME, TARGETS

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
    """A table is empty if its parts were not run. `misses` counts the figures marked in bold."""

    def __init__(self, records: Mapping[str, Record]) -> None:
        self._results = {part: record["results"] for part, record in records.items()}
        self.scenes = {name: self._results[name] for name in SCENES if name in self._results}
        self.misses = 0

    def all(self) -> dict[str, str]:
        return {
            "leads": self._leads(),
            "settings": self._settings(),
            "scaling": self._scaling(),
            "stages": self._stages(),
            "costs": self._costs("startup", "budgets"),
            "creatures": self._costs("creatures"),
            "drawing": self._drawing(),
            "gallery": self._gallery(),
        }

    def _judged(self, text: str, met: bool) -> str:
        self.misses += not met
        return text if met else f"**{text}, missed**"

    def _leads(self) -> str:
        rows = []
        for name, engines in self.scenes.items():
            times = [
                figure(1e3 * engines[engine]["seconds"]) if engine in engines else ""
                for engine in ("pliant", *PEERS)
            ]
            lead, target = lead_of(engines), TARGETS.get(name)
            cells = ["" if lead is None else f"{figure(lead[0])} x", "", ""]
            if target and lead:
                cells[0] = self._judged(cells[0], lead[0] >= target.least)
            if target:
                cells[1:] = f"{target.least} x", f"{target.aim} x"
            rows.append([title(name), *times, *cells])
        headings = "Scene", "pliant, ms", "pymunk, ms", "Box2D, ms", "Lead", "Must beat", "Aim"
        return _table(headings, rows)

    def _settings(self) -> str:
        rows = []
        for name, engines in self.scenes.items():
            for engine, trial in engines.items():
                quality = trial["quality"] or "run too briefly to judge"
                if trial["quality"] and engine == "pliant":
                    quality = self._judged(quality, trial["passed"])
                elif trial["quality"] and not trial["passed"]:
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
                if size is sizes[-1]:
                    met = growth[0] <= MOST_TIME, growth[1] <= MOST_MEMORY, gain >= LEAST_SPEED_UP
                    ratios = list(map(self._judged, ratios, met))
                longer, larger, faster = ratios if smaller else ("", "", *ratios)
                same = self._judged("same" if size["same_state"] else "differs", size["same_state"])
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
        rows = []
        for cost in (cost for part in parts for cost in self._results.get(part, ())):
            value, limit = f"{figure(cost['value'])} {cost['unit']}".strip(), ""
            if cost["limit"] is not None:
                value = self._judged(value, cost["value"] <= cost["limit"])
                limit = f"{figure(cost['limit'])} {cost['unit']}".strip()
            rows.append([cost["what"], value, limit])
        return _table(("What", "Measured", "Budget"), rows)

    def _frame(self, seconds: float) -> str:
        return self._judged(figure(1e3 * seconds), seconds <= FRAME)

    def _drawing(self) -> str:
        rows = [
            [name, figure(1e3 * step), figure(1e3 * draw), self._frame(frame)]
            for name, (step, draw, frame) in self._results.get("drawing", {}).items()
        ]
        return _table(("Scene", "Step, ms", "Draw, ms", "Frame, ms"), rows)

    def _gallery(self) -> str:
        rows = [
            [f"`{name}`", figure(1e3 * step), self._frame(frame)]
            for name, (step, frame) in self._results.get("gallery", {}).items()
        ]
        return _table(("Scene", "Step, ms", "Frame, ms"), rows)
