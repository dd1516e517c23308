"""Measurements that the creature tests share."""

import numpy as np

import pliant

PRESETS = list(pliant.Creature.presets())
WALKERS = ["lizard", "spider", "centipede"]


def lengths(chain):
    return np.linalg.norm(np.diff(chain, axis=-2), axis=-1)


def turns(chain):
    bones = np.diff(np.asarray(chain) @ (1, 1j), axis=-1)
    return np.angle(bones[..., 1:] / bones[..., :-1])


def distance(a, b):
    return np.linalg.norm(np.subtract(a, b), axis=-1)


def film(world, seconds, look):
    """What `look` sees after each step."""
    seen = []
    for _ in range(round(seconds / world.dt)):
        world.step()
        seen.append(look())
    return np.array(seen)


def harry(world, creature, seconds, look, seed=0):
    """The same, while the target jumps about."""
    random, films = np.random.default_rng(seed), []
    for _ in range(seconds):
        creature.target = creature.spine[0] + random.normal(size=2) * creature.size
        films.append(film(world, 1, look))
    return np.concatenate(films)
