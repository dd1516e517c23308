"""A double pendulum in metres, with its trail and its energy, animated by matplotlib."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.animation import FuncAnimation

import pliant

SECONDS, FPS = 6, 30

world = pliant.World(gravity=(0, -9.81), substeps=32)
pivot = world.add_particle((0, 0), pinned=True)
upper = world.add_particle((1, 0), style={"size": 0.2, "color": "tomato"})
lower = world.add_particle((1, 1), style={"size": 0.2, "color": "turquoise"})
world.add_link(pivot, upper)
world.add_link(upper, lower)

figure, (stage, graph) = plt.subplots(1, 2, figsize=(9, 4), layout="constrained")
pliant.draw.matplotlib(stage, world, view=(-2.2, -2.2, 2.2, 2.2))
stage.set(xlabel="x (m)", ylabel="y (m)")
graph.set(xlim=(0, SECONDS), ylim=(-32, 42), xlabel="time (s)", ylabel="energy (J)")
[trail] = stage.plot([], [], color="turquoise", linewidth=1, zorder=-1)
curves = [graph.plot([], [], label=name)[0] for name in ("kinetic", "potential", "total")]
graph.legend(loc="upper right")
history: list[tuple[float, ...]] = []


def update(frame: int) -> None:
    world.advance(max(frame / FPS - world.time, 0))
    energies = world.kinetic_energy, world.potential_energy, world.energy
    history.append((world.time, *lower.position, *energies))
    time, x, y, *columns = np.transpose(history)
    trail.set_data(x, y)
    for curve, column in zip(curves, columns, strict=True):
        curve.set_data(time, column)


animation = FuncAnimation(figure, update, SECONDS * FPS, interval=1000 / FPS, repeat=False)
plt.show()
