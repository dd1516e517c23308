"""A world as vertex, UV and index arrays, which any GPU renderer can take."""

from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pliant._base.colors import parse_color
from pliant._world.world import World
from pliant.draw._painters.tessellation import tessellated
from pliant.draw._picture import shapes
from pliant.draw._shapes import Triangles
from pliant.draw._viewing.camera import Camera, projection_for

WHITE = np.full((1, 1, 4), 255, np.uint8)
WHITE.flags.writeable = False


@dataclass(frozen=True, eq=False)
class Mesh:
    """Triangles for one draw call. A pixel is the image's colour times the vertices'."""

    vertices: NDArray[np.float32]
    """`(n, 2)`, in pixels from the picture's top left."""
    uvs: NDArray[np.float32]
    """`(n, 2)`, from `(0, 0)` at the start of the image's first row to `(1, 1)`."""
    colors: NDArray[np.uint8]
    """`(n, 4)`, RGBA, not premultiplied."""
    indices: NDArray[np.uint32]
    """`(m, 3)`, wound either way."""
    image: NDArray[np.uint8]
    """`(height, width, 4)`, the same array in every frame. One white pixel if there is none."""
    smooth: bool
    """Whether to filter the image, or else take the nearest pixel."""
    repeats: bool
    """Whether the image repeats along u. Otherwise its edge goes on."""


def meshes(world: World, camera: Camera, *, background: Any = None) -> list[Mesh]:
    """What the camera sees, to be drawn in order with alpha blending, and no culling or depth.

    `background` is not drawn. It is what they will be drawn on, which links and pins then suit.
    """
    color = None if background is None else parse_color("background", background)
    batches = [
        batch if isinstance(batch, Triangles) else tessellated(batch)
        for batch in shapes(world, projection_for(world, camera), color, camera.size)
        if len(batch.points)
    ]
    made = [_joined(list(run)) for _, run in groupby(batches, _material)]
    return [mesh for mesh in made if len(mesh.indices)]


def _material(batch: Triangles) -> Any:
    return batch.texture and (batch.texture.image, batch.texture.smooth, batch.texture.repeats)


def _joined(batches: list[Triangles]) -> Mesh:
    def pairs(planes: list[Any]) -> NDArray[np.float32]:
        return np.concatenate(planes).astype(np.complex64).view(np.float32).reshape(-1, 2)

    starts, texture = np.cumsum([0, *(len(b.points) for b in batches)]), batches[0].texture
    corners = [batch.corners + start for batch, start in zip(batches, starts, strict=False)]
    colors = np.vstack([np.broadcast_to(b.colors, (len(b.points), 4)) for b in batches])
    return Mesh(
        pairs([batch.points for batch in batches]),
        pairs([b.texture.uvs if b.texture else np.zeros(len(b.points)) for b in batches]),
        (colors + 0.5).astype(np.uint8),
        np.vstack(corners).astype(np.uint32),
        texture.image.pixels if texture else WHITE,
        smooth=bool(texture and texture.smooth),
        repeats=bool(texture and texture.repeats),
    )
