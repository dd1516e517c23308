"""Everything that a key or a button does, by name."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import radians

from pliant._playground.editor import arranging
from pliant._playground.editor.document import EMPTY
from pliant._playground.editor.editor import OVERLAYS, Editor
from pliant._playground.editor.tools import TOOLBAR

ZOOM_STEP = GROWTH = 1.25
TURN = radians(15)


@dataclass(frozen=True)
class Command:
    group: str
    label: str
    keys: tuple[str, ...]  # as `pygame.key.name` gives them, after any "ctrl+" and "shift+"
    run: Callable[[Editor], object]
    interrupts: bool = True  # whether it ends a drag that is under way
    needs_view: bool = False  # whether it must wait until the scene is on show

    def key_in(self, editor: Editor) -> str:
        """The first of its keys that the scene leaves free. Shift takes any back from the scene."""
        taken = editor.session.keys
        return next((key for key in self.keys if key not in taken), f"shift+{self.keys[0]}")


def _showing(dialog: str) -> Callable[[Editor], None]:
    return lambda editor: setattr(editor, "dialog", dialog)


def _choose(name: str, editor: Editor) -> None:
    editor.pointer.choose(name)


def _arrange(name: str, editor: Editor, **change: float) -> None:
    if editor.session.viewport.y_up and "angle" in change:
        change["angle"] *= -1
    arranging.transform(editor.session, f"the {name}", **change)


def _toggle_snapping(editor: Editor) -> None:
    editor.pointer.snaps = not editor.pointer.snaps


def _toggle_inspector(editor: Editor) -> None:
    editor.shows_inspector = not editor.shows_inspector


_file, _edit, _time = (partial(Command, group) for group in ("Files", "Editing", "Time"))
_view = partial(Command, "View", interrupts=False)

COMMANDS: dict[str, Command] = {
    **{
        tool.name: Command(
            "Tools", tool.name.capitalize(), (tool.key,), partial(_choose, tool.name)
        )
        for group in TOOLBAR
        for tool in group
    },
    "gallery": _file("Gallery", ("ctrl+g",), _showing("gallery")),
    "new": _file("Empty scene", ("ctrl+n",), lambda e: e.open(EMPTY)),
    "open": _file("Open", ("ctrl+o",), _showing("open")),
    "save": _file("Save", ("ctrl+s",), Editor.save),
    "save as": _file("Save as", ("ctrl+shift+s",), _showing("save")),
    "record": _file("Record, or stop", ("ctrl+r",), Editor.toggle_recording),
    "next": _file("Next scene", ("tab", "right"), lambda e: e.switch(1)),
    "previous": _file("Previous scene", ("shift+tab", "left"), lambda e: e.switch(-1)),
    "quit": _file("Quit", ("ctrl+q",), Editor.quit),
    "undo": _edit("Undo", ("ctrl+z",), lambda e: e.session.undo()),
    "redo": _edit("Redo", ("ctrl+y", "ctrl+shift+z"), lambda e: e.session.redo()),
    "select all": _edit("Select all", ("ctrl+a",), Editor.select_all),
    "copy": _edit("Copy", ("ctrl+c",), Editor.copy),
    "cut": _edit("Cut", ("ctrl+x",), Editor.cut),
    "paste": _edit("Paste", ("ctrl+v",), Editor.paste, needs_view=True),
    "duplicate": _edit("Duplicate", ("ctrl+d",), Editor.duplicate, needs_view=True),
    "mirror": _edit("Mirror", ("ctrl+m",), partial(_arrange, "mirroring", mirror=True)),
    "turn left": _edit("Turn left", ("ctrl+left",), partial(_arrange, "turn", angle=-TURN)),
    "turn right": _edit("Turn right", ("ctrl+right",), partial(_arrange, "turn", angle=TURN)),
    "smaller": _edit("Smaller", ("ctrl+down",), partial(_arrange, "resizing", scale=1 / GROWTH)),
    "larger": _edit("Larger", ("ctrl+up",), partial(_arrange, "resizing", scale=GROWTH)),
    "snap": _edit("Snap to a grid", ("ctrl+e",), _toggle_snapping),
    "remove": _edit("Remove", ("delete", "backspace"), Editor.remove_selection),
    "back out": _edit("Back out, or quit", ("escape",), Editor.back_out, interrupts=False),
    "pause": _time("Pause, or play", ("space", "p"), Editor.toggle_pause, interrupts=False),
    "step": _time("One step", (".",), Editor.single_step, interrupts=False),
    "step back": _time("One step back", (",",), lambda e: e.session.step_back()),
    "slower": _time("Slower", ("[",), lambda e: e.change_speed(-1), interrupts=False),
    "faster": _time("Faster", ("]",), lambda e: e.change_speed(1), interrupts=False),
    "start": _time("Back to the start", ("home",), Editor.back_to_start),
    "start here": _time("Start from here", ("ctrl+home",), lambda e: e.session.start_from_here()),
    "restart": _time("Revert to the file", ("r",), lambda e: e.session.restart()),
    "fit": _view("Fit", ("f",), lambda e: e.session.viewport.fit(e.session.world), needs_view=True),
    "zoom in": _view(
        "Zoom in", ("+", "="), lambda e: e.session.viewport.zoom(ZOOM_STEP), needs_view=True
    ),
    "zoom out": _view(
        "Zoom out", ("-",), lambda e: e.session.viewport.zoom(1 / ZOOM_STEP), needs_view=True
    ),
    "follow": _view("Follow", ("ctrl+f",), Editor.toggle_following),
    "inspector": _view("Inspector", ("i",), _toggle_inspector),
    "help": _view("Keys", ("f1", "?"), _showing("help"), interrupts=True),
    **{
        name: _view(name.capitalize(), (f"f{number}",), partial(Editor.toggle_overlay, name=name))
        for number, name in enumerate(OVERLAYS, 2)
    },
}


def run(editor: Editor, name: str) -> None:
    command = COMMANDS[name]
    if command.interrupts:
        editor.pointer.cancel()
    if editor.is_ready or not command.needs_view:
        with editor.notice.reporting():
            command.run(editor)


def press(editor: Editor, key: str) -> None:
    """The scene's keys come before the editor's."""
    with editor.notice.reporting():
        if editor.session.press_scene_key(key):
            return
        for spelling in (key, key.removeprefix("shift+")):
            for name, command in COMMANDS.items():
                if spelling in command.keys:
                    run(editor, name)
                    return
