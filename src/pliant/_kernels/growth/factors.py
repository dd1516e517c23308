"""How much a body has grown, for the kernels that use its lengths at rest."""

from pliant._compiler.lang import inline
from pliant._layout.rows import NONE
from pliant._layout.state import State


@inline
def step_factor(s: State, body: int) -> float:
    """Its size at the end of this step over that in the tables."""
    return s.growth_states[body].factor if s.any_growth and body != NONE else 1.0


@inline
def substep_factor(s: State, body: int) -> float:
    """The same at the end of this substep."""
    return 1.0 + (step_factor(s, body) - 1.0) * s.progress if s.any_growth else 1.0


@inline
def morph_share(s: State, body: int) -> float:
    """The share of the way that its shape at rest eases in this step."""
    return s.growth_states[body].morph if s.any_growth and body != NONE else 0.0


@inline
def growth_of(s: State, body: int) -> float:
    """Its size in the tables over that in which it was made."""
    scale = 1.0
    for k in range(len(s.growths)):
        scale = s.growths[k].scale if s.growths[k].body == body else scale
    return scale
