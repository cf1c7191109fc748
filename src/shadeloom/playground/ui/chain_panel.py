"""The list of effects, and a model's material."""

import inspect
from collections.abc import Callable
from functools import partial

from imgui_bundle import imgui

from shadeloom.effect import Effect
from shadeloom.looks.known import listed_effects
from shadeloom.playground.session import ACTION, Session
from shadeloom.playground.subjects import MATERIALS, Model, material_named
from shadeloom.playground.ui.controls import Controls
from shadeloom.playground.values import new_effect


class ChainPanel:
    def __init__(self, session: Session, controls: Controls) -> None:
        self._session, self._controls = session, controls
        self._search, self._added = "", False
        self._known: dict[str, type[Effect]] = {}

    def show(self) -> None:
        self._adder()
        imgui.begin_child("effects")
        if isinstance(self._session.subject, Model):
            self._material(self._session.subject)
        seen: list[type] = []
        for index, effect in enumerate(self._session.document.look):
            # An effect stays folded or open when it is moved, or its class is loaded again.
            imgui.push_id(f"{type(effect).__name__} {seen.count(type(effect))}")
            seen.append(type(effect))
            self._effect(index, effect)
            imgui.pop_id()
        if not seen:
            imgui.text_disabled("No effects yet.")
        if self._added:
            imgui.set_scroll_here_y(1)
            self._added = False
        imgui.end_child()

    def _adder(self) -> None:
        if imgui.button("Add effect", (-1, 0)):
            self._search = ""
            with self._session.problems.noting(ACTION):
                self._known = listed_effects()
            imgui.open_popup("add")
        imgui.set_next_window_pos((imgui.get_item_rect_min().x, imgui.get_item_rect_max().y))
        imgui.set_next_window_size((imgui.get_font_size() * 46, imgui.get_font_size() * 32))
        if not imgui.begin_popup("add"):
            return
        if imgui.is_window_appearing():
            imgui.set_keyboard_focus_here()
        imgui.set_next_item_width(-1)
        self._search = imgui.input_text_with_hint("##search", "Search", self._search)[1]
        names = matching(self._known, self._search)
        chosen = names[0] if names and imgui.is_key_pressed(imgui.Key.enter, False) else None
        imgui.begin_child("found")
        for name in names:
            chosen = name if imgui.selectable(name, False)[0] else chosen
            imgui.same_line(imgui.get_font_size() * 9.5)
            imgui.text_disabled(_summary(self._known[name]))
        imgui.end_child()
        if chosen or imgui.is_key_pressed(imgui.Key.escape, False):
            imgui.close_current_popup()
        if chosen:
            self._do(lambda: self._session.document.add(new_effect(self._known[chosen])))
            self._added = True
        imgui.end_popup()

    def _effect(self, index: int, effect: Effect) -> None:
        document, name = self._session.document, type(effect).__name__
        if imgui.checkbox("##enabled", effect.enabled)[0]:
            self._do(partial(self._session.assign, effect, "enabled", not effect.enabled))
        imgui.same_line()
        flags = imgui.TreeNodeFlags_.default_open | imgui.TreeNodeFlags_.allow_overlap
        is_open = imgui.collapsing_header(name, flags)
        imgui.set_item_tooltip(_summary(type(effect)))
        side = imgui.get_frame_height()
        imgui.same_line(imgui.get_item_rect_max().x - imgui.get_window_pos().x - 3 * side)
        imgui.push_style_color(imgui.Col_.button, 0)
        for label, arrow, to in ("up", imgui.Dir.up, index - 1), ("down", imgui.Dir.down, index + 1):
            imgui.begin_disabled(not 0 <= to < len(document.look))
            if imgui.arrow_button(label, arrow):
                document.move(index, to)
            imgui.end_disabled()
            imgui.same_line(0, 0)
        if imgui.button("\N{MULTIPLICATION SIGN}##remove", (side, side)):
            document.remove(index)
        imgui.pop_style_color()
        if is_open:
            self._controls.show(effect)
            imgui.spacing()

    def _material(self, model: Model) -> None:
        imgui.push_id("Model")
        if imgui.collapsing_header("Model", imgui.TreeNodeFlags_.default_open):
            current = type(model.material).__name__ if model.material else MATERIALS[0]
            if imgui.checkbox("z is up", model.z_up)[0]:
                model.dress(model.material, z_up=not model.z_up)
            imgui.same_line()
            imgui.set_next_item_width(-1)
            if imgui.begin_combo("##material", f"{current} material"):
                for name in MATERIALS:
                    if imgui.selectable(name, name == current)[0]:
                        self._do(partial(model.dress, material_named(name), z_up=model.z_up))
                imgui.end_combo()
            if model.material and imgui.tree_node("Parameters"):
                imgui.tree_pop()
                self._controls.show(model.material)
            imgui.spacing()
        imgui.pop_id()

    def _do(self, action: Callable[[], object]) -> None:
        with self._session.problems.noting(ACTION):
            action()


def _summary(cls: type[Effect]) -> str:
    return inspect.cleandoc(cls.__doc__ or cls.__name__).partition("\n")[0]


def matching(known: dict[str, type[Effect]], search: str) -> list[str]:
    """Names that start with the search come first, and then those that hold it, or whose summaries do."""
    word = search.strip().lower()
    found = [name for name, cls in known.items() if word in f"{name} {_summary(cls)}".lower()]
    return sorted(found, key=lambda name: (not name.lower().startswith(word), word not in name.lower(), name))
