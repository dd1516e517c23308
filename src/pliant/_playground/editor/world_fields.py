"""The inspector's rows for the world."""

import pliant
from pliant._playground.editor.fields import Section, SliderField, ToggleField, attribute
from pliant._playground.editor.session import Session
from pliant._playground.editor.viewport import GRAVITY


def world_section(session: Session) -> Section:
    world, viewport = session.world, session.viewport
    most = max(3 * GRAVITY * viewport.unit, *abs(world.gravity))
    gale = 1000 * viewport.unit

    def pull(label: str, axis: int, sign: int) -> SliderField:
        def set_pull(value: float) -> None:
            gravity = world.gravity.copy()
            gravity[axis] = sign * value
            world.gravity = gravity

        return SliderField(label, lambda: sign * world.gravity[axis], set_pull, -most, most)

    def winds() -> list[pliant.Wind]:
        return [field for field in world.fields if isinstance(field, pliant.Wind)]

    def blow(speed: float) -> None:
        if not winds():
            world.add_wind((speed, 0), drag=1, gust_size=300 * viewport.unit)
        wind = winds()[0]
        wind.velocity = speed, wind.velocity[1]
        if not (wind.velocity.any() or wind.name):
            wind.remove()  # or still air would go on dragging

    def wall(on: bool) -> None:
        world.bounds = viewport.home if on else None

    fields = [
        pull("Gravity", 1, -1 if viewport.y_up else 1),
        pull("Sideways", 0, 1),
        SliderField("Wind", lambda: next((w.velocity[0] for w in winds()), 0), blow, -gale, gale),
        SliderField("Air drag", *attribute(world, "drag"), 0, 10, curve=2.5),
        SliderField("Friction", *attribute(world, "friction"), 0, 2),
        SliderField("Substeps", *attribute(world, "substeps"), 1, 32, whole=True),
        ToggleField("Walls", lambda: world.bounds is not None, wall),
        ToggleField("Things may sleep", *attribute(world, "sleep")),
    ]
    return Section("World", fields)
