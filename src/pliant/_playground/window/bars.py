"""The bars round the stage: files above, tools at the left, and time and hints below."""

from collections.abc import Callable
from functools import cache, partial
from html import escape
from typing import Any

from pygame import Rect, Surface

from pliant._playground.editor import commands
from pliant._playground.editor.commands import COMMANDS
from pliant._playground.editor.editor import Editor
from pliant._playground.editor.tools import TOOLBAR
from pliant._playground.window import theme
from pliant._playground.window.art import key_name
from pliant._playground.window.layout import KEY_ROW, Layout
from pliant._playground.window.widgets import Button, Kit, Picture, Slider, icon_look, label

BUTTON, GAP, MARGIN = 32, 2, 8
MOST_KEY_ROWS = 2


class Strip:
    """Hands out places along a bar, from either end."""

    def __init__(self, kit: Kit, bar: Rect) -> None:
        self._kit, self.rest = kit, bar.inflate(-2 * kit.px(MARGIN), kit.px(BUTTON) - bar.height)

    def take(self, width: float = BUTTON, *, right: bool = False) -> Rect:
        taken, step = self.rest.copy(), self._kit.px(width + GAP)
        taken.width = self._kit.px(width)
        if right:
            taken.right = self.rest.right
        else:
            self.rest.left += step
        self.rest.width -= step
        return taken


class Bars:
    def __init__(self, kit: Kit, editor: Editor, layout: Layout) -> None:
        self._kit, self._editor = kit, editor
        self.rules: list[Rect] = []
        self.buttons: dict[str, Button] = {}
        self._swaps: list[Callable[[], None]] = []
        self._top(Strip(kit, layout.top))
        self._tools(layout.tools)
        self._transport(Strip(kit, layout.transport))
        self._status(layout.status.inflate(-2 * kit.px(12), -2))
        self.keys = self._scene_keys(layout.stage)

    def refresh(self) -> None:
        for swap in self._swaps:
            swap()

    def _command(self, name: str, rect: Rect, **more: Any) -> Button:
        command = COMMANDS[name]
        key = escape(key_name(command.key_in(self._editor)))
        tip = f'{command.label}  <font color="{theme.hex_of(theme.ACCENT)}">{key}</font>'
        more.setdefault("look", icon_look(self._kit, name))
        act = partial(commands.run, self._editor, name)
        self.buttons[name] = button = Button(self._kit, rect, act, tip=tip, **more)
        return button

    def _changing(self, button: Button, picture: Callable[[], Surface]) -> None:
        """Keep a button's picture as `picture` gives it, which should cache it."""
        shown: list[Surface] = []

        def swap() -> None:
            if [now := picture()] != shown:
                shown[:] = [now]
                button.restyle(lambda state: now)

        self._swaps.append(swap)

    def _divide(self, strip: Strip, *, right: bool = False) -> None:
        gap = strip.take(9, right=right)
        self.rules.append(Rect(gap.centerx, gap.top + gap.height // 5, 1, gap.height * 3 // 5))

    def _top(self, strip: Strip) -> None:
        kit, editor, art = self._kit, self._editor, self._kit.art
        session, is_wide = editor.session, strip.rest.width > kit.px(760)
        gallery = art.row(art.icon("gallery", theme.ACCENT), art.text("Gallery", "strong"))
        self._command("gallery", strip.take(96), look=lambda state: gallery)
        for name in ("new", "open", "save", "save as"):
            self._command(name, strip.take())
        self._divide(strip)
        self._command("undo", strip.take(), usable=lambda: bool(session.history.undoable))
        self._command("redo", strip.take(), usable=lambda: bool(session.history.redoable))
        self._divide(strip)
        self._command("inspector", strip.take(right=True), chosen=lambda: editor.shows_inspector)
        self._command("help", strip.take(right=True))
        self._divide(strip, right=True)

        @cache
        def recorder(icon: str, words: str) -> Surface:
            sign = art.icon(icon, theme.HARM)
            return art.row(sign, art.text(words)) if is_wide else sign

        record = self._command("record", strip.take(92 if is_wide else BUTTON, right=True))
        self._changing(record, lambda: recorder(*self._recording_state()))
        self._title(strip.rest.inflate(-kit.px(12), 0))

    def _recording_state(self) -> tuple[str, str]:
        if (recording := self._editor.recording) is None:
            return "record", "Record"
        if recording.is_writing:
            return "save", f"{recording.progress:.0%}"
        return ("stop", "Stop") if recording.is_rolling else ("save", "Save it")

    def _title(self, room: Rect) -> None:
        art, document = self._kit.art, self._editor.session.document

        @cache
        def heading(title: str, is_unsaved: bool, detail: str) -> Surface:
            parts = [art.text(title, "strong", theme.TEXT, room.width - art.px(20))]
            parts += [art.plate((art.px(8), art.px(8)), theme.ACCENT, 4)] * is_unsaved
            left = room.width - sum(part.get_width() + art.px(10) for part in parts)
            parts += [art.text(detail, "body", theme.MUTED, left)] * (left > art.px(90))
            return art.row(*parts, gap=10)

        def source() -> Surface:
            scene, file = document.scene, document.file
            return heading(
                scene.title, document.is_unsaved, file.name if file else scene.description
            )

        Picture(self._kit, room, source)

    def _tools(self, bar: Rect) -> None:
        kit, pointer = self._kit, self._editor.pointer
        rows = sum(len(group) // 2 for group in TOOLBAR)
        side, space = kit.px(36), kit.px(11)
        pitch = min(side + kit.px(2), (bar.height - space * len(TOOLBAR)) // rows)
        top, left = bar.top + space // 2 + 1, bar.centerx - side - 1
        for group in TOOLBAR:
            for number, tool in enumerate(group):
                rect = Rect(
                    left + number % 2 * (side + 2), top + number // 2 * pitch, side, pitch - 2
                )
                look, chosen = icon_look(kit, tool.name, 24), partial(_is_in_hand, pointer, tool)
                self._command(tool.name, rect, look=look, chosen=chosen)
            top += len(group) // 2 * pitch + space
            if group is not TOOLBAR[-1]:
                self.rules.append(
                    Rect(left + space // 2, top - space // 2 - 2, 2 * side - space, 1)
                )

    def _transport(self, strip: Strip) -> None:
        kit, editor, art = self._kit, self._editor, self._kit.art
        session, is_wide = editor.session, strip.rest.width > kit.px(700)
        for name in ("restart", "last edit", "step back"):
            self._command(name, strip.take())
        pause = self._command("pause", strip.take(44), kind="primary")
        self._changing(pause, lambda: art.icon("play" if session.paused else "pause", theme.GROUND))
        self._command("step", strip.take())
        faster = partial(editor.change_speed, -1, wrap=True)
        speed = Button(kit, strip.take(50), faster, kind="plain", tip="Slow motion")
        self.buttons["speed"] = speed

        def pace() -> Surface:
            color = theme.TEXT if editor.speed == 1 else theme.ACCENT
            return art.text(f"{editor.speed:g}\N{MULTIPLICATION SIGN}", "strong", color)

        self._changing(speed, pace)
        for name in ("fit", "zoom in", "zoom out") if is_wide else ("fit",):
            self._command(name, strip.take(right=True))
        self._divide(strip, right=True)
        clock = strip.take(58, right=True).move(-kit.px(4), 0)
        label(kit, clock, lambda: self._clock, color=theme.MUTED, align="midright")

        def share() -> float:
            first, last = session.span
            return (session.world.time - first) / (last - first) if last > first else 1.0

        def scrub(share: float, gesture: object) -> None:
            first, last = session.span
            editor.scrub(first + share * (last - first))

        self.timeline = Slider(kit, strip.rest.inflate(-kit.px(20), 0), share, scrub)

    @property
    def _clock(self) -> str:
        session = self._editor.session
        return f"{session.world.time:.{2 if session.paused else 1}f} s"

    def _status(self, bar: Rect) -> None:
        art, editor = self._kit.art, self._editor

        @cache
        def hint(name: str) -> Surface:
            title = art.text(name.capitalize(), "small", theme.ACCENT)
            room = bar.width - title.get_width() - art.px(10)
            words = editor.pointer.tools[name].hint
            return art.row(title, art.text(words, "small", theme.MUTED, room), gap=10)

        Picture(self._kit, bar, lambda: hint(editor.pointer.acting.name))

    def _scene_keys(self, stage: Rect) -> Rect:
        """They take rows from the foot of the stage. Any that do not fit are still in the help."""
        kit, art, editor = self._kit, self._kit.art, self._editor
        chips: list[tuple[str, Surface, Rect]] = []
        left, row = stage.left + kit.px(MARGIN), 0
        for key, purpose in editor.session.document.scene.keys.items():
            words = art.text(purpose, "small", theme.TEXT, kit.px(200))
            chip = art.row(art.cap(key, theme.ACCENT), words, gap=6)
            width = chip.get_width() + kit.px(12)
            if chips and left + width > stage.right:
                left, row = stage.left + kit.px(MARGIN), row + 1
            if row < MOST_KEY_ROWS:
                chips.append((key, chip, Rect(left, row * kit.px(KEY_ROW), width, kit.px(26))))
            left += width + kit.px(4)
        height = chips[-1][2].bottom + kit.px(8) if chips else 0
        for key, chip, rect in chips:
            place = rect.move(0, stage.bottom - height + kit.px(4))
            Button(kit, place, partial(commands.press, editor, key), look=partial(_same, chip))
        return Rect(stage.left, stage.bottom - height, stage.width, height)


def _same(picture: Surface, state: str) -> Surface:
    return picture


def _is_in_hand(pointer: Any, tool: type) -> bool:
    return type(pointer.tool) is tool
