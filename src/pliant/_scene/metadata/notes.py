"""The notes that each built-in class relies on. Any others are kept unchecked."""

# ruff: noqa: RUF012  (the defaults are only read)

import json
import sys
from typing import Annotated, Any, Literal

from pliant._base import check
from pliant._creatures.anatomy import Attachment, anatomy_of, rope_preset_of
from pliant._creatures.body_plan import body_plan_of
from pliant._creatures.walker_anatomy import walker_anatomy_of
from pliant._errors import BadValueError
from pliant._layout.scenery import GRADIENT
from pliant._scene.metadata.validation import Record, Within, conforming, validated
from pliant._store.column_ranges import MOST_COUNTED
from pliant._store.state_hash import with_ids
from pliant._store.store import THINGS
from pliant._world.actions.grab import Grab
from pliant._world.handles import addresses
from pliant._world.handles.handle import Handle
from pliant._world.handles.properties import settable
from pliant._world.handles.scope import HANDLE_TYPES
from pliant._world.stepping.easing import parse_ease
from pliant._world.stepping.keyframes import parse_sine, parse_times, parse_values
from pliant._world.stepping.timeline import parse_winch

Number = Annotated[float, Within(-check.LARGEST, check.LARGEST)]
Size = Annotated[float, Within(1e-150, 1e150)]  # so that its square is a size too
NotNegative = Annotated[float, Within(0, check.LARGEST)]
Share = Annotated[float, Within(0, 1)]
Point = Annotated[list[Number], Within(2, 2)]
Id = Annotated[int, Within(-1, MOST_COUNTED)]
Address = tuple[str, Id | list[Id]] | None


class Notes(Record):
    def check_against(self, thing: Any) -> None:
        """Raise an error if the notes disagree with each other, or with the thing's rows."""


class BlobNotes(Notes):
    weight: Size
    radius: Size
    side: Size
    area: Annotated[float, Within(-sys.float_info.max, sys.float_info.max)]
    inflation: Annotated[float, Within(0.01, 100)]
    firmness: Share


class ClothNotes(Notes):
    columns: Id
    rows: Id
    spacing: Size


class JellyNotes(Notes):
    spacing: Size
    height: Size
    weight: Size
    softness: Annotated[float, Within(1e-6, 1)]
    damping: NotNegative
    plasticity: Share

    def check_against(self, thing: Any) -> None:
        store, rows = thing._scope.store, thing._part_rows("triangles")
        for corner in "abc":
            if (store["particles"]["body"][store["triangles"][corner][rows]] != thing._row).any():
                raise BadValueError("a Jelly's triangles must join its own particles")
        if len(thing._part_rows("outlines")) and not len(rows):
            raise BadValueError("a Jelly that has an outline must have triangles")


class RigidNotes(Notes):
    outline: Annotated[list[Point], Within(3)]


def _check_pictures(thing: Any, kind: str, *fittings: Attachment) -> None:
    store = thing._scope.store
    styles = [store.styles[n] for n in store["sprites"]["style"][thing._part_rows("sprites")]]
    held = {None, *(style.image.digest for style in styles if style and style.image)}
    if any(fitting.image not in held for fitting in fittings):
        raise BadValueError(f"a {kind} must have the pictures of its preset")


class CreatureNotes(Notes):
    preset: str
    flock: str | None = None

    def check_against(self, thing: Any) -> None:
        anatomy = anatomy_of(self.preset)
        _check_pictures(thing, "Creature", *anatomy.legs, *anatomy.parts)
        if thing._row not in thing._scope.store["creatures"]["body"]:
            raise BadValueError("a Creature must be among the creatures")
        legs = body_plan_of(self.preset, thing.segments)[2].get("joint", ())
        if list(legs) != thing._scope.store["legs"]["joint"][thing._rows_in("legs")].tolist():
            raise BadValueError("a Creature must have the legs of its preset")


class WalkerNotes(Notes):
    preset: str

    def check_against(self, thing: Any) -> None:
        anatomy = walker_anatomy_of(self.preset)
        _check_pictures(thing, "Walker", *anatomy.legs, *anatomy.arms, *anatomy.parts)
        if thing._row not in thing._scope.store["walkers"]["body"]:
            raise BadValueError("a Walker must be among the walkers")
        limbs, joints = anatomy.limb_columns()["joint"].tolist(), len(thing.positions)
        if limbs != thing._limbs["joint"].tolist() or joints != len(anatomy.spine):
            raise BadValueError("a Walker must have the spine and the limbs of its preset")


class StreamerNotes(Notes):
    preset: str
    tint: tuple[Annotated[float, Within(-1, 1)], Share] = (0, 1)

    def check_against(self, thing: Any) -> None:
        rope_preset_of(self.preset)
        if thing._row not in thing._scope.store["mounts"]["rope"]:
            raise BadValueError("a Streamer must be among the mounts")


class MotionNotes(Notes):
    thing: Address = None
    pins: list[Id]
    offsets: list[Point] = []
    property: str
    times: list[NotNegative]
    values: list[Number] | list[Point]
    loop: bool
    ease: str | list[str]
    since: Id

    def check_against(self, thing: Any) -> None:
        points = bool(self.values) and isinstance(self.values[0], list)
        parse_values(self.values, len(parse_times(self.times)), points)
        if parse_ease(self.ease, len(self.times)) != self.ease:
            raise BadValueError(f"ease must be spelt as pliant spells it, not {self.ease!r}")
        if not (notes := thing._notes).keys().isdisjoint(_Sine.__annotations__):
            parse_sine(**vars(validated(_Sine, notes, "the Motion's notes")), points=points)
        if self.loop and len(self.times) < 2:
            raise BadValueError("loop must be false when there is only one time")
        if len(self.offsets) != len(self.pins):
            raise BadValueError("offsets must have a point for each of the pins")
        owner = thing.world if self.thing is None else _find(thing, self.thing)
        if self.pins or isinstance(owner, Grab):
            parse_values(self.values, len(self.times), points=self.property != "angle")
        elif owner is not None:
            settable(owner, self.property)
            parse_values(self.values, len(self.times), _is_point(owner, self.property, points))


class _Sine(Record):
    amplitude: Number | Point
    frequency: Number
    phase: Number


def _is_point(owner: Any, name: str, otherwise: bool) -> bool:
    try:
        value = getattr(owner, name)
        return otherwise if value is None else hasattr(value, "__len__")
    except BadValueError:  # such as the centre of a body that has no particles left
        return otherwise


class CueNotes(Notes):
    time: NotNegative
    cut: Annotated[list[Point], Within(2, 2)] | None = None
    release: Address = None
    remove: Address = None

    def check_against(self, thing: Any) -> None:
        _find(thing, self.release)
        _find(thing, self.remove)
        if self.release is not None:
            check.choice("release", self.release[0], ("particles", "bodies", "links", "grabs"))
        if "reel" in (notes := thing._scope.store.notes[thing._id]):
            cue = validated(_Reeling, notes, "the Cue's notes")
            parse_winch(_find(thing, cue.reel), **{"length": None, **cue.winch})


class _Reeling(Record):
    """Only a cue that reels has these notes, so that the state hash of any other lacks them."""

    reel: Address
    winch: dict[Literal["length", "speed", "force"], NotNegative]


def _find(script: Handle, address: Any) -> Any:
    if address is None:
        return None
    table = check.choice("a table", address[0], THINGS)
    if isinstance(address[1], list) and table + "[]" not in HANDLE_TYPES:
        raise BadValueError(f"notes must refer to only one of the {table}")
    return addresses.find(script._scope, address)


class _Common(Record):
    """What drawing and saving read from the notes of anything."""

    frame: Annotated[list[Point], Within(3, 3)] = []
    origin: Id = 0
    pins: list[Id] = []
    recipe: str = ""
    keys: Annotated[list[str], Within(2, 2)] = []
    key_speed: Number = 0


Channels = Annotated[list[Annotated[float, Within(0, 255)]], Within(4, 4)]


class _SceneryNotes(Record):
    colors: list[Channels] = []
    shapes: str = "[]"
    color: Channels = []
    softness: NotNegative = 0
    offset: Point = []
    slant: Point = []
    floor: Number = 0


def verify_scenery(notes: dict[str, Any], kind: int) -> None:
    given = validated(_SceneryNotes, notes, "the scenery's notes")
    if kind == GRADIENT and not given.colors:
        raise BadValueError("a backdrop must have colors")
    try:
        shapes = json.loads(given.shapes)
    except (ValueError, RecursionError):
        raise BadValueError("the scenery's shapes are not valid JSON") from None
    shape = tuple[bool, NotNegative, Channels, Annotated[list[Number], Within(2)]]
    if any(len(each[3]) % 2 for each in conforming(list[shape], shapes, "the scenery's shapes")):
        raise BadValueError("the scenery's shapes must have two numbers for each point")


def verify_common_notes(notes: dict[str, Any]) -> None:
    validated(_Common, notes, "notes")
    with_ids(notes, lambda table, ids: conforming(Id | list[Id], ids, "an id in the notes"))


_MODELS = {form.__name__.removesuffix("Notes"): form for form in Notes.__subclasses__()}


def verify_notes(thing: Handle, base: str) -> None:
    if base in _MODELS:
        notes = thing._scope.store.notes.setdefault(thing._id, {})
        form = validated(_MODELS[base], notes, f"the {base}'s notes")
        form.check_against(thing)
        for name, value in vars(form).items():
            if value is None:  # TOML has no null, so it was left out
                notes[name] = None
