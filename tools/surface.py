"""The public names and their arguments. `python -m tools.surface` prints them, one to a line."""

import dataclasses
import inspect
from collections.abc import Iterator
from typing import Any

import pliant


def exported() -> dict[str, Any]:
    """Each class, function and constant, by the name that a user imports."""
    return {
        f"{module.__name__}.{name}": getattr(module, name)
        for module in (pliant, pliant.draw)
        for name in module.__all__
        if not inspect.ismodule(getattr(module, name))
    }


def public_bases(kind: type) -> list[type]:
    public = list(exported().values())
    return [base for base in kind.__mro__[1:] if base in public]


def members(kind: type) -> list[str]:
    """In the order of the source, without those that it only inherits from a public class."""
    inherited = {ancestor for base in public_bases(kind) for ancestor in base.__mro__}
    names = [f.name for f in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []
    for owner in kind.__mro__:
        if owner not in inherited and owner.__module__.startswith("pliant."):
            names += vars(owner)
    return [name for name in dict.fromkeys(names) if not name.startswith("_")]


def is_made_by_users(kind: type) -> bool:
    """The other classes come out of a world, and their constructors are no part of the API."""
    if kind in (pliant.World, pliant.Recorder, pliant.Style, pliant.draw.Camera):
        return True
    return "world" in inspect.signature(kind.__init__).parameters  # type: ignore[misc]


def is_settable(kind: type, name: str) -> bool:
    member = inspect.getattr_static(kind, name, None)
    return bool(getattr(member, "fset", None) or getattr(member, "settable", None))


def arguments(call: Any) -> str:
    """Its signature, without types."""
    signature = inspect.signature(call)
    bare = [
        p.replace(annotation=p.empty) for p in signature.parameters.values() if p.name != "self"
    ]
    return str(signature.replace(parameters=bare, return_annotation=signature.empty))


def listing() -> Iterator[str]:
    for path, thing in sorted(exported().items()):
        if not inspect.isclass(thing):
            yield path + (arguments(thing) if callable(thing) else "")
            continue
        base = "".join(f": {base.__name__}" for base in public_bases(thing)[:1])
        yield path + (arguments(thing) if is_made_by_users(thing) else "") + base
        for name in sorted(members(thing)):
            if inspect.isroutine(member := getattr(thing, name, None)):
                yield f"{path}.{name}{arguments(member)}"
            else:
                yield f"{path}.{name}" + " (settable)" * is_settable(thing, name)


if __name__ == "__main__":
    print(*listing(), sep="\n")
