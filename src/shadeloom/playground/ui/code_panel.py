"""The look as Python, its plan, and the code that each back end generates."""

from imgui_bundle import imgui

from shadeloom.playground.problems import Problems
from shadeloom.playground.python_text import as_python
from shadeloom.playground.session import Session

LANGUAGES = ("Python", "Plan", "GLSL", "LLVM IR")


class CodePanel:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.text = ""
        self._made_for: object = None

    def show(self, language: str, font: imgui.ImFont | None, height: float) -> None:
        player = self._session.player
        state = language, self._session.edition, player.backend, player.source.shape
        if state != self._made_for and not imgui.is_any_item_active():  # not on every step of a drag
            problems = Problems()
            with problems.noting(language):
                self.text = self._written(language)
            self.text, self._made_for = problems.get(language, self.text), state
        if imgui.button("Copy"):
            imgui.set_clipboard_text(self.text)
        imgui.push_font(font, 0)
        imgui.begin_child(
            language, (0, height), imgui.ChildFlags_.frame_style, imgui.WindowFlags_.horizontal_scrollbar
        )
        imgui.text_unformatted(self.text)
        imgui.end_child()
        imgui.pop_font()

    def _written(self, language: str) -> str:
        look, player = self._session.document.look, self._session.player
        if language == "Python":
            return as_python(look)
        if language == "Plan":
            return look.explain(player.source, backend=player.backend)
        explained = look.explain(player.source, backend="gl" if language == "GLSL" else "cpu", code=True)
        return explained.partition("\n\n")[2]
