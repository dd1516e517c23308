"""Frames the world in a picture of any size, and draws it."""

from pliant._compiler.lang import inline, kernel, resize, vec
from pliant._compiler.lang.calls import call_entry
from pliant._kernels.maths import norm, vmax, vmin
from pliant._kernels.player.cells import read_point
from pliant._layout.drawing import NOMINAL_DIAGONAL
from pliant._layout.player import BUILD_SHAPES, PAINT, Player
from pliant._layout.rows import NONE, WIDTH, Vec
from pliant._layout.state import DONE, TABLE_NUMBERS

LIQUIDS = TABLE_NUMBERS["liquids"]


@inline
def to_world(p: Player, x: float, y: float) -> Vec:
    view = p.drawing.viewport
    return view.center + (vec(x, y) - view.middle) * vec(1.0, view.flip) / view.scale


@kernel
def follow(p: Player) -> None:
    """After a step: ease toward the thing, and stay within the bounds where the picture fits."""
    framing, settings, view = p.framing, p.state.settings, p.drawing.viewport
    goal, total, framing.previous = vec(0.0, 0.0), 0.0, framing.center
    for i in range(len(p.followed)):
        point = p.followed[i]
        if p.targets[point.target].table == LIQUIDS:
            for k in range(len(p.state.liquid_particles)):
                if p.state.liquid_particles[k].liquid == p.targets[point.target].row:
                    goal, total = goal + p.state.liquid_particles[k].position, total + 1.0
        elif p.targets[point.target].row != NONE:
            goal += read_point(p, point.position, point.target) * point.weight
            total += point.weight
    if total > 0.0:
        shown, goal = view.high / view.scale, goal / total
        leash = shown * framing.leash
        center = goal + vmin(vmax((framing.center - goal) * framing.kept, -leash), leash)
        inset = vmin(shown, settings.high - settings.low) / 2.0
        inside = vmin(vmax(center, settings.low + inset), settings.high - inset)
        framing.center = inside if settings.bounded else center


@inline
def draw(p: Player, width: int, height: int) -> bool:
    """False if some array needs more room first."""
    c, view, framing, blocks = (
        p.canvas,
        p.drawing.viewport,
        p.framing,
        height * (width // WIDTH + 1),
    )
    fits = resize(c.pixels, width * height) & resize(c.cells, 2 * WIDTH * blocks)
    if not fits & resize(c.carries, 2 * blocks) & resize(c.crossed, blocks // 64 + 1):
        return False
    c.width, c.height, c.pitch, c.next_shape = width, height, width, 0
    lag, size = 1.0 - p.state.settings.interpolation_alpha, vec(width, height)
    scale = min(width / framing.size.x, height / framing.size.y)
    view.center = framing.center + (framing.previous - framing.center) * lag
    view.high, view.middle, view.scale = size, size / 2.0, scale * framing.zoom
    view.dot = max(norm(framing.size) * scale / NOMINAL_DIAGONAL, 0.5)
    if call_entry(p.code[BUILD_SHAPES], p.drawing) != DONE:
        return False
    while call_entry(p.code[PAINT], c) != DONE:
        c.next_shape += 1  # its picture was not in use when the page was made
    return True
