"""The names of key presses, and the dialog that lists what the keys do."""

from itertools import groupby

import pygame
from pygame import Event, Rect, Surface

from pliant._playground.editor.commands import COMMANDS
from pliant._playground.editor.editor import Editor
from pliant._playground.window import theme
from pliant._playground.window.dialog import Dialog
from pliant._playground.window.widgets import Picture, WidgetManager

MOUSE = [("right drag", "Cut"), ("middle drag", "Pan"), ("ctrl+drag", "Pan"), ("wheel", "Zoom")]
COLUMN, ROW, HEADING = 230, 24, 38


def name_of(event: Event) -> str:
    """Of the key itself, whatever is held with it."""
    name = pygame.key.name(event.key)
    return "return" if name == "enter" else name


def key_of(event: Event) -> str:
    """The name of the key pressed, if any. A sign goes by what it types, on any keyboard."""
    if event.type != pygame.KEYDOWN or event.mod & pygame.KMOD_LALT:
        return ""
    shift = "shift+" * bool(event.mod & pygame.KMOD_SHIFT)
    name, typed = name_of(event), getattr(event, "unicode", "")
    # On Windows, AltGr comes with a Ctrl of its own.
    if event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI) and not event.mod & pygame.KMOD_RALT:
        return f"ctrl+{shift}{name}"
    if len(typed) == 1 and "!" <= typed <= "~" and not typed.isalpha():
        return str(typed)
    return shift + name


class HelpDialog(Dialog):
    def __init__(self, manager: WidgetManager, editor: Editor) -> None:
        super().__init__(manager, editor, "Keys", (980, 560))
        own = list(editor.session.keys.items())
        groups = {
            title: [(command.key_in(editor), command.label) for command in commands]
            for title, commands in groupby(COMMANDS.values(), lambda command: command.group)
        }
        groups |= {"Mouse": MOUSE} | ({"This scene": own[:60]} if own else {})
        across = max(self.room.width // manager.px(COLUMN), 1)
        page, width, tops = self.scrolling(), self.room.width // across, [0] * across
        for title, keys in groups.items():
            column, block = tops.index(min(tops)), self._block(title, keys, width - manager.px(28))
            rect = block.get_rect(topleft=(column * width, tops[column]))
            Picture(manager, rect, lambda block=block: block, within=page)  # type: ignore[misc]
            tops[column] = rect.bottom
        page.set_scrollable_area_dimensions((self.room.width, max(tops)))

    def _block(self, title: str, keys: list[tuple[str, str]], width: int) -> Surface:
        graphics = self.manager.graphics
        block = graphics.blank((width, graphics.px(HEADING) + len(keys) * graphics.px(ROW)))
        block.blit(graphics.text(title, "strong", theme.ACCENT), (0, 0))
        for number, (key, words) in enumerate(keys):
            row = Rect(0, graphics.px(ROW) * (number + 1), width, graphics.px(ROW))
            cap = graphics.cap(key)
            text = graphics.text(
                words, "body", theme.MUTED, width - cap.get_width() - graphics.px(6)
            )
            block.blit(text, text.get_rect(midleft=row.midleft))
            block.blit(cap, cap.get_rect(midright=row.midright))
        return block
