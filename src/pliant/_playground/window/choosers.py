"""The dialogs that choose a file: to open, to save a scene as, and to save a recording as."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from pygame import Event, Rect
from pygame_gui import UI_SELECTION_LIST_DOUBLE_CLICKED_SELECTION, UI_SELECTION_LIST_NEW_SELECTION
from pygame_gui.elements import UISelectionList

from pliant import PliantError
from pliant._playground.editor import recording
from pliant._playground.editor.browsing import PICTURE_EXTENSIONS, Browser
from pliant._playground.editor.document import PAGE, SCENE_EXTENSIONS
from pliant._playground.editor.editor import Editor
from pliant._playground.window import theme
from pliant._playground.window.dialog import Dialog
from pliant._playground.window.widgets import Button, Entry, WidgetManager, label

ROW, GAP = 32, 10


class Chooser(Dialog):
    def __init__(
        self,
        manager: WidgetManager,
        editor: Editor,
        title: str,
        verb: str,
        extensions: Sequence[str],
        name: str,
    ) -> None:
        super().__init__(manager, editor, title, (580, 500))
        self._browser, self._problem = Browser(editor.folder, extensions), ""
        room, row, gap = self.room, manager.px(ROW), manager.px(GAP)
        self.foot = Rect(room.left, room.bottom - row, room.width, row)
        remark = self.foot.move_to(height=manager.px(28), bottom=self.foot.top)
        field = self.foot.move_to(bottom=remark.top)
        place = room.move_to(height=manager.px(24))
        label(manager, place, self._folder_name, color=theme.MUTED)
        label(manager, remark, lambda: self._problem, color=theme.HARM)
        files = Rect(room.left, place.bottom + 2, room.width, field.top - gap - place.bottom)
        self.files = UISelectionList(files, [], manager)
        self.entry = Entry(manager, field, name, self._submit)
        self.entry.offer(name, len(Path(name).stem))
        main = self.foot.move_to(width=manager.px(88), right=room.right)
        self.buttons[verb] = Button(manager, main, self._confirm, text=verb, kind="primary")
        cancel = main.move(-main.width - gap, 0)
        self.buttons["Cancel"] = Button(manager, cancel, self.close, text="Cancel", kind="plain")
        self._list()

    def _folder_name(self) -> str:
        name = str(self._browser.folder)
        return name if len(name) < 52 else f"…{name[-50:]}"

    def _list(self) -> None:
        kinds = {True: "#folder", False: "#file"}
        self.files.set_item_list([(n, kinds[n.endswith("/")]) for n in self._browser.listing()])

    def _confirm(self) -> None:
        self._submit(self.entry.get_text())

    def _submit(self, typed: str) -> None:
        self._problem = ""
        try:
            if (path := self._browser.choose(typed)) is None:
                self._list()
                if typed == self.entry.get_text():
                    self.entry.offer("")
            elif self.accept(path):
                self.editor.folder = path.parent
                self.close()
        except PliantError as error:
            self._problem = str(error)

    def accept(self, path: Path) -> bool:
        """Whether the dialog is done."""
        raise NotImplementedError

    def handle(self, event: Event) -> None:
        if event.type == UI_SELECTION_LIST_NEW_SELECTION and event.text.endswith("/"):
            self._submit(f"./{event.text}")
        elif event.type == UI_SELECTION_LIST_NEW_SELECTION:
            self.entry.offer(event.text)
        elif event.type == UI_SELECTION_LIST_DOUBLE_CLICKED_SELECTION:
            self._submit(f"./{event.text}")


class OpenDialog(Chooser):
    def __init__(self, manager: WidgetManager, editor: Editor) -> None:
        title, extensions = "Open a scene, or add a picture", SCENE_EXTENSIONS + PICTURE_EXTENSIONS
        super().__init__(manager, editor, title, "Open", extensions, "")

    def accept(self, path: Path) -> bool:
        if not os.path.isfile(path):
            raise PliantError(f"there is no file {path.name!r} here")
        self.editor.drop(path)
        return True


class Saver(Chooser):
    """It offers each format by name, and asks before it replaces a file."""

    def __init__(
        self, manager: WidgetManager, editor: Editor, title: str, formats: dict[str, str], name: str
    ) -> None:
        super().__init__(manager, editor, title, "Save", tuple(formats), name)
        self._asked_about: Path | None = None
        for number, (extension, words) in enumerate(formats.items()):
            rect = self.foot.move_to(width=manager.px(72)).move(number * manager.px(76), 0)
            act, chosen = partial(self._rename, extension), partial(self._has, extension)
            self.buttons[words] = Button(manager, rect, act, text=words, kind="chip", chosen=chosen)

    def _has(self, extension: str) -> bool:
        return self.entry.get_text().lower().endswith(extension)

    def _rename(self, extension: str) -> None:
        name = self.entry.get_text()
        stem = name.rpartition(".")[0] if any(map(self._has, self._browser.extensions)) else name
        self.entry.offer(stem + extension, len(stem))

    def accept(self, path: Path) -> bool:
        if os.path.exists(path) and self._asked_about != path:
            self._asked_about = path
            raise PliantError(f"{path.name} is already there. Save again to replace it")
        return self.write(path)

    def write(self, path: Path) -> bool:
        raise NotImplementedError


class SaveDialog(Saver):
    def __init__(self, manager: WidgetManager, editor: Editor) -> None:
        document = editor.session.document
        name = document.file.name if document.file else f"{document.scene.name}.toml"
        formats = dict(zip(SCENE_EXTENSIONS, ("Scene", "JSON", "Snapshot"), strict=True))
        formats[PAGE] = "Web page"
        super().__init__(manager, editor, "Save the scene", formats, name)
        self._this_moment = False
        if document.design.has_run:
            size = manager.px(120), manager.px(24)
            place = Rect((0, 0), size).move_to(topright=self.room.topright)
            self.buttons["This moment"] = Button(
                manager,
                place,
                lambda: setattr(self, "_this_moment", not self._this_moment),
                text="This moment",
                kind="chip",
                chosen=lambda: self._this_moment,
                tip="Save things as they are now, and not as they start",
            )
        if document.would_overwrite:
            self._problem = f"{name} has been changed by another program"

    def write(self, path: Path) -> bool:
        save = self.editor.export if path.suffix.lower() == PAGE else self.editor.save_as
        return save(path, this_moment=self._this_moment)


class RecordingDialog(Saver):
    def __init__(self, manager: WidgetManager, editor: Editor) -> None:
        assert editor.recording is not None
        self._recording = editor.recording
        title, name = f"Save {self._recording.seconds:.1f} s of recording", self._recording.name
        formats = dict(zip(recording.EXTENSIONS, ("GIF", "MP4", "WebP"), strict=True))
        super().__init__(manager, editor, title, formats, f"{name}.gif")
        cancel = self.buttons["Cancel"].relative_rect
        place = Rect(cancel).move(-cancel.width - manager.px(GAP), 0)
        self.buttons["Discard"] = Button(
            manager, place, self._discard, text="Discard", kind="plain"
        )

    def _discard(self) -> None:
        self.editor.discard_recording()
        self.close()

    def write(self, path: Path) -> bool:
        self._recording.write(path)
        return True
