"""Questions and file choosers, one at a time."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from imgui_bundle import imgui

from shadeloom.formats.files import accessing
from shadeloom.playground.problems import Problems
from shadeloom.playground.session import ACTION

Answers = dict[str, Callable[[], object] | None]
_WIDTH_EMS = 32


@dataclass
class _Question:
    title: str
    text: str
    answers: Answers

    def show(self) -> Callable[[], object] | None:
        """What to do, once that is chosen. Escape gives the last answer."""
        imgui.text_wrapped(self.text)
        imgui.spacing()
        chosen = list(self.answers)[-1] if imgui.is_key_pressed(imgui.Key.escape, False) else None
        for label in self.answers:
            chosen = label if imgui.button(label) else chosen
            imgui.same_line()
        return (self.answers[chosen] or _nothing) if chosen else None


@dataclass
class _Chooser:
    title: str
    verb: str
    extensions: tuple[str, ...]
    then: Callable[[Path], object]
    folder: Path
    name: str = ""
    _listed: tuple[Path, list[str], str] | None = field(default=None, init=False)

    def show(self) -> Callable[[], object] | None:
        names, trouble = self._listing()
        imgui.text_wrapped(printable(trouble or str(self.folder)))
        done = False
        imgui.begin_child("files", (0, imgui.get_font_size() * 16), imgui.ChildFlags_.frame_style)
        for name in names:
            if imgui.selectable(
                printable(name), name == self.name, imgui.SelectableFlags_.allow_double_click
            )[0]:
                if name.endswith("/"):
                    self.folder = (self.folder / name).resolve()
                else:
                    self.name, done = name, imgui.is_mouse_double_clicked(imgui.MouseButton_.left)
        imgui.end_child()
        if imgui.is_window_appearing():
            imgui.set_keyboard_focus_here()
        imgui.set_next_item_width(-1)
        changed, text = imgui.input_text_with_hint("##file", "a name or a path", printable(self.name))
        self.name = text if changed else self.name
        done |= imgui.is_item_deactivated() and imgui.is_key_pressed(imgui.Key.enter, False)
        done |= imgui.button(self.verb)
        imgui.same_line()
        if imgui.button("Cancel") or imgui.is_key_pressed(imgui.Key.escape, False):
            return _nothing
        path = self.folder / os.path.expanduser(self.name)  # noqa: PTH111 (pathlib's raises for ~nobody)
        if done and os.path.isdir(path):  # noqa: PTH112 (and its is_dir for a name too long)
            self.folder, self.name = path.resolve(), ""
        elif done:
            return lambda: self.then(
                path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
            )
        return None

    def _listing(self) -> tuple[list[str], str]:
        if self._listed is None or self._listed[0] != self.folder:
            names, problems = [], Problems()
            with problems.noting(self.folder), accessing(self.folder, "read"):
                names = [each.name + "/" * each.is_dir() for each in self.folder.iterdir()]
            wanted = [
                n for n in names if n[0] != "." and n.lower().endswith(("/", *(self.extensions or [""])))
            ]
            wanted.sort(key=lambda name: (not name.endswith("/"), name.lower()))
            self._listed = self.folder, ["../", *wanted], "".join(problems.values())
        return self._listed[1:]


class Dialogs:
    def __init__(self, problems: Problems) -> None:
        self._problems, self._folder = problems, Path.cwd()
        self.current: _Question | _Chooser | None = None

    def ask(self, title: str, text: str, answers: Answers) -> None:
        self.current = _Question(title, printable(text), answers)

    def open_file(self, title: str, extensions: tuple[str, ...], then: Callable[[Path], object]) -> None:
        self.current = _Chooser(title, "Open", extensions, then, self._folder)

    def save_file(
        self, title: str, name: str, extensions: tuple[str, ...], then: Callable[[Path], object]
    ) -> None:
        """A name with none of the extensions gains the first. It asks before replacing a file."""

        def chosen(path: Path) -> None:
            if path.suffix.lower() not in extensions:
                path = path.with_name(path.name + extensions[0])
            if path.exists():
                self.ask(
                    title, f"{path} exists. Replace it?", {"Replace": lambda: then(path), "Cancel": None}
                )
            else:
                then(path)

        self.current = _Chooser(title, "Save", extensions, chosen, self._folder, name)

    def show(self) -> None:
        if (dialog := self.current) is None:
            return
        name = f"{dialog.title}###{type(dialog).__name__}"
        if not imgui.is_popup_open(name):
            imgui.open_popup(name)
        imgui.set_next_window_pos(imgui.get_main_viewport().get_center(), imgui.Cond_.always, (0.5, 0.4))
        imgui.set_next_window_size((imgui.get_font_size() * _WIDTH_EMS, 0))
        if not imgui.begin_popup_modal(name, None, imgui.WindowFlags_.no_resize)[0]:
            return
        if action := dialog.show():
            imgui.close_current_popup()
            self.current, self._folder = None, getattr(dialog, "folder", self._folder)
            with self._problems.noting(ACTION):
                action()
        imgui.end_popup()


def _nothing() -> None:
    pass


def printable(name: str) -> str:
    """A file's name need not be Unicode."""
    return name.encode(errors="replace").decode()
