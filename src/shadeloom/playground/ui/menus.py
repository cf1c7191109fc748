"""The menus, their keys, and what they do."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from imgui_bundle import hello_imgui, imgui

from shadeloom.formats.images import READ_EXTENSIONS, WRITTEN_EXTENSIONS
from shadeloom.formats.models import MODEL_EXTENSIONS
from shadeloom.playground.python_text import as_python
from shadeloom.playground.session import ACTION, LOOK_EXTENSIONS, Session
from shadeloom.playground.subjects import SCENES
from shadeloom.playground.ui.dialogs import Answers, Dialogs
from shadeloom.playground.ui.picture_panel import PicturePanel

Action = Callable[[], object]
_PICTURES = (".png", *WRITTEN_EXTENSIONS)


class _Item(NamedTuple):
    label: str
    keys: str
    action: Action


def _chord(keys: str) -> int:
    *modifiers, key = keys.lower().split("+")
    return sum(int(getattr(imgui.Key, name).value) for name in (key, *(f"mod_{each}" for each in modifiers)))


class Menus:
    def __init__(self, session: Session, dialogs: Dialogs, picture: PicturePanel) -> None:
        self._session, self._dialogs, self._picture = session, dialogs, picture
        self.status = ""
        self.screenshot: Path | None = None  # to be taken once no dialog is in the way
        save = self._save_with
        self._menus = {
            "File": [
                _Item("Open picture or model...", "Ctrl+O", self._open_subject),
                _Item("Open look...", "Ctrl+L", partial(self._keeping_changes, self._open_look)),
                _Item("Save look", "Ctrl+S", self._save_look),
                _Item("Save look as...", "Ctrl+Shift+S", self._save_look_as),
                _Item("Save picture...", "Ctrl+P", save("picture", _PICTURES, session.save_picture)),
                _Item(
                    "Save screenshot...",
                    "F12",
                    save("screenshot", _PICTURES, partial(setattr, self, "screenshot")),
                ),
                _Item("Save as a LUT...", "Ctrl+B", save("LUT", (".cube", ".png"), session.save_lut)),
                _Item("Quit", "Ctrl+Q", self.quit),
            ],
            "Edit": [
                _Item("Undo", "Ctrl+Z", partial(session.travel, back=True)),
                _Item("Redo", "Ctrl+Y", partial(session.travel, back=False)),
                _Item("Copy as Python", "Ctrl+C", self._copy),
            ],
            "View": [
                _Item(
                    "Play or pause",
                    "Space",
                    lambda: setattr(session.player, "playing", not session.player.playing),
                ),
                _Item("Before / after", "B", picture.switch_split),
                _Item("Fit", "F", picture.viewport.fit),
            ],
            "Scene": [_Item(name, "", partial(self._open_scene, name)) for name in SCENES],
        }

    def show(self) -> None:
        chosen = None
        listening = self._dialogs.current is None and not imgui.get_io().want_text_input
        for title, items in self._menus.items():
            for item in items:
                if listening and item.keys and imgui.is_key_chord_pressed(_chord(item.keys)):
                    chosen = item
            if imgui.begin_menu(title):
                for item in items:
                    chosen = item if imgui.menu_item(item.label, item.keys, False)[0] else chosen
                imgui.end_menu()
        if chosen:
            self.status = ""
            with self._session.problems.noting(ACTION):
                chosen.action()
        if self._session.newer_look is not None and self._dialogs.current is None:
            keep = partial(setattr, self._session, "newer_look", None)
            self._dialogs.ask(
                "The look's file has changed",
                f"Load {self._session.document.path} again, and discard the changes made here?",
                {"Load it": self._session.take_newer_look, "Keep mine": keep},
            )

    def quit(self) -> None:
        self._keeping_changes(partial(setattr, hello_imgui.get_runner_params(), "app_shall_exit", True))

    def _keeping_changes(self, then: Action) -> None:
        if self._session.document.unsaved:
            answers: Answers = {"Save": partial(self._save_look, then), "Discard": then, "Cancel": None}
            self._dialogs.ask("Unsaved changes", "The look has changes that are not saved.", answers)
        else:
            then()

    def _open_subject(self) -> None:
        self._dialogs.open_file(
            "Open a picture or a model", (*READ_EXTENSIONS, *MODEL_EXTENSIONS), self._open
        )

    def _open(self, name: Path | str) -> None:
        self._session.open_subject(str(name))
        self._picture.viewport.fit()

    def _open_scene(self, name: str) -> None:
        """A look that is still the last scene's own makes way for the new one's."""
        is_untouched = self._session.has_scene_look
        self._open(name)
        if is_untouched:
            self._session.open_look(SCENES[name][1])

    def _open_look(self) -> None:
        self._dialogs.open_file(
            "Open a look", LOOK_EXTENSIONS, lambda path: self._session.open_look(str(path))
        )

    def _save_look(self, then: Action | None = None) -> None:
        if path := self._session.document.path:
            self._write(self._session.save_look, then, path)
        else:
            self._save_look_as(then)

    def _save_look_as(self, then: Action | None = None) -> None:
        self._save_with("look", (".look",), self._session.save_look, then)()

    def _save_with(
        self,
        what: str,
        extensions: tuple[str, ...],
        write: Callable[[Path], object],
        then: Action | None = None,
    ) -> Action:
        name, done = what.lower() + extensions[0], partial(self._write, write, then)
        return partial(self._dialogs.save_file, f"Save the {what}", name, extensions, done)

    def _write(self, write: Callable[[Path], object], then: Action | None, path: Path) -> None:
        write(path)
        self.status = f"Saved {path}"
        if then:
            then()

    def _copy(self) -> None:
        imgui.set_clipboard_text(as_python(self._session.document.look))
        self.status = "Copied the look as Python"
