"""Worlds in Jupyter, and in anything else that speaks IPython's display protocol."""

from base64 import b64encode
from dataclasses import dataclass
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from pliant._base import check
from pliant._export.pictures import render, settled_page
from pliant._export.subjects import world_and_defaults
from pliant._export.view_options import ViewOptions
from pliant._scene.scene import Scene
from pliant._world.world import World

if TYPE_CHECKING:
    from pliant._export.web.page import Page

PANEL = 60
"""Pixels for a player's buttons. More of them take room from the picture."""
_PAGE_OPTIONS = (
    *("seconds", "size", "view", "follow", "zoom", "background", "y_up", "title", "controls"),
    "settle",
)
SIDE = 480
"""Pixels. A notebook keeps its pictures inside it."""


@dataclass(frozen=True, repr=False)
class Animation:
    """Plays when it is a cell's value, or is passed to `display`."""

    gif: bytes

    def _repr_html_(self) -> str:
        return (
            f'<img alt="A pliant world" src="data:image/gif;base64,{b64encode(self.gif).decode()}">'
        )

    def __repr__(self) -> str:
        return f"<Animation of {len(self.gif):,} bytes, which a notebook plays>"


def animation(world: World | Scene, **options: Any) -> Animation:
    """An animation that plays inline in a notebook. It takes the options of `render`."""
    return Animation(_rendered(world, "a.gif", options))


@dataclass(frozen=True, repr=False)
class Player:
    """Can be played with when it is a cell's value, or is passed to `display`."""

    _page: "Page"

    @property
    def html(self) -> str:
        """The player and its script, for the body of a page of your own. Several can share one."""
        return self._page.element()

    def _repr_html_(self) -> str:
        """In a frame, since some notebooks run no script in a cell's output, and all take keys."""
        width, height = self._page.size
        style = f"border: 0; width: 100%; max-width: {width}px; height: {height + PANEL}px"
        document = escape(self._page.document())
        return f'<iframe title="A pliant world" style="{style}" srcdoc="{document}"></iframe>'

    def __repr__(self) -> str:
        return "<Player, which a notebook shows>"


def player(world: World | Scene, **options: Any) -> Player:
    """A world to drag and throw things in, inline in a notebook.

    It takes the options that `render` does for a web page.
    """
    for option in options:
        check.choice("an option", option, _PAGE_OPTIONS)
    world, own = world_and_defaults(world)
    given = {key: value for key, value in options.items() if value is not None}
    return Player(settled_page(world, "the player", **own | {"seconds": None} | given))


def still_png(world: World) -> bytes:
    """As it is now."""
    view_options = ViewOptions.parse(world, view=world_and_defaults(world)[1]["view"])
    size = view_options.size_for(view_options.view_for(0), SIDE)
    return _rendered(world, "a.png", {"size": size, "settle": 0})


def _rendered(world: World | Scene, name: str, options: dict[str, Any]) -> bytes:
    with TemporaryDirectory() as folder:
        return render(world, Path(folder, name), **options)[0].read_bytes()
