"""A blob for engines that have only rigid bodies: a ring of linked discs, sprung to a hub."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

Body = TypeVar("Body")

DISC_RADIUS = 4.0
HUB_MASS = 6.0
STIFFNESS = 20_000.0  # softer blobs crumple at the foot of the pile
DAMPING_RATIO = 0.5


def links(rim: Sequence[Body]) -> Iterator[tuple[Body, Body]]:
    """Each disc and its neighbour."""
    for index, disc in enumerate(rim):
        yield rim[index - 1], disc


def springs(rim: Sequence[Body], hub: Body) -> Iterator[tuple[Body, Body]]:
    """Each disc and the hub, for area, and each disc and its third neighbour, against folding."""
    for index, disc in enumerate(rim):
        yield hub, disc
        yield rim[index - 3], disc


def reduced_mass(a: float, b: float) -> float:
    """The mass that a spring between two bodies feels."""
    return a * b / (a + b)
