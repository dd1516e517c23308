"""The bar under the stage: pause, steps, speed, the timeline and zoom."""

from functools import partial

from pygame import Rect, Surface

from pliant._playground.editor.editor import Editor
from pliant._playground.window import theme
from pliant._playground.window.bar import Bar, Strip
from pliant._playground.window.widgets import Button, Slider, WidgetManager, label


class Transport(Bar):
    def __init__(self, manager: WidgetManager, editor: Editor, bar: Rect) -> None:
        super().__init__(manager, editor)
        strip, graphics = Strip(manager, bar), manager.graphics
        session, is_wide = editor.session, strip.rest.width > manager.px(700)
        for name in ("restart", "start", "step back"):
            self.command(name, strip.take())
        pause = self.command("pause", strip.take(44), kind="primary")
        self.changing(
            pause, lambda: graphics.icon("play" if session.paused else "pause", theme.GROUND)
        )
        self.command("step", strip.take())
        faster = partial(editor.change_speed, -1, wrap=True)
        speed = Button(manager, strip.take(50), faster, kind="plain", tip="Slow motion")
        self.buttons["speed"] = speed

        def pace() -> Surface:
            color = theme.TEXT if editor.speed == 1 else theme.ACCENT
            return graphics.text(f"{editor.speed:g}\N{MULTIPLICATION SIGN}", "strong", color)

        self.changing(speed, pace)
        for name in ("fit", "zoom in", "zoom out") if is_wide else ("fit",):
            self.command(name, strip.take(right=True))
        self.divide(strip, right=True)
        clock = strip.take(58, right=True).move(-manager.px(4), 0)
        label(manager, clock, lambda: self._clock, color=theme.MUTED, align="midright")

        def share() -> float:
            first, last = session.span
            return (session.world.time - first) / (last - first) if last > first else 1.0

        def scrub(share: float, gesture: object) -> None:
            first, last = session.span
            editor.scrub(first + share * (last - first))

        self.timeline = Slider(manager, strip.rest.inflate(-manager.px(20), 0), share, scrub)

    @property
    def _clock(self) -> str:
        session = self.editor.session
        return f"{session.world.time:.{2 if session.paused else 1}f} s"
