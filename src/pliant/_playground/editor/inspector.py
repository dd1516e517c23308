"""What can be tuned, for each kind of thing and for the world, over ranges that suit the scene."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from math import atan2, cos, degrees, hypot, inf, radians, remainder, sin, tau
from typing import Any

import numpy as np

import pliant
from pliant import PliantError
from pliant._playground.editor.design import Site
from pliant._playground.editor.fields import (
    ChoiceField,
    ColorField,
    InspectorField,
    Section,
    SliderField,
    ToggleField,
    attribute,
)
from pliant._playground.editor.joint_fields import joint_fields
from pliant._playground.editor.session import Session
from pliant._playground.editor.things import assemblies, kind_of, place_of, shift
from pliant._playground.editor.tools.base import AREA_OF_UNIT_MASS, materials_for
from pliant._playground.editor.viewport import GRAVITY, Viewport
from pliant._playground.editor.world_fields import world_section

COLORS = ("#ff7066", "#ffbe48", "#92d054", "#2dc8b2", "#54a4ff", "#a484ff", "#f07abe", "#e9edf5")


def selection_section(session: Session) -> Section | None:
    return _section_of(session.selection, session.viewport) if session.selection else None


def _section_of(things: Sequence[Any], viewport: Viewport) -> Section:
    """The fields that all the things have. They show the first, and set every one."""
    each = [{field.label: field for field in _fields(thing, viewport.unit)} for thing in things]
    shared = [
        replace(field, set=_for_all([fields[label].set for fields in each]))
        for label, field in each[0].items()
        if all(label in fields and _is_alike(field, fields[label]) for fields in each)
    ]
    if len(things) > 1:
        return Section(f"{len(things)} things", shared, things=things)
    title, name = kind_of(things[0]).capitalize(), things[0].name or ""
    return Section(title, [*shared, *_position(things[0], viewport)], note=name, things=things)


def _is_alike(one: InspectorField, other: InspectorField) -> bool:
    return getattr(one, "options", None) == getattr(other, "options", None)


def _position(thing: Any, viewport: Viewport) -> Iterator[InspectorField]:
    def coordinate(axis: int) -> SliderField:
        def move(value: float) -> None:
            offset = (value - place_of(thing)) * (np.arange(2) == axis)
            shift(assemblies(thing.world, [thing])[0], offset)

        low, high = viewport.home[axis::2]
        return SliderField("XY"[axis], lambda: place_of(thing)[axis], move, low, high, linear=True)

    movable = pliant.Body | pliant.Particle | pliant.Obstacle | pliant.Bone | pliant.Attractor
    if isinstance(thing, movable | pliant.Emitter | pliant.Drain):
        yield from map(coordinate, (0, 1))


def _for_all(setters: list[Callable[[Any], None]]) -> Callable[[Any], None]:
    def set_all(value: Any) -> None:
        for setter in setters:
            setter(value)

    return set_all


def _fields(thing: Any, unit: float) -> Iterator[InspectorField]:
    if isinstance(thing, pliant.Body) and not len(thing.particles):
        return

    def slider(label: str, name: str, low: float, high: float, **more: Any) -> SliderField:
        return SliderField(label, *attribute(thing, name), low, high, **more)

    def around(label: str, name: str, usual: float, spread: float, **more: Any) -> SliderField:
        """From a fraction of the usual value to a multiple, or of its own if that is far off."""
        now = getattr(thing, name)
        middle = usual if now in (0, inf) or usual / spread <= now <= usual * spread else now
        return slider(label, name, middle / spread, middle * spread, **more)

    if materials := materials_for(type(thing)):
        yield ChoiceField("Material", lambda: None, thing.apply_material, materials)
    match thing:
        case pliant.Link():
            mass = min(thing.a.mass, thing.b.mass)
            yield around("Length", "length", 100 * unit, 10)
            yield around("Stiffness", "stiffness", 200 * mass, 100, endless="rigid")
            yield slider("Damping", "damping", 0, max(20 * mass, thing.damping), curve=2.5)
            strength = 20 * mass * GRAVITY * unit
            yield around("Snaps at", "break_force", strength, 50, endless="never")
            yield around("Crushes at", "crush_force", strength, 50, endless="never")
            yield SliderField("Muscle", lambda: thing.amplitude, partial(_flex, thing), 0, 0.9)
            yield slider("Beat", "frequency", 0, 5, curve=1.5, unit=" Hz")
            yield _angle("Phase", thing, "phase")
            yield ToggleField("Goes slack", *attribute(thing, "slack"))
            yield ToggleField("Solid", *attribute(thing, "solid"))
        case pliant.Particle():
            yield ToggleField("Pinned", *attribute(thing, "pinned"))
            yield slider("Radius", "radius", 0, max(80 * unit, thing.radius), curve=1.5)
        case pliant.Blob():
            yield slider("Firmness", "firmness", 0, 1)
            yield slider("Inflation", "inflation", 0.3, 4, curve=1.5)
        case pliant.Jelly():
            yield slider("Softness", "softness", 0.002, 0.4)
            yield slider("Damping", "damping", 0, 2, curve=2)
            yield slider("Plasticity", "plasticity", 0, 1)
            yield slider("Hold", "hold", 0, 5, unit=" Hz")
        case pliant.Bone():
            yield _angle("Angle", thing, "angle")
            yield slider("Scale", "scale", 0.5, 2)
            yield slider("Stretch", "stretch", 0.5, 2)
        case pliant.Rigid():
            yield _angle("Angle", thing, "angle")
            yield ToggleField("Upright", *attribute(thing, "upright"))
        case pliant.Streamer():
            pass
        case pliant.Rope():
            yield around("Length", "length", thing.length or unit, 3)
            yield slider("Stiffness", "stiffness", 0, 2, curve=4)
            yield slider("Stretch", "stretch", 0, 1, curve=2)
        case pliant.Creature():
            yield slider("Speed", "speed", 0, max(5 * thing.size, thing.speed), curve=1.5)
            yield slider("Turning", "turn_rate", 0.5, 12)
            yield slider("Segments", "segments", 3, 50, whole=True)
            yield slider("Girth", "girth", 0.5, max(3, thing.girth))
        case pliant.Walker():
            yield slider("Speed", "speed", 0, max(5 * thing.size, thing.speed), curve=1.5)
            yield slider("Jump", "jump_height", 0, max(3 * thing.size, thing.jump_height))
        case pliant.Follower():
            yield slider("Ease", "ease", 0.01, 1)
            yield slider("Offset", "offset", 0, 40 * unit)
            yield slider("Dead zone", "dead_zone", 0, 40 * unit)
        case pliant.Obstacle():
            yield _angle("Angle", thing, "angle")
            yield slider("Spin", "spin", -8, 8)
            yield slider("Conveyor", "surface_speed", -400 * unit, 400 * unit)
            yield ToggleField(
                "One way", lambda: thing.one_way is not None, partial(_open_below, thing)
            )
            yield slider("Thickness", "radius", 0, max(80 * unit, thing.radius), curve=1.5)
        case pliant.Joint():
            yield from joint_fields(thing, unit)
        case pliant.Liquid():
            yield slider("Viscosity", "viscosity", 0, 1, curve=2)
            yield slider("Cohesion", "cohesion", 0, 1)
            yield _density(thing, unit)
            yield slider("Taps stop at", "limit", 0, max(20_000, thing.limit), curve=2, whole=True)
        case pliant.Emitter():
            spacing = thing.liquid.spacing
            yield ToggleField("Open", *attribute(thing, "open"))
            yield from _jet(thing, unit)
            yield slider("Width", "width", spacing, max(12 * spacing, thing.width))
        case pliant.Drain():
            yield ToggleField("Open", *attribute(thing, "open"))
        case pliant.Attractor():
            most = max(5 * GRAVITY * unit, abs(thing.strength))
            yield slider("Strength", "strength", -most, most)
            yield around("Radius", "radius", 80 * unit, 8)
    if isinstance(thing, pliant.Rope | pliant.Cloth) and not isinstance(thing, pliant.Streamer):
        yield slider("Damping", "damping", 0, 15, curve=2)
        weight = thing.mass * GRAVITY * unit
        yield around("Snaps at", "break_force", 5 * weight, 100, endless="never")
    if isinstance(thing, pliant.Liquid | pliant.Emitter):
        yield _dye(thing)
    elif not isinstance(thing, pliant.Joint | pliant.Attractor | pliant.Bone):
        yield _color(thing)
    if isinstance(thing, pliant.Blob | pliant.Jelly | pliant.Rigid):
        yield ToggleField(
            "Face", lambda: bool(thing.style and thing.style.eyes), partial(_face, thing)
        )
    if isinstance(thing, pliant.Body | pliant.Particle):
        yield around("Mass", "mass", 1, 50)
    if isinstance(thing, pliant.Body | pliant.Particle | pliant.Obstacle):
        yield slider("Friction", "friction", 0, 2)
        yield slider("Bounce", "restitution", 0, 1)
        weight = getattr(thing, "mass", 1) * GRAVITY * unit
        yield slider("Stickiness", "stickiness", 0, max(30 * weight, thing.stickiness), curve=2)
    if isinstance(thing, pliant.Body):
        yield around("Growth", "growth", 1, 4)
    if isinstance(thing, pliant.Body | pliant.Particle) and not isinstance(thing, pliant.Creature):
        most = max(2, abs(thing.gravity_scale))
        yield slider("Gravity", "gravity_scale", -most, most)
        yield slider("Drag", "drag", 0, max(10, thing.drag), curve=2)
    has_lines = isinstance(thing, pliant.Link | pliant.Rope | pliant.Cloth)
    if has_lines and not isinstance(thing, pliant.Streamer):
        yield ToggleField(
            "Show force",
            lambda: bool(thing.style and thing.style.by_force),
            partial(_restyle, thing, "by_force"),
        )


def _open_below(obstacle: pliant.Obstacle, is_on: bool) -> None:
    """Its solid side is the one that is now drawn on top."""
    up, angle = 1 if obstacle.world.y_up else -1, obstacle.angle
    obstacle.one_way = (up * sin(angle), up * cos(angle)) if is_on else None


def _flex(link: pliant.Link, amplitude: float) -> None:
    """A link that becomes a muscle starts to beat."""
    is_new = not (link.amplitude or link.frequency)
    link.amplitude = amplitude
    if is_new:
        link.frequency = 1


def _angle(label: str, thing: Any, name: str) -> SliderField:
    def get() -> float:
        return round(degrees(remainder(getattr(thing, name), tau)), 1)

    def turn(angle: float) -> None:
        setattr(thing, name, radians(angle))

    return SliderField(label, get, turn, -180, 180, whole=True, unit="°")


def _density(liquid: pliant.Liquid, unit: float) -> SliderField:
    """Against that of the bodies that the tools make, which therefore float above 1."""
    area = AREA_OF_UNIT_MASS * unit**2

    def set_density(share: float) -> None:
        liquid.density = share / area

    now = liquid.density * area
    middle = 4 if 0.4 <= now <= 40 else now
    return SliderField(
        "Density", lambda: liquid.density * area, set_density, middle / 10, middle * 10
    )


def _jet(tap: pliant.Emitter, unit: float) -> Iterator[InspectorField]:
    def angle() -> float:
        x, y = tap.velocity if tap.velocity.any() else tap.world.gravity
        return degrees(atan2(y, x))

    def speed() -> float:
        return hypot(*tap.velocity)

    def aim(heading: float, size: float) -> None:
        size = size or unit  # or it would lose its heading
        tap.velocity = size * cos(radians(heading)), size * sin(radians(heading))

    fastest = max(1200 * unit, speed())
    yield SliderField("Speed", speed, lambda size: aim(angle(), size), 0, fastest, curve=1.5)
    yield SliderField("Angle", angle, lambda to: aim(to, speed()), -180, 180, whole=True, unit="°")


def _dye(thing: pliant.Liquid | pliant.Emitter) -> ColorField:
    """It stays as translucent as its liquid is."""
    liquid = thing if isinstance(thing, pliant.Liquid) else thing.liquid

    def get() -> str | None:
        return f"#{bytes(thing.color[:3]).hex()}" if thing.color else None

    def dye(color: str) -> None:
        thing.color = f"{color}{liquid.color[3]:02x}"

    return ColorField("Colour", get, dye, COLORS)


def _color(thing: Any) -> ColorField:
    def get() -> str | None:
        color = thing.style and thing.style.color
        return f"#{bytes(color[:3]).hex()}" if color else None

    return ColorField("Colour", get, partial(_restyle, thing, "color"), COLORS)


def _face(body: pliant.Body, is_on: bool) -> None:
    _restyle(body, "eyes", 1 if is_on else None)
    _restyle(body, "smile", 1 if is_on else None)


def _restyle(thing: Any, key: str, value: Any) -> None:
    thing.style = {**(vars(thing.style) if thing.style else {}), key: value}


def change(
    session: Session, section: Section, field: InspectorField, value: Any, gesture: object = None
) -> None:
    """Set a field, as an edit if it bears on the world. Text is read as a slider's number."""

    def edit(at: Site) -> None:
        there = at.all(section.things)
        if not at.is_design:
            field.set(value)
            return
        same = _section_of(there, session.viewport) if there else world_section(session)
        for own in (each for each in same.fields if each.label == field.label):
            own.set(value)

    with session.notice.reporting():
        if isinstance(field, SliderField) and isinstance(value, str):
            value = field.parse(value)
        if section.edits:
            session.edit(f"the change of {field.label.lower()}", edit, gesture)
        elif isinstance(field, SliderField) and not field.low <= value <= field.high:
            raise PliantError(f"{field.label.lower()} must be from {field.low:g} to {field.high:g}")
        else:
            field.set(value)
