"""Asking the platform which GL context is current on this thread, and how large its window is."""

from __future__ import annotations

import ctypes
import sys
from collections.abc import Callable
from ctypes import byref, c_char_p, c_int, c_ulong, c_void_p
from functools import cache
from typing import Any, NamedTuple


class WindowSystem(NamedTuple):
    current: Callable[[], int | None]
    load_opengl_function: Callable[[str], int]
    drawable_size: Callable[[], tuple[int, int] | None]


def _function(library: Any, name: str, result: Any, *parameters: Any) -> Any:
    function = getattr(library, name)
    function.restype, function.argtypes = result, parameters
    return function


def _symbol(library: Any, name: str) -> int:
    return ctypes.cast(getattr(library, name, 0), c_void_p).value or 0


def _egl() -> WindowSystem:
    egl = ctypes.CDLL("libEGL.so.1")
    address = _function(egl, "eglGetProcAddress", c_void_p, c_char_p)
    display = _function(egl, "eglGetCurrentDisplay", c_void_p)
    surface = _function(egl, "eglGetCurrentSurface", c_void_p, c_int)
    query = _function(egl, "eglQuerySurface", c_int, c_void_p, c_void_p, c_int, c_void_p)
    draw, width_name, height_name = 0x3059, 0x3057, 0x3056

    def size() -> tuple[int, int]:
        width, height = c_int(), c_int()
        if window := surface(draw):
            query(display(), window, width_name, byref(width))
            query(display(), window, height_name, byref(height))
        return width.value, height.value

    return WindowSystem(
        _function(egl, "eglGetCurrentContext", c_void_p), lambda name: address(name.encode()) or 0, size
    )


def _glx() -> WindowSystem:
    glx = ctypes.CDLL("libGL.so.1")
    address = _function(glx, "glXGetProcAddress", c_void_p, c_char_p)
    display = _function(glx, "glXGetCurrentDisplay", c_void_p)
    drawable = _function(glx, "glXGetCurrentDrawable", c_ulong)
    query = _function(glx, "glXQueryDrawable", None, c_void_p, c_ulong, c_int, c_void_p)
    width_name, height_name = 0x801D, 0x801E

    def size() -> tuple[int, int]:
        width, height = c_int(), c_int()
        query(display(), drawable(), width_name, byref(width))
        query(display(), drawable(), height_name, byref(height))
        return width.value, height.value

    return WindowSystem(
        _function(glx, "glXGetCurrentContext", c_void_p), lambda name: address(name.encode()) or 0, size
    )


def _wgl() -> WindowSystem:
    wgl, user = (vars(ctypes)["WinDLL"](name) for name in ("opengl32", "user32"))
    address = _function(wgl, "wglGetProcAddress", c_void_p, c_char_p)
    surface = _function(wgl, "wglGetCurrentDC", c_void_p)
    window = _function(user, "WindowFromDC", c_void_p, c_void_p)
    client_area = _function(user, "GetClientRect", c_int, c_void_p, c_void_p)

    def size() -> tuple[int, int]:
        area = (c_int * 4)()
        client_area(window(surface()), area)
        return area[2], area[3]

    current = _function(wgl, "wglGetCurrentContext", c_void_p)
    return WindowSystem(current, lambda name: _symbol(wgl, name) or address(name.encode()) or 0, size)


def _cgl() -> WindowSystem:
    cgl = ctypes.CDLL("/System/Library/Frameworks/OpenGL.framework/OpenGL")
    # CGL does not know the window, so there the viewport stands for it.
    return WindowSystem(
        _function(cgl, "CGLGetCurrentContext", c_void_p), lambda name: _symbol(cgl, name), lambda: None
    )


@cache
def _installed() -> list[WindowSystem]:
    found = []
    for connect in {"win32": [_wgl], "darwin": [_cgl]}.get(sys.platform, [_egl, _glx]):
        try:
            found.append(connect())
        except OSError:
            continue
    return found


def current() -> tuple[WindowSystem, int] | None:
    for system in _installed():
        if handle := system.current():
            return system, handle
    return None
