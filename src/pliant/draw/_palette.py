"""The default colours. They are chosen to read on white as well as on the default background."""

import numpy as np

from pliant._base.check import Floats, Ints
from pliant._base.colors import Color

BACKGROUND: Color = (23, 27, 43, 255)
HUES = np.array(
    [
        (255, 112, 102, 255),  # coral
        (45, 200, 178, 255),  # teal
        (255, 190, 72, 255),  # amber
        (84, 164, 255, 255),  # sky
        (240, 122, 190, 255),  # pink
        (146, 208, 84, 255),  # leaf
        (164, 132, 255, 255),  # violet
    ],
    float,
)
SKY = 3
ROPE = np.array((214, 170, 112, 255.0))
WOODS = np.array([(222, 164, 98, 255), (200, 138, 84, 255), (232, 188, 124, 255)], float)


def is_light(color: Color) -> bool:
    return 0.2126 * color[0] + 0.7152 * color[1] + 0.0722 * color[2] > 128


def ink_on(background: Color | None) -> Floats:
    """The colour of links, springs and pins."""
    if background is None or background[3] < 128:
        return np.array((132, 143, 170, 255.0))
    return np.array((66, 75, 102, 255.0) if is_light(background) else (190, 200, 224, 255.0))


def stone_on(background: Color | None) -> Floats:
    """The colour of obstacles."""
    if background is None or background[3] < 128:
        return np.array((104, 115, 145, 255.0))
    return np.array((176, 184, 204, 255.0) if is_light(background) else (62, 71, 102, 255.0))


def contrast_with(background: Color | None) -> int:
    """1 if a lighter colour stands out from it, -1 if a darker one does, and 0 if it is unknown."""
    if background is None or background[3] < 128:
        return 0
    return -1 if is_light(background) else 1


def beyond(background: Color) -> Color:
    """The colour outside the bounds."""
    shade = 0.88 if is_light(background) else 0.62
    red, green, blue = (round(channel * shade) for channel in background[:3])
    return red, green, blue, background[3]


class Slots:
    """Each thing's index into a palette, which it keeps when others come and go."""

    def __init__(self) -> None:
        self._known: dict[str, tuple[Ints, Ints]] = {}

    def of(self, kind: str, ids: Ints) -> Ints:
        """The ids must be in order."""
        known, slots = self._known.get(kind, (ids[:0], ids[:0]))
        if not np.array_equal(known, ids):
            old = np.isin(ids, known, assume_unique=True)
            assigned = np.cumsum(~old) + slots.max(initial=-1)
            assigned[old] = slots[np.searchsorted(known, ids[old])]
            self._known[kind] = known, slots = ids.copy(), assigned
        return slots
