"""Forward kinematics: where the bones put each particle of their jellies in the coming step."""

from pliant._compiler.lang import inline, kernel, vec
from pliant._kernels.maths import direction, rotate
from pliant._layout.rows import NONE, Vec
from pliant._layout.state import State


@inline
def _pose_of(s: State, k: int) -> tuple[Vec, Vec, Vec, float]:
    """The images of its pivot and of the two axes, and the least `share` on its way to the root."""
    origin, x, y, share = s.bones[k].pivot, vec(1.0, 0.0), vec(0.0, 1.0), 1.0
    while k != NONE:
        bone = s.bones[k]
        turn, size = direction(bone.angle), vec(1.0 / bone.stretch, bone.stretch) * bone.scale
        origin = bone.position + rotate((origin - bone.pivot) * size, turn)
        x, y = rotate(x * size, turn), rotate(y * size, turn)
        share, k = min(share, bone.share), bone.parent
    return origin, x, y, share


@kernel
def pose_bones(s: State) -> None:
    owner, share = NONE, 1.0
    origin = x = y = vec(0.0, 0.0)
    for i in range(len(s.bone_members)):
        member = s.bone_members[i]
        if member.owner != owner:
            owner = member.owner
            origin, x, y, share = _pose_of(s, owner)
        particle = s.particles[member.particle]
        arm = particle.rest_position - s.bones[owner].pivot
        home = origin + x * arm.x + y * arm.y
        if home.x != member.home.x or home.y != member.home.y:
            member.home, particle.sleep_time = home, 0.0
        if member.stiff and particle.pinned:
            particle.target = home + (particle.position - home) * (1.0 - share)
