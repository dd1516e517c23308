"""The kinds that make bodies and followers."""

from collections.abc import Callable, Mapping
from typing import Any

from pliant._assets.drawings import drawing_art
from pliant._assets.silhouettes import picture_art
from pliant._base import check
from pliant._base.polygons import clean_polygon
from pliant._bodies.blob import Blob
from pliant._bodies.cloth import Cloth
from pliant._bodies.jelly import Jelly
from pliant._bodies.meshing.build import expected_points, measure
from pliant._bodies.rigid import Rigid
from pliant._bodies.rope import Rope
from pliant._creatures.creature import Creature
from pliant._creatures.follower import Follower
from pliant._creatures.streamer import Streamer
from pliant._creatures.walker import Walker
from pliant._scene.kinds.kind import Kind
from pliant._scene.kinds.rigid_batch import add_rigids
from pliant._scene.kinds.selection import Selection, Values
from pliant._scene.metadata.classes import base_of, class_named, name_of
from pliant._scene.save_warnings import warn
from pliant._world.objects.body import Body
from pliant._world.style import StyleLike
from pliant._world.world import World

Keys = Mapping[str, Any]


def _made_by(call: Callable[..., Any], **options: Any) -> Kind:
    """A class method, such as `Rigid.box`, fits nothing: it is saved only if a file used it."""
    fits = lambda selection: isinstance(call, type) and selection.is_a(call)  # noqa: E731
    return Kind(call, "bodies", fits=fits, **options)


def _count(keys: Keys, key: str, default: int) -> int:
    return max(int(float(keys.get(key, default))), 0)


def _outline_mesh_size(keys: Keys) -> float:
    area, perimeter = measure(clean_polygon(keys["outline"], keys.get("holes", ())))
    return expected_points(area, perimeter, float(keys["spacing"]))


def _art_mesh_size(islands: list[Any], keys: Keys) -> float:
    area, perimeter = sum(each.area for each in islands), sum(each.length for each in islands)
    return expected_points(area, perimeter, float(keys["spacing"]) / float(keys.get("scale", 1)))


def _image_mesh_size(keys: Keys) -> float:
    return _art_mesh_size(picture_art(keys["path"], keys.get("background")).islands, keys)


def _svg_mesh_size(keys: Keys) -> float:
    return _art_mesh_size(drawing_art(keys["path"]).islands, keys)


def body(
    world: World,
    *,
    kind: str = "Body",
    base: str = "Body",
    name: str | None = None,
    style: StyleLike = None,
) -> Body:
    """A body that no call would make: one that was cut, or one of a program's own kinds."""
    losses: list[str] = []
    made: Body = check.instance("kind", object.__new__(class_named(kind, base, losses)), Body)
    warn("the scene is loaded without", losses)
    with Body.build(made, world, name=name, style=style):
        return made


def _read_class(selection: Selection) -> Values:
    cls = type(selection.thing)
    return {"kind": name_of(cls), "base": "Body" if cls is base_of(cls) else name_of(base_of(cls))}


ROPE = _made_by(Rope, particles=lambda keys: _count(keys, "segments", 20) + 1)
CLOTH = _made_by(
    Cloth, particles=lambda keys: _count(keys, "columns", 20) * _count(keys, "rows", 20)
)
BLOB = _made_by(Blob, particles=lambda keys: _count(keys, "points", 24))
JELLY = _made_by(Jelly, mesh_size=_outline_mesh_size)
IMAGE = _made_by(Jelly.from_image, mesh_size=_image_mesh_size)
SVG = _made_by(Jelly.from_svg, mesh_size=_svg_mesh_size)
TEXT = Kind(Jelly.from_text)
RIGID = _made_by(Rigid, call_many=add_rigids)
BOX = _made_by(Rigid.box)
WHEEL = _made_by(Rigid.wheel)
CREATURE = _made_by(Creature, pursuit_keys=("target", "flee"))
WALKER = _made_by(Walker, pursuit_keys=("target",))
STREAMER = _made_by(Streamer)
FOLLOWER = Kind(Follower, "followers", pursuit_keys=("target",))
BODY = Kind(body, "bodies", _read_class)
