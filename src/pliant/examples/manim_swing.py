"""A world as a mobject, with a label and a trail of manim's own.

manim -ql manim_swing.py Swing
"""

from manim import DOWN, YELLOW, FadeIn, Scene, Text, TracedPath

import pliant


class Swing(Scene):
    def construct(self) -> None:
        world = pliant.World(gravity=(0, -9.81))
        rope = pliant.Rope(world, (0, 0), (2, 0), pin="start", mass=0.1)
        blob = pliant.Blob(world, (2.35, 0), 0.3, name="bob")
        world.add_link(rope.particles[-1], blob.nearest((2, 0)))

        swing = pliant.draw.manim(world, view=(-3.2, -3.2, 3.2, 0.4))
        bob = swing.world["bob"]  # the mobject plays a copy
        label = Text("1 kg", font_size=30)
        label.add_updater(lambda text: text.move_to(swing.point(bob) + DOWN), call_updater=True)

        self.play(FadeIn(swing), run_time=0.5)
        self.add(label, TracedPath(lambda: swing.point(bob), stroke_color=YELLOW))
        self.wait(2)
        swing.speed = 0.25
        self.wait(1)
