"""The function that a web page calls to answer the request that a `Player` holds."""

from math import inf

from pliant._compiler.lang import inline
from pliant._compiler.lang.memory import address_of, row_at
from pliant._kernels.maths import clamp
from pliant._kernels.player.edits import cut_links, run_edits
from pliant._kernels.player.memory import grow_arrays, relocate
from pliant._kernels.player.picture import draw, to_world
from pliant._kernels.player.pointers import beckon, press, release
from pliant._kernels.player.properties import share_of, slide
from pliant._kernels.player.stepping import count_steps, take_steps
from pliant._layout import player as k
from pliant._layout.canvas import Canvas
from pliant._layout.player import Player
from pliant._layout.rows import NONE, Header, offset_of
from pliant._layout.state import DONE, FULL, State
from pliant._layout.tables import Particle

_player_at, _header_at = row_at(Player), row_at(Header)
_PARTICLES_AT, _POSITION_AT = offset_of(State, "particles"), offset_of(Particle, "position")
_PIXELS_AT = offset_of(Canvas, "pixels")


@inline
def _step(p: Player, command: int) -> int:
    if not p.is_counted:
        if command == k.ADVANCE:
            count_steps(p, p.request[1])
        else:
            p.steps_left, p.state.settings.interpolation_alpha = int(p.request[1]), 1.0
    status = take_steps(p, command == k.ADVANCE)
    p.is_counted = status == FULL
    return status


@inline
def _point(p: Player, command: int) -> bool:
    request, pointer = p.request, int(p.request[1])
    if command == k.PRESS:
        reach = request[4] / p.drawing.viewport.scale
        if not press(p, pointer, to_world(p, request[2], request[3]), reach):
            return False
        request[1] = p.targets[pointer].row != NONE
    elif command == k.MOVE:
        p.pointers[pointer].goal = to_world(p, request[2], request[3])
    elif command == k.RELEASE:
        return release(p, pointer)
    elif command == k.CUT:
        return cut_links(
            p, to_world(p, request[1], request[2]), to_world(p, request[3], request[4])
        )
    else:
        beckon(p.state, to_world(p, request[1], request[2]))
    return True


@inline
def _answer(p: Player, command: int) -> bool:
    request, s = p.request, p.state
    if command == k.DRAW:
        if not draw(p, int(request[1]), int(request[2])):
            return False
        request[1] = _header_at(address_of(p.canvas) + _PIXELS_AT).address
    elif command == k.POSITIONS:
        header = _header_at(address_of(s) + _PARTICLES_AT)
        request[1], request[2] = header.address + _POSITION_AT * (header.capacity + 1), header.count
    elif command == k.TIME:
        request[1] = s.settings.steps * s.settings.dt
    elif command == k.KEY:
        return run_edits(p, p.keys[int(request[1])])
    elif command == k.SHARE:
        slider = p.sliders[int(request[1])]
        request[1] = share_of(p, slider) if slider.share == slider.goal else slider.goal
    elif command == k.SLIDE:
        slider = p.sliders[int(request[1])]
        slider.share, slider.goal = clamp(share_of(p, slider), 0.0, 1.0), request[2]
        slide(p, slider, inf if request[3] != 0.0 else 0.0)
    else:
        return _point(p, command)
    return True


def play(address: int) -> int:
    p = _player_at(address)
    command = int(p.request[0])
    if command == k.START:
        relocate(p)
        return DONE
    if command in (k.STEP, k.ADVANCE):
        status = _step(p, command)
    else:
        status = DONE if _answer(p, command) else FULL
    return grow_arrays(p) if status == FULL else status
