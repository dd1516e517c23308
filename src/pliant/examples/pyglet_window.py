"""A world drawn on the GPU by pyglet. Drag things with the mouse."""

import numpy as np
import pyglet

import pliant

world = pliant.World(bounds=(0, 0, 800, 600))
squares = np.indices((6, 6)).sum(axis=0) % 2
picture = np.array([(255, 190, 72), (240, 90, 90)], np.uint8)[squares]  # or a file's name
pliant.Jelly(world, [(120, 200), (300, 160), (340, 340), (160, 380)], style={"image": picture})
rope = pliant.Rope(world, (500, 40), (700, 120), pin="start")
blob = pliant.Blob(world, (700, 170), 45)
world.add_link(rope.particles[-1], blob.nearest(rope.particles[-1].position))

# Triangles have hard edges unless the window smooths them.
window = pyglet.window.Window(
    800, 600, config=pyglet.gl.Config(sample_buffers=1, samples=4, double_buffer=True)
)
camera = pliant.draw.Camera(window.get_size())
camera.fit(world)
grab: pliant.Grab | None = None


def under_mouse(x: int, y: int) -> np.ndarray:
    return camera.to_world((x, window.height - y))  # pyglet counts from the bottom


@window.event
def on_draw() -> None:
    pliant.draw.pyglet(window, world, camera=camera, background="#171b2b")


@window.event
def on_mouse_press(x: int, y: int, button: int, modifiers: int) -> None:
    global grab
    grab = grab or world.grab(under_mouse(x, y))


@window.event
def on_mouse_drag(x: int, y: int, dx: int, dy: int, buttons: int, modifiers: int) -> None:
    if grab:
        grab.move_to(under_mouse(x, y))


@window.event
def on_mouse_release(x: int, y: int, button: int, modifiers: int) -> None:
    global grab
    if grab:
        grab.release()
    grab = None


pyglet.clock.schedule_interval(world.advance, 1 / 60)
pyglet.app.run()
