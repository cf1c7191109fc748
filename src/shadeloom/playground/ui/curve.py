"""An editor for the points of a tone curve."""

from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
from imgui_bundle import imgui

from shadeloom import fx
from shadeloom.params.declare import Parameter
from shadeloom.params.points import MAX_POINTS, Point

_STEPS = 64
_NEAR = 0.07  # of the side
_APART = 0.01


@lru_cache(maxsize=16)
def _heights(points: tuple[Point, ...]) -> list[float]:
    return list(fx.Curves(points).apply(np.linspace(0, 1, _STEPS + 1)[None])[0, :, 0])


def curve_editor(parameter: Parameter, points: tuple[Point, ...]) -> tuple[bool, Any]:
    """Drag a point to move it, click elsewhere to add one, and right-click one to remove it."""
    at = imgui.get_cursor_screen_pos()
    side = max(min(imgui.get_content_region_avail().x - 4, imgui.get_font_size() * 11), 8)
    imgui.invisible_button(f"##{parameter.name}", (side, side))

    def on_screen(x: float, y: float) -> Any:
        return imgui.ImVec2(at.x + x * side, at.y + (1 - y) * side)

    canvas, ink = imgui.get_window_draw_list(), imgui.get_color_u32(imgui.Col_.text)
    canvas.add_rect_filled(on_screen(0, 1), on_screen(1, 0), imgui.get_color_u32(imgui.Col_.frame_bg))
    canvas.add_line(on_screen(0, 0), on_screen(1, 1), imgui.get_color_u32(imgui.Col_.text_disabled))
    line = [on_screen(step / _STEPS, height) for step, height in enumerate(_heights(points))]
    for start, end in pairwise(line):
        canvas.add_line(start, end, ink, 1.5)
    for point in points:
        canvas.add_circle_filled(on_screen(*point), 4, imgui.get_color_u32(imgui.Col_.slider_grab_active))

    mouse = imgui.get_mouse_pos()
    x, y = (round(min(max(each, 0), 1), 3) for each in ((mouse.x - at.x) / side, 1 - (mouse.y - at.y) / side))
    edited, held = list(points), imgui.get_id("held")
    nearest = min(range(len(points)), key=lambda index: abs(points[index][0] - x))
    is_near = abs(points[nearest][0] - x) < _NEAR
    if imgui.is_item_clicked(imgui.MouseButton_.right) and is_near and len(points) > 2:
        del edited[nearest]
    elif imgui.is_item_activated():
        if not is_near and len(points) < MAX_POINTS:
            edited = sorted([*points, (x, y)])
            nearest = edited.index((x, y))
        imgui.get_state_storage().set_int(held, nearest)
    elif imgui.is_item_active() and imgui.is_mouse_dragging(imgui.MouseButton_.left, 1):
        index = min(imgui.get_state_storage().get_int(held), len(points) - 1)
        low = points[index - 1][0] + _APART if index else 0
        high = points[index + 1][0] - _APART if index + 1 < len(points) else 1
        edited[index] = round(min(max(x, low), high), 3) if low <= high else points[index][0], y
    return tuple(edited) != points, edited
