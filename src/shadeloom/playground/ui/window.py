"""The window: its layout, and the loop that runs it."""

import time
from pathlib import Path

from imgui_bundle import hello_imgui, imgui

from shadeloom.errors import BackendError, BadValueError
from shadeloom.frames.gpu import Screen
from shadeloom.images import pixels_of, save_image
from shadeloom.playground.session import ACTION, Session
from shadeloom.playground.ui.chain_panel import ChainPanel
from shadeloom.playground.ui.code_panel import LANGUAGES, CodePanel
from shadeloom.playground.ui.controls import Controls
from shadeloom.playground.ui.dialogs import Dialogs, printable
from shadeloom.playground.ui.menus import Menus
from shadeloom.playground.ui.picture_panel import PicturePanel

SIZE = 1440, 860
_PANEL_EMS = 23
_SETTLING_FRAMES = 3  # Dear ImGui lays a frame out from the sizes of the last
_LONGEST_STEP = 0.1  # in seconds; a pause to compile must not skip a whole shockwave
_COLORS = {
    imgui.Col_.slider_grab: (0.2, 0.37, 0.68, 1),
    imgui.Col_.tab: (0.2, 0.21, 0.23, 1),
    imgui.Col_.popup_bg: (0.16, 0.17, 0.18, 1),
    imgui.Col_.modal_window_dim_bg: (0, 0, 0, 0.5),
}


class Window:
    def __init__(self, session: Session, screenshot: Path | None = None) -> None:
        """With `screenshot`, it draws one frame into that file and closes."""
        self.session, self.dialogs = session, Dialogs(session.problems)
        self.picture, self.code = PicturePanel(session), CodePanel(session)
        self.chain = ChainPanel(session, Controls(session, self.dialogs))
        self.menus = Menus(session, self.dialogs, self.picture)
        self.menus.screenshot, self._once = screenshot, screenshot is not None
        session.player.playing = not self._once
        self._modifiers = 0
        self._mono: imgui.ImFont | None = None
        self._clear_frames, self._opened, self._then = 0, False, time.perf_counter()

    def run(self) -> None:
        params = hello_imgui.RunnerParams()
        params.ini_disable = True
        params.app_window_params.window_title = "Shadeloom"
        params.app_window_params.window_geometry.size = SIZE
        params.fps_idling.fps_max = 60
        layout = params.imgui_window_params
        layout.show_menu_bar, layout.show_menu_app, layout.show_menu_view = True, False, False
        layout.remember_theme = False
        layout.tweaked_theme.theme = hello_imgui.ImGuiTheme_.darcula_darker
        calls = params.callbacks
        calls.load_additional_fonts, calls.post_init = self._load_fonts, self._start
        calls.show_menus, calls.show_gui, calls.before_swap = self._menu_bar, self._frame, self._capture
        calls.confirm_exit, calls.before_exit = self._may_close, self.picture.release
        calls.post_new_frame = self._hold_modifiers
        try:
            hello_imgui.run(params)
        except RuntimeError as error:
            if self._opened:
                raise
            raise BackendError(
                "cannot open a window; the playground needs a display with OpenGL 3.3, "
                "and on a server `xvfb-run` gives it one"
            ) from error
        if self._once and (messages := self.session.messages()):
            raise BadValueError(messages[0])

    def _load_fonts(self) -> None:
        hello_imgui.load_font("fonts/Roboto/Roboto-Regular.ttf", 15)
        self._mono = hello_imgui.load_font("fonts/Inconsolata-Medium.ttf", 15)

    def _start(self) -> None:
        self._opened = True
        imgui.get_io().config_flags &= ~imgui.ConfigFlags_.nav_enable_keyboard.value  # Space is for playing

    def _hold_modifiers(self) -> None:
        """ImGui would miss a chord whose modifier goes up in the frame in which its key goes down."""
        io = imgui.get_io()
        held, self._modifiers = self._modifiers, io.key_mods
        if not len(io.input_queue_characters):  # a key that typed something came after the release
            io.key_mods |= held

    def _may_close(self) -> bool:
        self.menus.quit()
        return False  # which closes the window itself, at once or after asking

    def _menu_bar(self) -> None:
        self.menus.show()
        document = self.session.document
        look = document.path.name if document.path else "new look"
        imgui.same_line(imgui.get_font_size() * (_PANEL_EMS + 1))
        title = f"{Path(self.session.name).name}  |  {look}{' (not saved)' * document.unsaved}"
        imgui.text_disabled(printable(f"{title}        {self.menus.status}"))

    def _frame(self) -> None:
        for part, color in _COLORS.items():  # the theme is applied after every start-up callback
            imgui.get_style().set_color_(part, color)
        session, now = self.session, time.perf_counter()
        session.update(min(now - self._then, _LONGEST_STEP))
        self._then = now
        moving = session.player.playing and (session.player.moves or session.subject.moves)
        hello_imgui.get_runner_params().fps_idling.enable_idling = not (moving or self.menus.screenshot)

        imgui.begin_child("chain", (imgui.get_font_size() * _PANEL_EMS, 0), imgui.ChildFlags_.resize_x)
        self.chain.show()
        imgui.end_child()
        imgui.same_line()
        imgui.begin_child(
            "stage", (0, 0), 0, imgui.WindowFlags_.no_scrollbar | imgui.WindowFlags_.no_scroll_with_mouse
        )
        self._stage()
        imgui.end_child()
        self.dialogs.show()
        if not imgui.is_any_item_active():
            session.document.settle()

    def _stage(self) -> None:
        row = imgui.get_frame_height_with_spacing()
        if imgui.begin_tab_bar("tabs"):
            for tab in ("Picture", *LANGUAGES):
                if imgui.begin_tab_item(tab)[0]:
                    height = imgui.get_content_region_avail().y - 2 * row
                    if tab == "Picture":
                        self.picture.tools()
                        self.picture.picture(height)
                    else:
                        self.code.show(tab, self._mono, height)
                    imgui.end_tab_item()
            imgui.end_tab_bar()
        corner, width = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x
        self.picture.timeline()
        if messages := self.session.messages():
            self._errors(messages, corner, width)

    def _errors(self, messages: list[str], corner: imgui.ImVec2, width: float) -> None:
        """Over the foot of the picture, so that nothing moves when they come and go."""
        imgui.set_next_window_pos((corner.x, corner.y - imgui.get_style().item_spacing.y), 0, (0, 1))
        imgui.set_next_window_size_constraints((width, 0), (width, imgui.get_font_size() * 16))
        imgui.push_style_color(imgui.Col_.window_bg, (0.36, 0.07, 0.09, 0.96))
        flags = imgui.WindowFlags_
        imgui.begin(
            "errors",
            None,
            flags.no_title_bar | flags.always_auto_resize | flags.no_focus_on_appearing | flags.no_move,
        )
        imgui.push_font(self._mono, 0)
        for message in messages:
            imgui.text_wrapped(printable(message))
        imgui.pop_font()
        if ACTION in self.session.problems and imgui.button("Dismiss"):
            del self.session.problems[ACTION]
        imgui.end()
        imgui.pop_style_color()

    def _capture(self) -> None:
        path = self.menus.screenshot
        self._clear_frames = self._clear_frames + 1 if path and self.dialogs.current is None else 0
        if path and self._clear_frames > _SETTLING_FRAMES:
            self.menus.screenshot = None
            if not (self._once and self.session.messages()):
                with self.session.problems.noting(ACTION):
                    save_image(pixels_of(Screen(), "the window")[..., :3], path)
            hello_imgui.get_runner_params().app_shall_exit |= self._once
