"""Runs `shadeloom play ARGS`, and writes where its widgets are, and its state, after each frame."""

import json
import sys
from itertools import count
from pathlib import Path

from imgui_bundle import imgui

from shadeloom import cli
from shadeloom.playground.ui.window import Window

WIDGETS = [
    *("arrow_button", "begin_combo", "begin_menu", "begin_tab_item", "button", "checkbox"),
    *("collapsing_header", "color_edit4", "drag_float", "input_text_with_hint", "invisible_button"),
    *("menu_item", "selectable", "slider_float", "text", "tree_node"),
]

places, scopes, frames = {}, [], count()


def noting(widget):
    def wrapper(label, *args):
        start, width = imgui.get_cursor_screen_pos(), imgui.calc_item_width()
        result = widget(label, *args)
        box = [*imgui.get_item_rect_min(), *imgui.get_item_rect_max()]
        if widget.__name__ == "begin_combo":  # once it is open, the last item is its list
            box = [*start, start.x + min(width, 20), start.y + imgui.get_frame_height()]
        places["/".join([*scopes, label.rpartition("###")[2]])] = box
        return result

    return wrapper


def also(function, note):
    return lambda *args: (note(*args), function(*args))[1]


def reporting(draw):
    def wrapper(window):
        draw(window)
        if len(imgui.get_current_context().input_events_queue):  # it takes one key or click a frame
            places.clear()
            return
        session, viewport = window.session, window.picture.viewport
        state = {
            "frame": next(frames),
            "places": places,
            "look": repr(session.document.look),
            "errors": session.messages(),
            "time": session.player.time,
            "milliseconds": session.player.milliseconds,
            "zoom": viewport.zoom,
            "picture": [*viewport.corner, *viewport.extent],
            "code": window.code.text[:20_000],
            "clipboard": imgui.get_clipboard_text() if "Copied" in window.menus.status else "",
        }
        Path("state.draft").write_text(json.dumps(state))
        Path("state.draft").replace("state.json")
        places.clear()

    return wrapper


if __name__ == "__main__":
    for name in WIDGETS:
        setattr(imgui, name, noting(getattr(imgui, name)))
    imgui.push_id, imgui.pop_id = also(imgui.push_id, scopes.append), also(imgui.pop_id, scopes.pop)
    Window._frame = reporting(Window._frame)
    sys.argv[1:1] = ["play"]
    cli.main()
