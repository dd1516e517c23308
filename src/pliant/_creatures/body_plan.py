"""Lays an anatomy out on a spine of some number of segments, as columns for the store."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from pliant._base.check import Floats, Ints
from pliant._creatures.anatomy import Anatomy, Attachment, anatomy_of
from pliant._creatures.preset_keys import sample
from pliant._layout.creatures import MOST_INNER_SHORTENING

DUTIES = {"trot": 0.5, "tripod": 0.55, "wave": 0.7}
LONGEST_WAVE = 8
"""Pairs of legs."""


@dataclass(frozen=True)
class BodyPlan:
    """A creature of size 1. Segments past the preset's own are copies of its waist."""

    anatomy: Anatomy
    segments: int

    @property
    def waist(self) -> int:
        return round(self.anatomy.waist * min(self.anatomy.segments, self.segments))

    def places(self, attachment: Attachment) -> Floats:
        """Where along the spine it is, or each repeat of it, counting in joints."""
        first = self.place(attachment.at)
        if attachment.to is None:
            return np.array([first])
        first, last = sorted((first, self.place(attachment.to)))
        return np.arange(first, last + 1e-6, attachment.every)

    def place(self, share: float) -> float:
        place = share * min(self.anatomy.segments, self.segments)
        return place + max(self.segments - self.anatomy.segments, 0) * (place > self.waist)

    def joints(self, attachment: Attachment) -> Ints:
        return np.unique(np.floor(self.places(attachment) + 0.5).astype(np.intp))


@lru_cache(256)
def body_plan_of(text: str, segments: int) -> tuple[BodyPlan, dict[str, Any], dict[str, Any]]:
    """With the columns of its vertebrae and of its legs."""
    plan = BodyPlan(anatomy_of(text), segments)
    return plan, _spine(plan), _legs(plan)


def _spine(plan: BodyPlan) -> dict[str, Any]:
    anatomy, joints = plan.anatomy, np.arange(plan.segments + 1)
    extra = max(plan.segments - anatomy.segments, 0)
    shares = (joints - np.clip(joints - plan.waist, 0, extra)) / (plan.segments - extra)
    own = sample(anatomy.bones, np.linspace(0, 1, anatomy.segments))
    bones = np.interp(shares * anatomy.segments - 1, np.arange(len(own)), own / own.sum())
    radii, sway = sample(anatomy.width, shares) / 2, sample(anatomy.sway, shares)
    shortest = np.minimum(bones, np.append(bones[1:], np.inf))
    bend = np.tan(np.minimum(sample(anatomy.bend, shares), 3) / 2)
    wave = 2 * np.pi * anatomy.waves
    lag = wave * (np.cumsum(bones) - bones[0])
    return {
        "full": bones,
        "tuck": np.maximum(1 - (wave * sway * anatomy.poise) ** 2 / 4, 0.7),
        "bend": np.minimum(bend, MOST_INNER_SHORTENING * shortest / (2 * radii)),
        "radius": radii,
        "sway": sway,
        "lag": np.column_stack([np.cos(lag), np.sin(lag)]),
    }


def _legs(plan: BodyPlan) -> dict[str, Any]:
    """Left and right of each pair, in the preset's order. The two take turns."""
    pairs = [(joint, leg) for leg in plan.anatomy.legs for joint in plan.joints(leg)]
    lag = 0.5 if plan.anatomy.gait != "wave" else 1 / min(2 * max(len(pairs), 1), LONGEST_WAVE)
    legs = [
        {
            "joint": joint,
            "hip": (leg.hip[0], leg.hip[1] * side),
            "rest": (leg.foot[0], leg.foot[1] * side),
            "upper": leg.bones[0],
            "lower": leg.bones[1],
            "knee": side if leg.knee == "forward" else -side,
            "phase": (k * lag + (side < 0) / 2) % 1,
        }
        for k, (joint, leg) in enumerate(pairs)
        for side in (-1, 1)
    ]
    return {column: np.array([leg[column] for leg in legs]) for column in (legs[0] if legs else ())}
