"""A walker's preset. Lengths are shares of its height; +x is forward, and +y is up."""

# ruff: noqa: RUF009  (each of these calls makes a dataclass field)

from dataclasses import dataclass
from functools import lru_cache
from math import hypot, inf
from typing import Any

import numpy as np

from pliant._base import check
from pliant._base.check import Floats, Ints
from pliant._base.colors import Color
from pliant._creatures import preset_keys as f
from pliant._creatures.anatomy import (
    Attachment,
    Marking,
    Pair,
    Series,
    parse_bones,
    parse_corners,
    table_of,
)
from pliant._errors import BadValueError

MOST_JOINTS = 200


def _phases(name: str, value: Any) -> Series:
    return tuple((check.numbers(name, value, 2) * np.ones(2)).tolist())


@dataclass(frozen=True, kw_only=True)
class OnJoints(Attachment):
    """It is placed by the number of a joint, from 0 at the head."""

    at: float = f.number(0.0)
    to: float | None = f.number(None)


@dataclass(frozen=True, kw_only=True)
class WalkerMarking(OnJoints, Marking):
    depth: float = f.number(0.0, -inf)  # toward the viewer


@dataclass(frozen=True, kw_only=True)
class LimbPair(OnJoints):
    bones: Series = f.key(parse_bones)
    knee: str = f.choice("forward", "back")
    width: Series = f.series((0.08, 0.05))
    toe: float = f.number(0.0)
    splay: float = f.number(0.04, -inf)  # how far the near one is behind, and the far one ahead
    phase: Series = f.key(_phases, (0.0, 0.0))
    lag: float = f.number(0.0, -1, 1)  # of each repeat behind the one before


@dataclass(frozen=True, kw_only=True)
class Legs(LimbPair):
    foot: float = f.number(0.0, -inf)  # ahead of its joint


@dataclass(frozen=True, kw_only=True)
class Arms(LimbPair):
    hand: Pair = f.pair()  # from its joint


@dataclass(frozen=True, kw_only=True)
class WalkerAnatomy:
    size: float = f.positive(80.0)
    spine: tuple[Pair, ...] = f.key(parse_corners)
    width: Series = f.series((0.2,), positive=True)
    firmness: Series = f.series((14.0,), positive=True)
    speed: float = f.number(0.55)
    jump: float = f.number(1.0)
    sweep: float = f.positive(0.4)
    swing: float = f.positive(0.85)
    lift: float = f.number(0.1)
    step: float = f.positive(0.3)
    lean: float = f.number(0.0, high=0.5)
    agility: float = f.positive(0.9)
    strength: float = f.number(5.0, 1.5)
    toughness: float = f.positive(1.2)
    turn: float = f.number(0.7)
    curl: float = f.number(0.0, high=100)
    climbs: bool = f.flag()
    color: Color | None = f.color()
    opacity: float = f.number(1.0, high=1)
    edge: float = f.number(0.016)
    legs: tuple[Legs, ...] = f.tables(Legs)
    arms: tuple[Arms, ...] = f.tables(Arms)
    parts: tuple[WalkerMarking, ...] = f.tables(WalkerMarking)

    def __post_init__(self) -> None:
        if len(self.spine) > MOST_JOINTS:
            raise BadValueError(f"preset.spine must have at most {MOST_JOINTS} points")
        if not np.diff(self.spine, axis=0).any(axis=1).all():
            raise BadValueError("preset.spine must not have the same point twice in a row")
        if not self.legs:
            raise BadValueError("preset.legs is missing; a walker needs a pair")
        for family in ("legs", "arms", "parts"):
            for i, fitting in enumerate(getattr(self, family)):
                self._check_fitting(f"preset.{family}[{i}]", fitting)

    def _check_fitting(self, name: str, fitting: OnJoints) -> None:
        for key in ("at", "to"):
            check.number(f"{name}.{key}", getattr(fitting, key) or 0, 0, len(self.spine) - 1)
        if isinstance(fitting, WalkerMarking):
            if fitting.shape in ("patch", "line") and not (fitting.points or fitting.image):
                raise BadValueError(f"{name}.points is missing; a {fitting.shape} has them")
            if fitting.shape == "stripe" and fitting.to is None:
                raise BadValueError(f"{name}.to is missing; a stripe has it")
        elif isinstance(fitting, LimbPair):
            for joint in self.joints(fitting):
                x, y = self.rest_of(fitting, joint)
                span, (upper, lower) = hypot(abs(x) + abs(fitting.splay), y), fitting.bones
                if isinstance(fitting, Legs) and y >= 0:
                    raise BadValueError(
                        f"{name} is at joint {joint}, which is not above the ground"
                    )
                if not abs(upper - lower) < span < upper + lower:
                    raise BadValueError(
                        f"{name} ends {span:g} from joint {joint}, "
                        f"which bones of {upper:g} and {lower:g} cannot reach with a bent knee"
                    )

    def rest_of(self, pair: LimbPair, joint: int) -> Pair:
        """Its end, from the joint."""
        if isinstance(pair, Legs):
            return pair.foot, -self.spine[joint][1]
        return pair.hand if isinstance(pair, Arms) else (0, 0)

    def places(self, fitting: Attachment) -> Floats:
        """Where along the spine it is, or each repeat of it."""
        first, last = sorted((fitting.at, fitting.at if fitting.to is None else fitting.to))
        return np.arange(first, last + 1e-6, fitting.every)

    def place(self, joint: float) -> float:
        return joint

    def joints(self, fitting: Attachment) -> Ints:
        return np.unique(np.floor(self.places(fitting) + 0.5).astype(np.intp))

    def sampled(self, values: Series) -> Floats:
        """For each joint."""
        return f.sample(values, np.linspace(0, 1, len(self.spine)))  # type: ignore[no-any-return]

    def limb_columns(self) -> dict[str, Any]:
        """The far one and the near one of each pair: legs first, in the preset's order."""
        limbs = [
            {
                "joint": joint,
                "rest": np.add(self.rest_of(pair, joint), (pair.splay * (1 - 2 * near), 0)),
                "upper": pair.bones[0],
                "lower": pair.bones[1],
                "knee": 1 if pair.knee == "forward" else -1,
                "phases": np.add(pair.phase, (repeat * pair.lag + near / 2) % 1),
                "is_leg": isinstance(pair, Legs),
            }
            for pair in (*self.legs, *self.arms)
            for repeat, joint in enumerate(self.joints(pair))
            for near in (0, 1)
        ]
        return {column: np.array([limb[column] for limb in limbs]) for column in limbs[0]}


@lru_cache(256)
def walker_anatomy_of(text: str) -> WalkerAnatomy:
    return f.read(WalkerAnatomy, "preset", table_of(text))
