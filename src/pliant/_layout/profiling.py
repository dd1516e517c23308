"""Where a step's time goes, in ticks of the processor's counter."""

from pliant._layout.rows import Long, Row


class Ticks(Row):
    """One total for each stage."""

    planning: Long  # with breaking
    creatures: Long
    transfer: Long  # between the tables and the working memory
    integration: Long
    links: Long
    shapes: Long  # with areas, bends and triangles
    strands: Long  # direct systems
    neighbours: Long
    contacts: Long
    liquids: Long
    events: Long  # with sleep


class Clock(Row):
    mark: Long  # when the last stage ended
    ticks: Ticks
