"""The part of `World` that puts things on its timeline."""

from collections.abc import Sequence
from math import inf
from typing import Any, TypeVar

import numpy as np

from pliant._base import check
from pliant._base.check import Numbers, Point, Points
from pliant._errors import BadTypeError, BadValueError, PliantError
from pliant._world.actions.grab import Grab
from pliant._world.handles.addresses import checked_address, find
from pliant._world.handles.handle import Handle
from pliant._world.handles.properties import settable, settable_names
from pliant._world.handles.scope import Scope
from pliant._world.objects.body import Body
from pliant._world.objects.links import Link, Links
from pliant._world.objects.particles import Particle, Particles
from pliant._world.stepping.easing import parse_ease
from pliant._world.stepping.keyframes import extreme_values, parse_sine, parse_times, parse_values
from pliant._world.stepping.moved_pins import pin_notes
from pliant._world.stepping.timeline import (
    Cue,
    Motion,
    Script,
    parse_winch,
)
from pliant._world.stepping.tracks import steps_until

S = TypeVar("S", bound=Script)


class TimelineMethods:
    _scope: Scope

    def add_motion(
        self,
        thing: Handle | Particles | None = None,
        *,
        times: Numbers | None = None,
        values: Any = None,
        property: str | None = None,
        ease: str | Sequence[str] = "smooth",
        loop: bool = False,
        relative: bool = False,
        amplitude: float | Point | None = None,
        frequency: float | None = None,
        phase: float = 0,
        name: str | None = None,
    ) -> Motion:
        """Have a property of a thing, or of the world, take `values` at the world's `times`.

        By default that is its `target`, or else its `position`. Pins and obstacles glide; of a
        body or of several particles, the pins move as one. `ease` is "smooth" (slowing to a stop at
        each keyframe), "linear", "spline" (flowing through them), "step", a curve such as
        "out-back", or a list with one for each keyframe. `relative` values are added to the present
        one. Outside its times, the thing is left alone.

        An `amplitude` adds a sine of that `frequency`, 1 by default, for ever. It needs no
        keyframes: without them it swings about the present value.

        >>> import pliant
        >>> world = pliant.World()
        >>> pin = world.add_particle((0, 0), pinned=True)
        >>> _ = world.add_motion(pin, times=[0, 2], values=[(0, 0), (80, 40)])
        >>> world.step(60)
        >>> pin.position.round(6)
        array([40., 20.])
        """
        scope = self._scope
        notes: dict[str, Any] = {"thing": checked_address(scope, "thing", thing), "pins": []}
        owner = scope.world if thing is None else thing
        if property is None and thing is None:
            raise BadValueError("thing is needed, or else a property of the world, such as gravity")
        if property is None:
            steered = isinstance(thing, Grab) or "target" in settable_names(thing)
            property = "target" if steered else "position"
        if pins := pin_notes(thing, property):
            present, notes = np.asarray(pins.pop("present")), notes | pins
        elif property == "target" and isinstance(thing, Grab):
            present = thing.target
        else:
            present = np.asarray(getattr(owner, settable(owner, property)))
        if present.dtype.kind != "f" or present.shape not in ((), (2,)):
            raise BadValueError(f"property must be a quantity or a point, which {property} is not")
        notes |= parse_sine(amplitude, frequency, phase, points=present.ndim > 0)
        if times is None and values is None and amplitude is not None:
            times, values, relative = scope.world.time, [present], False
        for key, given in (("times", times), ("values", values)):
            if given is None:
                raise BadValueError(f"{key} is missing; give times and values, or an amplitude")
        moments, loop = parse_times(times), check.flag("loop", loop)
        keys = parse_values(values, len(moments), points=present.ndim > 0)
        keys = keys + present if check.flag("relative", relative) else keys
        if loop and len(moments) < 2:
            raise BadValueError("loop must be false when there is only one time")
        if not loop and amplitude is None:
            _check_not_past(scope, "times", moments[-1])
        notes |= {"property": property, "times": moments, "values": keys.tolist(), "loop": loop}
        notes |= {"ease": parse_ease(ease, len(moments))}
        if property not in ("position", "target"):
            _validate_on_copy(scope, notes)
        motion = _add(scope, Motion, name, notes | {"since": int(scope.store.settings["steps"])})
        if isinstance(thing, Handle):
            thing._about_to_vary(property)
        return motion

    def add_cue(
        self,
        time: float,
        *,
        cut: Points | None = None,
        release: Handle | Particles | Links | None = None,
        remove: Handle | Particles | Links | None = None,
        reel: Body | None = None,
        length: float | None = None,
        speed: float = inf,
        force: float = inf,
        name: str | None = None,
    ) -> Cue:
        """At the world's `time`, cut between two points, or release, reel or remove something.

        To release is to unpin a particle, several or a body's, to break a link, or to open a grab.
        The rope to `reel` is given `length`, `speed` and `force`, as in `Rope.reel`.
        """
        scope = self._scope
        _check_not_past(scope, "time", time := check.number("time", time, 0))
        if cut is None and release is None and remove is None and reel is None:
            raise BadValueError("a cue needs something to do: cut, release, reel or remove")
        if cut is not None and len(cut := check.points("cut", cut)) != 2:
            raise BadValueError(f"cut must be two points, not {check.show(cut)}")
        notes: dict[str, Any] = {
            "time": time,
            "cut": None if cut is None else np.asarray(cut).tolist(),
            "release": checked_address(scope, "release", release),
            "remove": checked_address(scope, "remove", remove),
        }
        if not isinstance(release, Particle | Particles | Body | Link | Links | Grab | None):
            wanted = "particles, a body, links or a grab"
            raise BadTypeError(f"release must be {wanted}, not {release!r}; remove it instead")
        if reel is not None:
            notes["reel"] = checked_address(scope, "reel", reel)
            notes["winch"] = parse_winch(reel, length, speed, force)
        elif len(parse_winch(None, 1, speed, force)) > 1 or length is not None:
            raise BadValueError("reel must name a rope, for length, speed or force to apply to")
        return _add(scope, Cue, name, notes)


def _add(scope: Scope, kind: type[S], name: str | None, notes: dict[str, Any]) -> S:
    script = object.__new__(kind)
    with scope.making(script, "scripts", name, None):
        scope.store.notes.setdefault(script._id, {}).update(notes)
        return script


def _check_not_past(scope: Scope, name: str, time: float) -> None:
    if steps_until(scope, time) < scope.store.settings["steps"]:
        now = scope.world.time
        raise BadValueError(f"{name} must reach the world's time, {now:g}, but {time:g} is past")


def _validate_on_copy(scope: Scope, notes: dict[str, Any]) -> None:
    """On a copy, so that an impossible value is an error now, and not in some later step."""
    trial = scope.world.copy()
    owner = trial if notes["thing"] is None else find(trial._scope, notes["thing"])
    for value in extreme_values(notes).tolist():
        try:
            setattr(owner, notes["property"], value)
        except PliantError as error:
            beyond = "amplitude" if "amplitude" in notes else "ease, which overshoots,"
            cause = "values" if value in notes["values"] else beyond
            raise BadValueError(f"{cause} must suit the property: {error}") from None
