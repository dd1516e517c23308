"""The panel at the right: the tool and the selection, the world, overlays and the graph."""

from functools import partial
from typing import Any

from pygame import Rect

from pliant._playground.editor import fields, inspector
from pliant._playground.editor.editor import OVERLAYS, Editor
from pliant._playground.editor.fields import InspectorField, Section
from pliant._playground.editor.quantities import quantities_of
from pliant._playground.editor.things import kind_of
from pliant._playground.editor.world_fields import world_section
from pliant._playground.window.page import ROW, Page, safely
from pliant._playground.window.widgets import Button, WidgetManager

TABS = ("Edit", "World", "View", "Graph")


class Inspector:
    def __init__(self, manager: WidgetManager, editor: Editor, panel: Rect, tab: str) -> None:
        self._manager, self._editor = manager, editor
        self.tab = "Edit" if tab == "World" and editor.session.selection else tab
        self.page: Page | None = None
        self._subject, self._built_for = self._now(), None
        head = Rect(panel.left + manager.px(10), panel.top + manager.px(8), 0, manager.px(ROW))
        head.width = (panel.width - manager.px(20)) // len(TABS)
        self.tabs = {
            name: Button(
                manager,
                head.move(number * head.width, 0).inflate(-2, 0),
                partial(setattr, self, "tab", name),
                text=name,
                kind="tab",
                chosen=partial(self._is_on, name),
            )
            for number, name in enumerate(TABS)
        }
        top = head.bottom + manager.px(4)
        self._room = Rect(panel.left + 1, top, panel.width - 1, panel.bottom - top)

    def _is_on(self, tab: str) -> bool:
        return self.tab == tab

    def _now(self) -> tuple[Any, ...]:
        session = self._editor.session
        return self._editor.pointer.tool, session.selection, session.world

    def refresh(self) -> None:
        """It turns to whatever has just been picked, once the pointer has let go of that."""
        if self._editor.pointer.is_down or not self._editor.is_ready:
            return
        tool, selection, _ = subject = self._now()
        if subject[:2] != self._subject[:2] and (self.tab != "Graph" or tool != self._subject[0]):
            has_subject = bool(selection or tool.options())
            self.tab = "Edit" if has_subject else "World" if self.tab == "Edit" else self.tab
        self._subject = subject
        if self._built_for != (wanted := (self.tab, subject)):
            self._built_for = wanted  # type: ignore[assignment]
            self._build()

    def _build(self) -> None:
        editor, selected = self._editor, None
        if self.tab == "World":
            sections = [world_section(editor.session)]
        elif self.tab == "View":
            snap = fields.ToggleField("Snap to a grid", *fields.attribute(editor.pointer, "snaps"))
            sections = [Section("View", [snap, *map(self._overlay, OVERLAYS)], edits=False)]
        elif self.tab == "Graph":
            sections = safely([], self._graph_sections)
        else:
            tool = editor.pointer.tool
            selected = safely(None, partial(inspector.selection_section, editor.session))
            coming = Section(f"Next {tool.name}", tool.options(), edits=False)
            sections = [coming] * bool(coming.fields) + ([selected] if selected else [])
        if self.page is not None:
            self.page.kill()
        self.page = Page(self._manager, editor, self._room, sections, selected)

    def _graph_sections(self) -> list[Section]:
        session, instruments = self._editor.session, self._editor.instruments
        thing = next(iter(session.selection), None)
        found = quantities_of(thing or session.world, session.viewport.unit)
        known = {each.label: each for each in found}

        def plotted() -> str:
            return next((each.label for each in found if each == instruments.quantity), "nothing")

        choice = fields.ChoiceField(
            "Against time",
            plotted,
            lambda label: instruments.plot(known.get(label)),
            ("nothing", *known),
        )
        rows: list[InspectorField] = [choice]
        if thing is not None and "x" in known:
            is_on, switch = (
                lambda: thing in instruments.trails,
                partial(instruments.set_trail, thing),
            )
            rows.insert(0, fields.ToggleField("Trail", is_on, switch))
        return [Section(kind_of(thing).capitalize() if thing else "World", rows, edits=False)]

    def _overlay(self, name: str) -> InspectorField:
        editor = self._editor
        return fields.ToggleField(
            name.capitalize(),
            lambda: name in editor.overlays,
            lambda _: editor.toggle_overlay(name),
        )
