"""What can be done now: the hint for the tool in hand, and the scene's own keys."""

from functools import cache, partial

from pygame import Rect, Surface

from pliant._playground.editor import commands
from pliant._playground.editor.editor import Editor
from pliant._playground.window import theme
from pliant._playground.window.bar import MARGIN
from pliant._playground.window.layout import KEY_ROW
from pliant._playground.window.widgets import Button, Picture, WidgetManager

MOST_KEY_ROWS = 2


def tool_hint(manager: WidgetManager, editor: Editor, bar: Rect) -> None:
    graphics = manager.graphics

    @cache
    def hint(name: str) -> Surface:
        title = graphics.text(name.capitalize(), "small", theme.ACCENT)
        room = bar.width - title.get_width() - graphics.px(10)
        words = editor.pointer.tools[name].hint
        return graphics.row(title, graphics.text(words, "small", theme.MUTED, room), gap=10)

    Picture(manager, bar, lambda: hint(editor.pointer.acting.name))


def scene_keys(
    manager: WidgetManager, editor: Editor, stage: Rect
) -> tuple[Rect, dict[str, Button]]:
    """They take rows from the foot of the stage. Any that do not fit are still in the help."""
    graphics = manager.graphics
    chips: list[tuple[str, Surface, Rect]] = []
    left, row = stage.left + manager.px(MARGIN), 0
    for key, purpose in editor.session.keys.items():
        words = graphics.text(purpose, "small", theme.TEXT, manager.px(200))
        chip = graphics.row(graphics.cap(key, theme.ACCENT), words, gap=6)
        width = chip.get_width() + manager.px(12)
        if chips and left + width > stage.right:
            left, row = stage.left + manager.px(MARGIN), row + 1
        if row < MOST_KEY_ROWS:
            chips.append((key, chip, Rect(left, row * manager.px(KEY_ROW), width, manager.px(26))))
        left += width + manager.px(4)
    height = chips[-1][2].bottom + manager.px(8) if chips else 0
    buttons = {}
    for key, chip, rect in chips:
        place = rect.move(0, stage.bottom - height + manager.px(4))
        is_held = key in editor.session.motor_keys  # which `Bars` watches
        act = int if is_held else partial(commands.press, editor, key)
        buttons[key] = Button(manager, place, act, look=partial(_same, chip))
    return Rect(stage.left, stage.bottom - height, stage.width, height), buttons


def _same(picture: Surface, state: str) -> Surface:
    return picture
