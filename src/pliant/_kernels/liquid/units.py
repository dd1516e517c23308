"""The solver's own lengths, and the quads that hold them."""

from pliant._compiler.lang import inline, vec
from pliant._layout.liquid_scratch import Quad
from pliant._layout.liquids import Liquid
from pliant._layout.rows import WIDTH, Vec
from pliant._layout.state import State

RADIUS = 2.0
"""Of the smoothing kernel, W."""
REST_DENSITY = 0.5964
"""The sum of W over a particle's neighbours in a honeycomb that has one for each unit of area."""
USUAL_GRAVITY = 250.0
"""Stands for gravity wherever a scale of time is needed that holds with none."""


@inline
def to_solver(s: State, point: Vec) -> Vec:
    return (point - s.liquid.origin) / s.liquid.spacing


@inline
def front(quad: Quad) -> Vec:
    return vec(quad.x, quad.y)


@inline
def back(quad: Quad) -> Vec:
    return vec(quad.z, quad.w)


@inline
def set_quad(quad: Quad, first: Vec, second: Vec) -> None:
    quad.x, quad.y, quad.z, quad.w = first.x, first.y, second.x, second.y


@inline
def liquid_of(s: State, i: int) -> Liquid:
    return s.liquids[s.liquid_particles[s.liquid_rows[i]].liquid]


@inline
def batches(s: State) -> int:
    return (s.liquid.count + WIDTH - 1) // WIDTH
