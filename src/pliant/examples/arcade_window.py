"""`pliant.draw.meshes` through arcade's own GL layer: a pattern for any GPU renderer."""

from typing import Any

import arcade
import numpy as np
from arcade.gl import BufferDescription

import pliant

VERTEX = """#version 330
in vec2 position; in vec2 uv; in vec4 color;
out vec2 place; out vec4 tint;
uniform vec2 size;
void main() {
    gl_Position = vec4((position / size * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
    place = uv;
    tint = color;
}"""
FRAGMENT = """#version 330
in vec2 place; in vec4 tint;
out vec4 pixel;
uniform sampler2D image;
void main() { pixel = texture(image, place) * tint; }"""


class Game(arcade.Window):
    def __init__(self, world: pliant.World) -> None:
        super().__init__(800, 600, "pliant in arcade")
        self.world, self.textures = world, dict[tuple[int, bool, bool], Any]()
        self.lens = pliant.draw.Camera(self.get_size())
        self.lens.fit(world)
        self.program = self.ctx.program(vertex_shader=VERTEX, fragment_shader=FRAGMENT)
        self.program["size"] = self.lens.size

    def on_update(self, seconds: float) -> None:
        self.world.advance(seconds)

    def on_draw(self) -> None:
        self.clear(color=(23, 27, 43))
        with self.ctx.enabled(self.ctx.BLEND):
            for mesh in pliant.draw.meshes(self.world, self.lens):
                self.texture_of(mesh).use(0)
                self.geometry_of(mesh).render(self.program)

    def geometry_of(self, mesh: pliant.draw.Mesh) -> Any:
        def attribute(name: str, layout: str, array: np.ndarray) -> BufferDescription:
            return BufferDescription(self.ctx.buffer(data=array.tobytes()), layout, [name])

        attributes = [
            attribute("position", "2f", mesh.vertices),
            attribute("uv", "2f", mesh.uvs),
            attribute("color", "4f1", mesh.colors),
        ]
        return self.ctx.geometry(attributes, self.ctx.buffer(data=mesh.indices.tobytes()))

    def texture_of(self, mesh: pliant.draw.Mesh) -> Any:
        ctx, key = self.ctx, (id(mesh.image), mesh.smooth, mesh.repeats)
        if key not in self.textures:
            texture = ctx.texture(
                mesh.image.shape[1::-1],
                data=mesh.image.tobytes(),
                filter=(ctx.LINEAR if mesh.smooth else ctx.NEAREST,) * 2,
                wrap_x=ctx.REPEAT if mesh.repeats else ctx.CLAMP_TO_EDGE,
                wrap_y=ctx.CLAMP_TO_EDGE,
            )
            self.textures[key] = texture, mesh.image  # kept, so that its id stays its own
        return self.textures[key][0]


world = pliant.World(bounds=(0, 0, 800, 600))
squares = np.indices((6, 6)).sum(axis=0) % 2
picture = np.array([(255, 190, 72), (240, 90, 90)], np.uint8)[squares]  # or a file's name
pliant.Jelly(world, [(120, 200), (300, 160), (340, 340), (160, 380)], style={"image": picture})
pliant.Cloth(world, (450, 40), (280, 300), pin="corners", style="turquoise")
Game(world).run()
