"""What can be done now: the hint for the tool in hand, and the scene's own keys."""

from functools import cache, partial

from pygame import Rect, Surface

from pliant._playground.editor import commands
from pliant._playground.editor.editor import Editor
from pliant._playground.window import theme
from pliant._playground.window.bar import MARGIN
from pliant._playground.window.layout import KEY_ROW
from pliant._playground.window.widgets import Button, Kit, Picture

MOST_KEY_ROWS = 2


def tool_hint(kit: Kit, editor: Editor, bar: Rect) -> None:
    art = kit.art

    @cache
    def hint(name: str) -> Surface:
        title = art.text(name.capitalize(), "small", theme.ACCENT)
        room = bar.width - title.get_width() - art.px(10)
        words = editor.pointer.tools[name].hint
        return art.row(title, art.text(words, "small", theme.MUTED, room), gap=10)

    Picture(kit, bar, lambda: hint(editor.pointer.acting.name))


def scene_keys(kit: Kit, editor: Editor, stage: Rect) -> Rect:
    """They take rows from the foot of the stage. Any that do not fit are still in the help."""
    art = kit.art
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
