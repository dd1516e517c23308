"""The HTML of a page."""

import gzip
import json
from base64 import b64encode
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from html import escape
from importlib.resources import files
from itertools import product
from string import Template
from typing import Any

import numpy as np

from pliant._base import check
from pliant._base.colors import Color
from pliant._compiler.loader import web_module
from pliant._errors import BadTypeError, PliantError
from pliant._export.playback import parse_seconds, steps_in
from pliant._export.view_options import ViewOptions
from pliant._export.web.contents import Contents, contents_of
from pliant._scene.controls import Control, control
from pliant._scene.inputs import details_of, inputs_of
from pliant._scene.references import Resolver
from pliant._scene.save_warnings import warn
from pliant._scene.signatures import signature_of
from pliant._world.handles.handle import Handle
from pliant._world.handles.scope import scope_of
from pliant._world.world import World
from pliant.draw._palette import beyond, is_light
from pliant.draw._projection import View, parse_view

SCRIPTS = ("simulation.js", "pointers.js", "panel.js", "player.js")
"""In the order in which they are joined."""
STRIDES = (1, 16, 48)
"""Rows compress to a third when shuffled by a multiple of their size, and pictures do worse."""


@dataclass(frozen=True)
class Page:
    contents: Contents

    @property
    def size(self) -> tuple[int, int]:
        return self.contents.manifest["size"]  # type: ignore[no-any-return]

    def element(self, *, fills: bool = False) -> str:
        """The player and its script, to go in the body of any page."""
        packings = {stride: _packed(_shuffled(self.contents.memory, stride)) for stride in STRIDES}
        stride = min(packings, key=lambda stride: len(packings[stride]))
        return Template(_shell("element.html")).substitute(
            fills=" fills" * fills,
            manifest=escape(json.dumps(self.contents.manifest | {"stride": stride})),
            memory=packings[stride],
            kernels=_kernels(),
            style=json.dumps(_shell("player.css")),
            script="\n".join(map(_shell, SCRIPTS)),
        )

    def document(self) -> str:
        manifest = self.contents.manifest
        title = escape(manifest["title"] or "pliant").encode("ascii", "xmlcharrefreplace").decode()
        parts = {"title": title, "ground": manifest["ground"], "element": self.element(fills=True)}
        return Template(_shell("page.html")).substitute(parts)


def page_of(world: World, name: str, **options: Any) -> Page:
    contents = contents_for(world, **options)
    warn(f"{name} runs without", contents.losses)
    return Page(contents)


def contents_for(
    world: World, *, seconds: Any = None, controls: Any = None, **options: Any
) -> Contents:
    """`options` are those of a view. What is not given is the scene's own."""
    details = details_of(scope_of(world).source)
    given = {key: value for key, value in options.items() if value is not None}
    given["title"] = given.get("title") or details["title"]
    view_options = ViewOptions.parse(
        world, **{key: details[key] for key in ("view", "background")} | given
    )
    losses: list[str] = []
    keys, sliders = inputs_of(world, losses)
    sliders = sliders if controls is None else _parse_controls(world, controls)
    start = view_options.world.copy()
    start.step(steps_in(world, parse_seconds(world, 0 if seconds is None else seconds)))
    view_options = replace(view_options, world=start.copy())
    view = _view_for(view_options, sliders, details["seconds"])
    frames = view_options.world_frames(view, view_options.size_for(view))
    contents = contents_of(frames, view, view_options.zoom, keys, sliders)
    contents.losses.extend(losses)
    background = view_options.background
    contents.manifest.update(
        title=view_options.title,
        description=details["description"],
        size=frames.size,
        isSized=view_options.size is not None,
        ground=_css(beyond(background)),
        scheme="clear" if background[3] < 128 else "light" if is_light(background) else "dark",
    )
    return contents


def _view_for(options: ViewOptions, sliders: list[Control], seconds: float) -> View:
    """One that is fitted holds the motion with each slider at either end, too."""
    views = [options.view_for(seconds)]
    for slider, share in product(sliders if options.view is None else (), (0, 1)):
        with suppress(PliantError):  # the page will say what went wrong, if it is tried
            slider.set_in(trial := options.world.copy(), share)
            views.append(replace(options, world=trial).view_for(seconds))
    return parse_view([*np.min(views, axis=0)[:2], *np.max(views, axis=0)[2:]])


def _parse_controls(world: World, controls: Any) -> list[Control]:
    if not isinstance(controls, Sequence) or not all(isinstance(c, Mapping) for c in controls):
        wanted = 'a list of dicts, such as [{"property": "drag", "within": (0, 2)}]'
        raise BadTypeError(f"controls must be {wanted}, not {check.show(controls)}")
    parsed = []
    for number, keys in enumerate(controls):
        plain = {key: value for key, value in keys.items() if value is not world}
        given = {"thing": plain.pop("thing")} if isinstance(keys.get("thing"), Handle) else {}
        try:
            arguments = signature_of(control).resolved(Resolver(world), plain)
            parsed.append(control(world, **arguments | given))
        except PliantError as error:
            raise type(error)(f"controls[{number}]: {error}") from None
    return parsed


def _css(color: Color) -> str:
    return f"#{bytes(color).hex()}"


@cache
def _shell(name: str) -> str:
    return files("pliant._export.web").joinpath("shell", name).read_text("utf-8")


def _shuffled(content: bytes, stride: int) -> bytes:
    """The byte shuffle filter: every first byte of a stride, then every second, and so on."""
    content += bytes(-len(content) % stride)
    return b"".join(content[first::stride] for first in range(stride))


def _packed(content: bytes) -> str:
    return b64encode(gzip.compress(content, 6, mtime=0)).decode()


@cache
def _kernels() -> str:
    return _packed(web_module())
