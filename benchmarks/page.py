"""Writes the performance page, from the words in `page.md` and every part's results."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from string import Template
from typing import Any

from benchmarks.chart import draw_chart
from benchmarks.records import Record
from benchmarks.tables import Tables, figure, lead_of, title
from benchmarks.targets import LEAST_SPEED_UP, MOST_MEMORY, MOST_TIME, TARGETS

CHART = "performance.svg"


def _machines(records: Mapping[str, Record]) -> str:
    parts = defaultdict(list)
    for part, record in records.items():
        parts[record["machine"]].append(part)
    if len(parts) == 1:
        return f"{next(iter(parts))}."
    return " ".join(f"{machine} ({', '.join(names)})." for machine, names in parts.items())


def _verdicts(scenes: Mapping[str, Any]) -> str:
    leads = {name: lead for name, engines in scenes.items() if (lead := lead_of(engines))}
    lines = [
        f"- **{peer} wins** on {title(name).lower()}: it is {figure(1 / lead)} times as fast."
        for name, (lead, peer) in leads.items()
        if lead < 1
    ] or ["- No peer wins a scene."]
    reached = [name for name in TARGETS if name in leads and leads[name][0] >= TARGETS[name].aim]
    names = ", ".join(title(name).lower() for name in reached)
    lines.append(f"- pliant reaches its aim on: {names}." if names else "- No aim is reached.")
    return "\n".join(lines)


def write(records: Mapping[str, Record], folder: Path) -> Path:
    tables = Tables(records)
    words = Template(Path(__file__).with_name("page.md").read_text("utf-8"))
    text = words.substitute(
        tables.all(),
        machine=_machines(records),
        misses=f"The figures that miss a target, {tables.misses} in all, are in bold."
        if tables.misses
        else "Every budget is met, and every lead that must be.",
        verdicts=_verdicts(tables.scenes),
        chart=CHART,
        most_time=MOST_TIME,
        most_memory=MOST_MEMORY,
        least_speed_up=LEAST_SPEED_UP,
    )
    draw_chart(tables.scenes, folder / CHART)
    page = folder / "performance.md"
    page.write_text(text, "utf-8")
    return page
