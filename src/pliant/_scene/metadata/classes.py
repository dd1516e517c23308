"""Saves and restores things' classes. A file can only name one that is already defined."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from typing import Any

from pliant._base import check
from pliant._bodies.jelly import Jelly
from pliant._creatures.creature import Creature
from pliant._creatures.streamer import Streamer
from pliant._creatures.walker import Walker
from pliant._errors import BadValueError
from pliant._layout.tables import WIND
from pliant._scene.metadata import attributes
from pliant._scene.metadata.notes import verify_notes, verify_scenery
from pliant._scene.metadata.validation import Record
from pliant._world.handles.handle import Handle
from pliant._world.handles.scope import Scope
from pliant._world.objects.forces import Attractor, Field, Force, Wind
from pliant._world.stepping.timeline import Script

TABLES_WITH_CLASSES = ("bodies", "fields", "forces", "scripts", "followers", "liquids")
"""Each row of these has a handle that the world keeps, since its class is part of the state."""
_LAZY_CLASSES: tuple[Any, ...] = Creature, Jelly, Streamer, Walker
"""`import pliant` does not define these, and a file may name them."""
_HANDLE_FIELDS = ("_scope", "_id", "_found", "_found_at")


class SavedClass(Record):
    kind: str
    base: str  # the built-in class that it is, or derives from
    attributes: dict[str, Any] = {}  # noqa: RUF012  (it is only read)


def is_built_in(cls: type) -> bool:
    return cls.__module__.startswith("pliant.")


def name_of(cls: type) -> str:
    return cls.__name__ if is_built_in(cls) else f"{cls.__module__}.{cls.__qualname__}"


def base_of(cls: type) -> type:
    return next(base for base in cls.__mro__ if issubclass(base, Handle) and is_built_in(base))


def _descendants(cls: Any) -> Iterator[type]:
    for child in cls.__subclasses__():
        yield child
        yield from _descendants(child)


def known_classes() -> dict[str, Any]:
    """The built-in classes, and the program's own. Of two with one name, the newer counts."""
    classes: list[Any] = [cls for cls in _descendants(Handle) if hasattr(cls, "_table")]
    return {
        name_of(cls): cls
        for cls in (*_LAZY_CLASSES, *classes)
        if cls._table in TABLES_WITH_CLASSES and base_of(cls) not in (Field, Force, Script)
    }


def describe(
    thing: Handle, losses: list[str], refer: Callable[[str, Any], Any] = lambda table, ids: ids
) -> dict[str, Any]:
    cls, own = type(thing), {}
    for name, value in vars(thing).items():
        if name not in _HANDLE_FIELDS:
            try:
                if hasattr(base_of(cls), name):
                    raise attributes.NotPlainError
                own[name] = attributes.encode(value, thing._scope, refer)
            except attributes.NotPlainError:
                losses.append(f"the attribute {name!r} of a {cls.__name__}")
    return {"kind": name_of(cls), "base": name_of(base_of(cls)), "attributes": own}


def class_named(kind: str, base: str, losses: list[str]) -> Any:
    """If this program has not defined the class, its built-in base stands in."""
    classes = known_classes()
    built_in = {name.lower(): name for name in classes if "." not in name}

    def spelt(key: str, name: str) -> str:
        return check.choice(key, built_in.get(name.strip().lower(), name), built_in.values())

    if "." not in kind:
        return classes[spelt("kind", kind)]
    if kind in classes:
        return classes[kind]
    base = spelt("base", base)
    losses.append(f"the class {kind}, which is not defined yet (a {base} stands in)")
    return classes[base]


def restore_class(scope: Scope, identity: int, saved: SavedClass, losses: list[str]) -> None:
    thing = object.__new__(class_named(saved.kind, saved.base, losses))
    thing._bind(scope, identity)
    if thing.removed:
        raise BadValueError(
            f"the {saved.kind} with the id {identity} is not among the {thing._table}"
        )
    scope.owned_handles[identity] = thing


def restore_attributes(
    thing: Handle, encoded: dict[str, Any], find: Callable[[str, Any], Any] = lambda table, ids: ids
) -> None:
    for name, value in encoded.items():
        if name in _HANDLE_FIELDS or name.startswith("__") or hasattr(base_of(type(thing)), name):
            raise BadValueError(f"attributes cannot have the name {name!r}")
        vars(thing)[name] = attributes.decode(value, thing._scope, find)


def verify_owned_handles(scope: Scope, first_id: int = 0) -> None:
    """Check that each row from this id on has its class, and the notes that its class relies on."""
    for table in TABLES_WITH_CLASSES:
        ids = scope.store[table]["id"]
        for identity in ids[bisect_left(ids, first_id) :].tolist():
            if identity not in scope.owned_handles:
                raise BadValueError(f"one of the {table} has no kind")
            thing = scope.owned_handles[identity]
            if table == "fields":
                check.instance(
                    "a field", thing, Wind if thing._record["kind"] == WIND else Attractor
                )
            verify_notes(thing, base_of(type(thing)).__name__)
    for identity, kind in scope.store["scenery"].rows[["id", "kind"]].tolist():
        if identity >= first_id:
            verify_scenery(scope.store.notes.get(identity, {}), kind)
