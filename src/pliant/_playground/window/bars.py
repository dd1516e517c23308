"""All that lies round the stage."""

from pygame import Rect, Surface

from pliant._playground.editor.editor import Editor
from pliant._playground.window import hints, theme
from pliant._playground.window.layout import Layout
from pliant._playground.window.tool_bar import ToolBar
from pliant._playground.window.top_bar import TopBar
from pliant._playground.window.transport import Transport
from pliant._playground.window.widgets import WidgetManager


class Bars:
    """`stage` is the room that they leave."""

    def __init__(self, manager: WidgetManager, editor: Editor, layout: Layout) -> None:
        transport = Transport(manager, editor, layout.transport)
        self._bars = (
            TopBar(manager, editor, layout.top),
            ToolBar(manager, editor, layout.tools),
            transport,
        )
        self.buttons = {name: button for bar in self._bars for name, button in bar.buttons.items()}
        self.timeline = transport.timeline
        hints.tool_hint(manager, editor, layout.status.inflate(-2 * manager.px(12), -2))
        keys, self.keys = hints.scene_keys(manager, editor, layout.stage)
        self._editor, self._held = editor, set[str]()
        # Keys that a new joint has brought lie over the stage, which would otherwise jump.
        taken = keys.height if editor.session.document.scene.keys else 0
        self.stage = layout.stage.move_to(height=layout.stage.height - taken)
        rules = [*layout.rules(keys), *(rule for bar in self._bars for rule in bar.rules)]
        self._fills: list[tuple[theme.RGB, Rect]] = [(theme.PANEL, b) for b in (*layout.bars, keys)]
        self._fills += [(theme.RULE, rule) for rule in rules]

    def paint(self, screen: Surface) -> None:
        """Their ground, on which the widgets are then drawn."""
        for color, rect in self._fills:
            screen.fill(color, rect)
        for bar in self._bars:
            bar.refresh()
        self._drive()

    def _drive(self) -> None:
        """A motor runs for as long as the mouse holds its key's button."""
        session = self._editor.session
        held = {
            key for key, button in self.keys.items() if button.held and key in session.motor_keys
        }
        for key in self._held - held:
            session.release_scene_key(key)
        for key in held - self._held:
            session.press_scene_key(key)
        self._held = held
