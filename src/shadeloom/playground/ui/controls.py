"""A widget for each parameter, chosen by its declaration."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import numpy as np
from imgui_bundle import imgui

from shadeloom.data.color import color_literal, parse_color
from shadeloom.data.keys import Keys
from shadeloom.data.named import GRADIENTS, PALETTES
from shadeloom.formats.previews import ramps
from shadeloom.params.declare import REQUIRED, Parameter
from shadeloom.params.kinds import Choice, ColorKind, Numbers
from shadeloom.params.parameterized import Parameterized
from shadeloom.params.points import PointsKind
from shadeloom.params.text import as_text
from shadeloom.params.uniforms import UniformKind
from shadeloom.playground.session import ACTION, Session
from shadeloom.playground.ui.curve import curve_editor
from shadeloom.playground.ui.dialogs import Dialogs
from shadeloom.playground.values import starter, typed

Edit = tuple[bool, Any]  # whether it was changed, and to what
_NAMED = {"gradient": GRADIENTS, "palette": PALETTES}
_LABEL_EMS = 7.2


class Controls:
    def __init__(self, session: Session, dialogs: Dialogs) -> None:
        self._session, self._dialogs = session, dialogs

    def show(self, owner: Parameterized, *, nested: bool = False) -> None:
        for name, parameter in list(owner.parameters.items()):
            if (name != "enabled" or nested) and parameter.kind.name != "feedback":
                imgui.push_id(name)
                self._row(owner, parameter)
                imgui.pop_id()

    def _row(self, owner: Parameterized, parameter: Parameter) -> None:
        name, value = parameter.name, vars(owner)[parameter.name]
        start = imgui.get_cursor_pos_x()
        imgui.align_text_to_frame_padding()
        imgui.text(name)
        imgui.set_item_tooltip(f"{parameter.doc or name} ({parameter.kind.name})\nRight-click to reset.")
        if imgui.is_item_clicked(imgui.MouseButton_.right) and parameter.default is not REQUIRED:
            self._set(owner, name, lambda: parameter.default)
        imgui.same_line(
            max(start + imgui.get_font_size() * _LABEL_EMS, start + imgui.calc_text_size(name).x + 8)
        )
        fits = not isinstance(value, Keys) and all(abs(each) < 2**31 for each in owner._held[name].numbers)
        widget = _widget_for(parameter) if fits else None
        if widget and _can_be_switched_off(parameter):
            if imgui.checkbox(f"##use {name}", value is not None)[0]:
                self._set(owner, name, lambda: starter(parameter) if value is None else None)
            if value is None:
                return
            imgui.same_line()
        imgui.set_next_item_width(-1)
        if widget and (value is not None or isinstance(parameter.kind, Choice)):
            changed, new = widget(parameter, value)
            if changed:
                self._set(owner, name, lambda: new)
        else:
            self._text(owner, parameter, value)
        value = vars(owner)[name]
        if parameter.kind.name in _NAMED and value is not None:
            imgui.set_cursor_pos_x(start + imgui.get_font_size() * _LABEL_EMS)
            _strip(owner._held[name].sources[0], owner._held[name].numbers)
        for index, effect in enumerate(part for each in owner._held[name].effects for part in each):
            if imgui.tree_node(f"{type(effect).__name__}###{index}"):
                self.show(effect, nested=True)
                imgui.tree_pop()

    def _text(self, owner: Parameterized, parameter: Parameter, value: Any) -> None:
        name, literal = parameter.name, parameter.literal(value)
        if names := _NAMED.get(parameter.kind.name):
            if imgui.begin_combo(f"##{name} names", "", imgui.ComboFlags_.no_preview):
                for each in names:
                    if imgui.selectable(each, each == literal if isinstance(literal, str) else False)[0]:
                        self._set(owner, name, partial(str, each))
                imgui.end_combo()
            imgui.same_line()
        if parameter.kind.takes_paths:
            if imgui.button(f"...##{name}"):
                self._dialogs.open_file(
                    parameter.role, (), lambda path: self._session.assign(owner, name, str(path))
                )
            imgui.same_line()
        imgui.set_next_item_width(-1)
        is_bare = isinstance(literal, str) and literal.isprintable() and parameter.kind.takes_paths
        old = literal if is_bare else "" if literal is None else as_text(literal)
        flags = imgui.InputTextFlags_.enter_returns_true | imgui.InputTextFlags_.auto_select_all
        entered, text = imgui.input_text_with_hint(f"##{name}", "none", old, flags)
        if (entered or imgui.is_item_deactivated_after_edit()) and text != old:
            self._set(owner, name, lambda: typed(parameter, text))

    def _set(self, owner: Parameterized, name: str, value: Callable[[], Any]) -> None:
        with self._session.problems.noting(ACTION):
            self._session.assign(owner, name, value())


def _widget_for(parameter: Parameter) -> Callable[[Parameter, Any], Edit] | None:
    kind = parameter.kind
    if isinstance(kind, UniformKind):
        each = kind.declaration
        return _uniform if each.count == 0 and each.shape is not None and len(each.shape) < 2 else None
    widgets = (Numbers, _numbers), (Choice, _choice), (ColorKind, _color), (PointsKind, curve_editor)
    return next((widget for cls, widget in widgets if isinstance(kind, cls)), None)


def _can_be_switched_off(parameter: Parameter) -> bool:
    if isinstance(parameter.kind, UniformKind):  # any takes None, but few have a use for it
        return parameter.default is None
    return parameter.optional and not isinstance(parameter.kind, Choice)


def _numbers(parameter: Parameter, value: Any) -> Edit:
    many = isinstance(value, tuple)
    whole = isinstance(value[0] if many else value, int)
    suffix = ("int" if whole else "float") + (str(len(value)) if many else "")
    label, shown = f"##{parameter.name}", list(value) if many else value
    if parameter.slider:
        low, high = map(int if whole else float, parameter.slider)
        digits = 3 if high - low < 5 else 2 if high - low < 50 else 1
        slider = getattr(imgui, f"slider_{suffix}")
        changed, new = slider(label, shown, low, high, "%d" if whole else f"%.{digits}f")
    else:
        changed, new = getattr(imgui, f"drag_{suffix}")(label, shown, 0.1 if whole else 0.005)
    least, most = parameter.limits
    numbers = [each if whole else float(f"{each:.6g}") for each in (new if many else [new])]  # float32's tail
    numbers = [max(each, least) if least is not None else each for each in numbers]
    numbers = [min(each, most) if most is not None else each for each in numbers]
    return changed, tuple(numbers) if many else numbers[0]


def _uniform(parameter: Parameter, value: Any) -> Edit:
    assert isinstance(parameter.kind, UniformKind)
    element = parameter.kind.declaration.element
    numbers = tuple(map(float if element is float else int, np.ravel(value).tolist()))
    if element is bool and len(numbers) == 1:
        return imgui.checkbox(f"##{parameter.name}", bool(numbers[0]))
    if (
        element is float
        and len(numbers) > 2
        and any(word in parameter.name.lower() for word in ("colo", "tint"))
    ):
        changed, color = _color(parameter, numbers)
        return changed, color if isinstance(color, str) else color[: len(numbers)]
    return _numbers(parameter, numbers if len(numbers) > 1 else numbers[0])


def _choice(parameter: Parameter, value: Any) -> Edit:
    assert isinstance(parameter.kind, Choice)
    choices = parameter.kind.choices
    if isinstance(value, bool) and set(choices) == {False, True} and not parameter.optional:
        return imgui.checkbox(f"##{parameter.name}", value)
    if parameter.optional and None not in choices and "none" not in choices:
        choices = (None, *choices)
    picked: Edit = False, value
    if imgui.begin_combo(f"##{parameter.name}", str(value), imgui.ComboFlags_.height_large):
        for each in choices:
            if imgui.selectable(str(each), each == value)[0]:
                picked = True, each
        imgui.end_combo()
    return picked


def _color(parameter: Parameter, value: Any) -> Edit:
    flags = imgui.ColorEditFlags_.display_hex | imgui.ColorEditFlags_.alpha_bar
    changed, rgba = imgui.color_edit4(f"##{parameter.name}", list(parse_color(value)), flags)
    return changed, color_literal(tuple(round(each * 255) / 255 for each in rgba)) if changed else value


@lru_cache(maxsize=64)
def _strip_colors(table: Any, shape: tuple[int, ...]) -> list[int]:
    """A gradient's table has a shape, and a palette's has none."""
    colors = ramps(table.pixels[:1], 64)[0] if shape else table.pixels[:: -(-len(table.pixels) // 64)]
    return [imgui.color_convert_float4_to_u32(each) for each in colors.tolist()]


def _strip(table: Any, shape: tuple[float, ...]) -> None:
    colors, at = _strip_colors(table, shape), imgui.get_cursor_screen_pos()
    width, height = imgui.get_content_region_avail().x - 1, imgui.get_font_size() * 0.7
    for index, color in enumerate(colors):
        left, right = (round(at.x + width * each / len(colors)) for each in (index, index + 1))
        imgui.get_window_draw_list().add_rect_filled((left, at.y), (right, at.y + height), color)
    imgui.dummy((width, height))
