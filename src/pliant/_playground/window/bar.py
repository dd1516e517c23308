"""What the bars round the stage share."""

from collections.abc import Callable
from functools import partial
from html import escape
from typing import Any

from pygame import Rect, Surface

from pliant._playground.editor import commands
from pliant._playground.editor.commands import COMMANDS
from pliant._playground.editor.editor import Editor
from pliant._playground.window import theme
from pliant._playground.window.art import key_name
from pliant._playground.window.widgets import Button, Kit, icon_look

BUTTON, GAP, MARGIN = 32, 2, 8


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


class Bar:
    def __init__(self, kit: Kit, editor: Editor) -> None:
        self.kit, self.editor = kit, editor
        self.rules: list[Rect] = []
        self.buttons: dict[str, Button] = {}
        self._swaps: list[Callable[[], None]] = []

    def refresh(self) -> None:
        for swap in self._swaps:
            swap()

    def command(self, name: str, rect: Rect, **more: Any) -> Button:
        command = COMMANDS[name]
        key = escape(key_name(command.key_in(self.editor)))
        tip = f'{command.label}  <font color="{theme.hex_of(theme.ACCENT)}">{key}</font>'
        more.setdefault("look", icon_look(self.kit, name))
        act = partial(commands.run, self.editor, name)
        self.buttons[name] = button = Button(self.kit, rect, act, tip=tip, **more)
        return button

    def changing(self, button: Button, picture: Callable[[], Surface]) -> None:
        """Keep a button's picture as `picture` gives it, which should cache it."""
        shown: list[Surface] = []

        def swap() -> None:
            if [now := picture()] != shown:
                shown[:] = [now]
                button.restyle(lambda state: now)

        self._swaps.append(swap)

    def divide(self, strip: Strip, *, right: bool = False) -> None:
        gap = strip.take(9, right=right)
        self.rules.append(Rect(gap.centerx, gap.top + gap.height // 5, 1, gap.height * 3 // 5))
