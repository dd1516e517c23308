"""Drawing with pyglet, on the GPU."""

from typing import Any
from weakref import WeakKeyDictionary, ref

import numpy as np

from pliant._base import check
from pliant._base.colors import parse_color
from pliant._base.libraries import PIL
from pliant._errors import BadTypeError
from pliant._world.world import World
from pliant.draw._adapters.meshes import Mesh, meshes
from pliant.draw._extras import need
from pliant.draw._viewing.camera import Camera

VERTEX = """#version 330 core
in vec2 position; in vec2 uv; in vec4 color;
out vec2 place; out vec4 tint;
uniform vec2 size;
void main() {
    gl_Position = vec4((position / size * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
    place = uv;
    tint = vec4(color.rgb * color.a, color.a);
}"""
FRAGMENT = """#version 330 core
in vec2 place; in vec4 tint;
out vec4 pixel;
uniform sampler2D image;
void main() { pixel = texture(image, place) * tint; }"""

_painters: WeakKeyDictionary[Any, "GlPainter"] = WeakKeyDictionary()


def pyglet(
    window: Any, world: World, *, camera: Camera | None = None, background: Any = None
) -> None:
    """Draw a world in a `pyglet.window.Window`, from its `on_draw`.

    The camera's picture fills the viewport. With none, a unit of the world is a pixel, from the
    top left. Given a `background` colour, it clears the window first.
    """
    if not isinstance(window, need("pyglet.window", "pyglet", "pliant.draw.pyglet").BaseWindow):
        raise BadTypeError(f"window must be a pyglet Window, not {check.show(window)}")
    camera = Camera(np.maximum(window.get_size(), 1)) if camera is None else camera
    drawn = meshes(world, camera, background=background)
    if window.context not in _painters:
        _painters[window.context] = GlPainter()
    _painters[window.context].paint(drawn, camera.size, background)


class GlPainter:
    """What one OpenGL context keeps from frame to frame. Colours are premultiplied, so that
    filtering brings no dark fringe out of an image's clear pixels."""

    def __init__(self) -> None:
        import pyglet

        self._pyglet: Any = pyglet
        shader = self._pyglet.graphics.shader
        self._program = shader.ShaderProgram(
            shader.Shader(VERTEX, "vertex"), shader.Shader(FRAGMENT, "fragment")
        )
        self._layout = self._pyglet.graphics.vertexarray.VertexArray()
        self._buffers = [self._pyglet.graphics.vertexbuffer.BufferObject(4) for _ in range(4)]
        self._textures: dict[int, tuple[ref[Any], Any]] = {}

    def paint(self, drawn: list[Mesh], size: tuple[int, int], background: Any) -> None:
        gl = self._pyglet.gl
        if background is not None:
            gl.glClearColor(*np.divide(parse_color("background", background), 255))
            gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        self._textures = {
            key: kept for key, kept in self._textures.items() if kept[0]() is not None
        }
        gl.glEnable(gl.GL_BLEND)
        gl.glBlendFunc(gl.GL_ONE, gl.GL_ONE_MINUS_SRC_ALPHA)
        with self._program, self._layout:
            self._program["size"] = size
            for mesh in drawn:
                self._bind_image(mesh)
                self._upload(mesh)
                gl.glDrawElements(gl.GL_TRIANGLES, mesh.indices.size, gl.GL_UNSIGNED_INT, 0)
        gl.glDisable(gl.GL_BLEND)

    def _upload(self, mesh: Mesh) -> None:
        gl = self._pyglet.gl
        arrays: dict[str, Any] = {
            "position": mesh.vertices,
            "uv": mesh.uvs,
            "color": mesh.colors,
            "": mesh.indices,
        }
        for buffer, (name, array) in zip(self._buffers, arrays.items(), strict=True):
            target = gl.GL_ARRAY_BUFFER if name else gl.GL_ELEMENT_ARRAY_BUFFER
            gl.glBindBuffer(target, buffer.id)
            gl.glBufferData(target, array.nbytes, array.ctypes.data, gl.GL_STREAM_DRAW)
            if name:
                slot = self._program.attributes[name]["location"]
                kind = gl.GL_UNSIGNED_BYTE if name == "color" else gl.GL_FLOAT
                gl.glEnableVertexAttribArray(slot)
                gl.glVertexAttribPointer(slot, array.shape[1], kind, name == "color", 0, 0)

    def _bind_image(self, mesh: Mesh) -> None:
        gl = self._pyglet.gl
        gl.glActiveTexture(gl.GL_TEXTURE0)
        if id(mesh.image) not in self._textures:
            picture = PIL.Image.fromarray(mesh.image).convert("RGBa")
            data = self._pyglet.image.ImageData(*picture.size, "RGBA", picture.tobytes())
            self._textures[id(mesh.image)] = ref(mesh.image), data.get_texture()
            gl.glGenerateMipmap(gl.GL_TEXTURE_2D)
        gl.glBindTexture(gl.GL_TEXTURE_2D, self._textures[id(mesh.image)][1].id)
        for setting, value in {
            gl.GL_TEXTURE_MIN_FILTER: gl.GL_LINEAR_MIPMAP_LINEAR if mesh.smooth else gl.GL_NEAREST,
            gl.GL_TEXTURE_MAG_FILTER: gl.GL_LINEAR if mesh.smooth else gl.GL_NEAREST,
            gl.GL_TEXTURE_WRAP_S: gl.GL_REPEAT if mesh.repeats else gl.GL_CLAMP_TO_EDGE,
            gl.GL_TEXTURE_WRAP_T: gl.GL_CLAMP_TO_EDGE,
        }.items():
            gl.glTexParameteri(gl.GL_TEXTURE_2D, setting, value)
