"""The picture, with the controls for looking at it and for time."""

from typing import Any

import numpy as np
from imgui_bundle import hello_imgui, imgui

from shadeloom.formats.pixels import to_floats
from shadeloom.playground.player import RESULT
from shadeloom.playground.session import Session
from shadeloom.playground.subjects import Model
from shadeloom.playground.viewport import Viewport

_LEFT = imgui.MouseButton_.left
_WHEEL_STEP = 2**0.25
_DEGREES_A_POINT = 0.4
_GRIP = 8
_WHITE = 0xFFFFFFFF


class PicturePanel:
    def __init__(self, session: Session) -> None:
        self._session, self._player, self.viewport = session, session.player, Viewport()
        self._texture: Any = None
        self._uploaded: object = None
        self._holding_split, self._probe = False, ""

    def release(self) -> None:
        """While the window is still open."""
        self._texture = self._uploaded = None

    def tools(self) -> None:
        player, viewport, em = self._player, self.viewport, imgui.get_font_size()
        imgui.set_next_item_width(em * 13)
        if imgui.begin_combo("##view", player.view, imgui.ComboFlags_.height_largest):
            sizes = {RESULT: player.result.shape[1::-1]}
            with self._session.problems.noting("stages"):
                sizes |= {each.name: each.size for each in player.stages()}
            for name, (width, height) in sizes.items():
                if imgui.selectable(name, name == player.view)[0]:
                    player.view = name
                imgui.same_line(em * 12)
                imgui.text_disabled(f"{width}x{height}")
            imgui.end_combo()
        imgui.set_item_tooltip("The result, or a layer or pass on the way to it")
        imgui.same_line()
        if imgui.checkbox("Before / after", viewport.split is not None)[0]:
            self.switch_split()
        imgui.same_line(0, em * 1.5)
        if imgui.button("Fit"):
            viewport.fit()
        imgui.same_line()
        if imgui.button("1:1"):
            viewport.zoom_to(1)
        imgui.same_line()
        values = f"    values {player.range}" if player.range else ""
        imgui.text_disabled(
            f"{viewport.zoom:.0%}    {'x'.join(map(str, viewport.picture))}{values}    {self._probe}"
        )

    def switch_split(self) -> None:
        self.viewport.split = 0.5 if self.viewport.split is None else None

    def picture(self, height: float) -> None:
        player, viewport = self._player, self.viewport
        at, density = imgui.get_cursor_screen_pos(), imgui.get_io().display_framebuffer_scale.x
        size = max(int(imgui.get_content_region_avail().x), 1), max(int(height), 1)
        viewport.size = round(size[0] * density), round(size[1] * density)
        viewport.picture = player.shown.shape[1], player.shown.shape[0]
        buttons = imgui.ButtonFlags_
        imgui.invisible_button(
            "picture",
            size,
            buttons.mouse_button_left | buttons.mouse_button_right | buttons.mouse_button_middle,
        )
        mouse = imgui.get_mouse_pos()
        self._follow_mouse(((mouse.x - at.x) * density, (mouse.y - at.y) * density), density)
        if (state := (player.drawings, viewport.state())) != self._uploaded:
            pixels = viewport.compose(player.source, player.shown)
            self._texture, self._uploaded = hello_imgui.create_texture_gpu_from_rgba_data(pixels), state
        canvas = imgui.get_window_draw_list()
        canvas.add_image(imgui.ImTextureRef(self._texture.texture_id()), at, (at.x + size[0], at.y + size[1]))
        if viewport.split is not None:
            x = at.x + viewport.split * size[0]
            canvas.add_line((x, at.y), (x, at.y + size[1]), _WHITE)
            canvas.add_circle_filled((x + 0.5, at.y + size[1] / 2), _GRIP, _WHITE)
            canvas.add_text((x - imgui.calc_text_size("before").x - _GRIP, at.y + 4), _WHITE, "before")
            canvas.add_text((x + _GRIP, at.y + 4), _WHITE, "after")

    def _follow_mouse(self, point: tuple[float, float], density: float) -> None:
        io, viewport, subject = imgui.get_io(), self.viewport, self._session.subject
        u, v = viewport.place(point)
        hovered, inside = imgui.is_item_hovered(), 0 <= u < 1 and 0 <= v < 1
        self._probe = self._pixel_text(u, v) if hovered and inside else ""
        on_split = (
            viewport.split is not None and abs(point[0] - viewport.split * viewport.size[0]) < _GRIP * density
        )
        if hovered and on_split:
            imgui.set_mouse_cursor(imgui.MouseCursor_.resize_ew)
        if hovered and io.mouse_wheel:
            if isinstance(subject, Model) and not io.key_ctrl:
                subject.approach(_WHEEL_STEP ** (io.mouse_wheel / 2))
            else:
                viewport.zoom_to(viewport.zoom * _WHEEL_STEP**io.mouse_wheel, point)
        if imgui.is_item_activated():
            self._holding_split = on_split
        elif imgui.is_item_active():
            if self._holding_split:
                viewport.split = min(max(point[0] / viewport.size[0], 0), 1)
            elif isinstance(subject, Model) and imgui.is_mouse_down(_LEFT):
                subject.orbit(io.mouse_delta.x * _DEGREES_A_POINT, io.mouse_delta.y * _DEGREES_A_POINT)
            else:
                viewport.pan((io.mouse_delta.x * density, io.mouse_delta.y * density))
        elif imgui.is_item_deactivated() and imgui.is_mouse_released(_LEFT):
            dragged = imgui.get_mouse_drag_delta(_LEFT)
            if inside and not (self._holding_split or dragged.x or dragged.y):
                self._player.send_wave(u, v)

    def _pixel_text(self, u: float, v: float) -> str:
        shown = self._player.shown
        x, y = int(u * shown.shape[1]), int(v * shown.shape[0])
        if self._player.view != RESULT:  # its colours may be scaled to show
            return f"({x}, {y})"
        return f"({x}, {y})  " + "  ".join(
            f"{each:.3f}" for each in np.ravel(to_floats(shown[y, x][None, None]))
        )

    def timeline(self) -> None:
        player, em = self._player, imgui.get_font_size()
        if imgui.button("Pause###play" if player.playing else "Play###play", (em * 4, 0)):
            player.playing = not player.playing
        imgui.same_line()
        imgui.set_next_item_width(-em * 19)
        changed, time = imgui.slider_float("##time", player.time, 0, player.duration, "%.2f s")
        if changed:
            player.time, player.playing = time, False
        imgui.same_line()
        imgui.set_next_item_width(em * 4.5)
        clamped = imgui.SliderFlags_.always_clamp
        player.duration = imgui.drag_float(
            "##duration", player.duration, 0.1, 0.1, 86400, "of %.1f s", clamped
        )[1]
        imgui.same_line()
        imgui.set_next_item_width(em * 4.5)
        if imgui.begin_combo("##backend", player.backend):
            for name in ("auto", "cpu", "gl"):
                if imgui.selectable(name, name == player.backend)[0]:
                    player.backend = name
            imgui.end_combo()
        imgui.same_line()
        imgui.text(f"{player.milliseconds:.2f} ms on {player.backend_used}")
        imgui.set_item_tooltip("The time that the look takes for one frame")
