"""A scrolling column of controls for the inspector's fields."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from pygame import Rect, Surface

from pliant import PliantError
from pliant._playground.editor import arranging, commands, fields, inspector
from pliant._playground.editor.editor import Editor
from pliant._playground.editor.fields import InspectorField, Section
from pliant._playground.window import theme
from pliant._playground.window.widgets import (
    SCROLL_BAR,
    Button,
    Entry,
    Picture,
    Slider,
    WidgetManager,
    icon_look,
    label,
    scrolling,
)

T = TypeVar("T")
ROW, MARGIN, NAME, VALUE = 28, 14, 80, 56
ARRANGING = ("duplicate", "mirror", "turn left", "turn right", "smaller", "larger", "follow")
NOTHING = "Click a thing to tune it here, or pick a tool at the left to make one."


def safely(fallback: T, read: Callable[[], T]) -> T:
    """A thing can go in the very frame in which its widgets are read."""
    with suppress(PliantError):
        return read()
    return fallback


def _is_following(editor: Editor, name: str) -> bool:
    return name == "follow" and any(thing in editor.followed for thing in editor.session.selection)


class Page:
    """The section that is the `selection` has a button to remove that."""

    def __init__(
        self,
        manager: WidgetManager,
        editor: Editor,
        room: Rect,
        sections: list[Section],
        selection: Section | None,
    ) -> None:
        self._manager, self._editor, self._top = manager, editor, 0
        self.controls: dict[str, Any] = {}  # by their fields' labels
        self._page = scrolling(manager, room)
        self._width = room.width - manager.px(MARGIN) - max(manager.px(MARGIN), SCROLL_BAR)
        for section in sections:
            self._heading(section, section is selection)
            if section is selection and arranging.wholes(list(section.things)):
                self._commands()
            for field in section.fields:
                self._control(section, field)
            self._top += manager.px(8)
        if not sections:
            words = manager.graphics.wrapped(NOTHING, "body", theme.MUTED, self._width)
            Picture(manager, self._row(70), lambda: words, within=self._page)
        self._page.set_scrollable_area_dimensions((room.width - SCROLL_BAR, self._top))

    def kill(self) -> None:
        self._page.kill()  # type: ignore[no-untyped-call]

    def _row(self, height: float = ROW) -> Rect:
        row = Rect(self._manager.px(MARGIN), self._top, self._width, self._manager.px(height))
        self._top = row.bottom
        return row

    def _heading(self, section: Section, is_selection: bool) -> None:
        manager, graphics, row = self._manager, self._manager.graphics, self._row(36)
        title = graphics.text(section.title, "title")
        room = row.width - title.get_width() - manager.px(44)
        heading = graphics.row(title, graphics.text(section.note, "body", theme.MUTED, room))
        Picture(manager, row, lambda: heading, within=self._page)
        if is_selection:
            place = Rect(0, 0, manager.px(ROW), manager.px(ROW)).move_to(midright=row.midright)
            act = partial(commands.run, self._editor, "remove")
            look = icon_look(manager, "remove", 18)
            self.controls["Remove"] = Button(
                manager, place, act, look=look, tip="Remove", within=self._page
            )

    def _commands(self) -> None:
        manager, editor, row = self._manager, self._editor, self._row(34)
        pitch = row.width // len(ARRANGING)
        for number, name in enumerate(ARRANGING):
            self.controls[name] = Button(
                manager,
                Rect(row.left + number * pitch, row.top, pitch - 2, manager.px(ROW + 2)),
                partial(commands.run, editor, name),
                look=icon_look(manager, name),
                tip=commands.COMMANDS[name].label,
                chosen=partial(_is_following, editor, name),
                within=self._page,
            )

    def _control(self, section: Section, field: InspectorField) -> None:
        change = partial(inspector.change, self._editor.session, section, field)
        match field:
            case fields.SliderField():
                self._slider(field, change)
            case fields.ColorField():
                self._swatches(field, change)
            case fields.ChoiceField():
                self._chips(field, change)
            case fields.TextField():
                self._words(field, change)
            case _:
                self._switch(field, change)

    def _name(self, field: InspectorField, row: Rect) -> None:
        label(self._manager, row, field.label, color=theme.MUTED, within=self._page)

    def _slider(self, field: fields.SliderField, change: Callable[..., None]) -> None:
        manager, row, page = self._manager, self._row(), self._page
        name = row.move_to(width=manager.px(NAME))
        value = row.move_to(width=manager.px(VALUE), right=row.right).inflate(0, -manager.px(2))
        track = Rect(name.right, row.top, value.left - name.right - manager.px(2), row.height)
        self._name(field, name)

        def move(share: float, gesture: object) -> None:
            if (wanted := field.value_at(share)) != safely(wanted, field.get):
                change(wanted, gesture)

        def enter(text: str) -> None:
            if text != safely(text, field.text):
                change(text)

        share, origin = partial(safely, 0.0, field.share), 0.5 * (field.low < 0)
        self.controls[field.label] = Slider(manager, track, share, move, origin=origin, within=page)
        text = partial(safely, "", field.text)
        box = value.union(value.move(-manager.px(24), 0))
        self.controls[f"{field.label} value"] = Button(
            manager,
            value,
            partial(self._offer_entry, box, text, enter),
            within=page,
        )
        label(manager, value.inflate(-manager.px(6), 0), text, align="midright", within=page)

    def _offer_entry(self, box: Rect, text: Callable[[], str], take: Callable[[str], None]) -> None:
        manager = self._manager

        def enter(typed: str) -> None:
            if manager.typing is not None:
                manager.typing.kill()
            take(typed)

        Entry(manager, box, text(), enter, self._page).change_layer(99)

    def _words(self, field: fields.TextField, change: Callable[..., None]) -> None:
        manager, row, page = self._manager, self._row(), self._page
        box = row.move_to(width=row.width - manager.px(NAME), right=row.right).inflate(0, -2)
        self._name(field, row.move_to(width=manager.px(NAME)))
        offer = partial(self._offer_entry, box, field.get, change)
        self.controls[field.label] = Button(manager, box, offer, kind="plain", within=page)
        label(manager, box.inflate(-manager.px(12), 0), field.get, within=page)

    def _switch(self, field: InspectorField, change: Callable[..., None]) -> None:
        graphics, row = self._manager.graphics, self._row().inflate(self._manager.px(10), 0)

        def look(state: str) -> Surface:
            picture = graphics.blank((self._width, row.height - 4))
            box, words = picture.get_rect(), graphics.text(field.label, "body", theme.MUTED)
            switch = graphics.switch(state == "selected")
            picture.blit(words, words.get_rect(midleft=box.midleft))
            picture.blit(switch, switch.get_rect(midright=box.midright))
            return picture

        is_on = partial(safely, False, field.get)
        self.controls[field.label] = Button(
            self._manager, row, lambda: change(not is_on()), look=look, kind="quiet", chosen=is_on,
            within=self._page,
        )  # fmt: skip

    def _option(
        self,
        field: InspectorField,
        option: str,
        rect: Rect,
        change: Callable[..., None],
        **more: Any,
    ) -> None:
        self.controls[option] = Button(
            self._manager,
            rect,
            partial(change, option),
            chosen=lambda: safely(None, field.get) == option,
            within=self._page,
            **more,
        )

    def _chips(self, field: fields.ChoiceField, change: Callable[..., None]) -> None:
        self._name(field, self._row(24))
        longest = max(map(len, field.options), default=0)
        across = 2 if longest > 9 else 3 if len(field.options) % 3 == 0 or longest > 7 else 4
        for number, option in enumerate(field.options):
            if number % across == 0:
                row = self._row()
            pitch = (row.width + self._manager.px(4)) // across
            rect = Rect(row.left + number % across * pitch, row.top, pitch, row.height)
            rect.size = rect.width - self._manager.px(4), rect.height - self._manager.px(4)
            self._option(field, option, rect, change, text=option.capitalize(), kind="chip")
        self._top += self._manager.px(4)

    def _swatches(self, field: fields.ColorField, change: Callable[..., None]) -> None:
        row, graphics = self._row(34), self._manager.graphics
        pitch = row.width // len(field.options)
        for number, color in enumerate(field.options):
            rect = Rect(
                row.left + number * pitch, row.top + graphics.px(4), pitch, graphics.px(ROW)
            )

            def look(state: str, color: str = color) -> Surface:
                return graphics.swatch(color, ringed=state == "selected")

            self._option(field, color, rect, change, look=look, kind="quiet")
