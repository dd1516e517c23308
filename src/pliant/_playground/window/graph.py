"""The graph of one quantity against time, with the run before it for comparison."""

import numpy as np
import pygame
from pygame import Rect, Surface

from pliant._playground.editor.instruments import Instruments
from pliant._playground.editor.quantities import SPAN, figure, ticks
from pliant._playground.window import theme
from pliant._playground.window.graphics import Graphics
from pliant._playground.window.panels import gauge

WIDTH, HEIGHT = 340, 170
SHORTEST = 2.0
"""Seconds that the axis shows at the start of a run."""


def graph_card(graphics: Graphics, instruments: Instruments) -> Surface:
    quantity, record = instruments.quantity, instruments.graph
    assert quantity is not None
    assert record is not None
    now = np.array(record.rows or [(0.0, 0.0)])
    earlier = np.array(record.earlier).reshape(-1, 2)
    end = max(now[-1, 0], now[0, 0] + SHORTEST, min(earlier[:, 0].max(initial=0), now[0, 0] + SPAN))
    earlier = earlier[(now[0, 0] <= earlier[:, 0]) & (earlier[:, 0] <= end)]
    values = np.append(now[:, 1], earlier[:, 1])
    margin = max(0.06 * np.ptp(values), 2e-3 * abs(values).max()) or 1.0
    low, high = np.array([now[0, 0], values.min() - margin]), np.array([end, values.max() + margin])
    title = quantity.label.capitalize() + f" ({quantity.unit})" * bool(quantity.unit)
    card, room = gauge(graphics, title, figure(now[-1, 1]), graphics.px(HEIGHT), WIDTH)
    left, foot = graphics.px(52), graphics.px(30)
    plot = Rect(room.left + left, room.top, room.width - left, room.height - foot)
    card.fill(theme.GROUND, plot)
    points_down = quantity.label == "y" and not quantity.owner.world.y_up  # as on the stage

    def pixels(points: object) -> list[list[float]]:
        shares = (np.reshape(points, (-1, 2)) - low) / (high - low)  # type: ignore[call-overload]
        shares[:, 1] = 1 - shares[:, 1] if points_down else shares[:, 1]
        return (plot.bottomleft + shares * (plot.width - 1, 1 - plot.height)).tolist()  # type: ignore[no-any-return]

    def write(words: str, **place: object) -> None:
        text = graphics.text(words, "small", theme.MUTED)
        card.blit(text, text.get_rect(**place))

    for time in ticks(low[0], high[0], 6):
        ((x, _),) = pixels((time, 0))
        card.fill(theme.RULE, (x, plot.top, 1, plot.height))
        write(f"{time:g}", midtop=(x, plot.bottom + 1))
    for value in ticks(low[1], high[1], 5):
        ((_, y),) = pixels((0, value))
        card.fill(theme.RULE if value else theme.FAINT, (plot.left, y, plot.width, 1))
        write(figure(value), midright=(plot.left - graphics.px(5), y))
    write("Time (s)", midbottom=(plot.centerx, room.bottom + graphics.px(3)))
    for rows, color in ((earlier, theme.FAINT), (now, theme.ACCENT)):
        if len(rows) > 1:
            pygame.draw.aalines(card, color, False, pixels(rows))
    return card
