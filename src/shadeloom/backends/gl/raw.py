"""The few GL calls that moderngl lacks: those that read, bind and restore the host's own things."""

import uuid
from collections.abc import Callable
from ctypes import CFUNCTYPE, c_char_p, c_float, c_int, c_ubyte, create_string_buffer
from enum import IntEnum
from typing import Any


class Gl(IntEnum):
    ACTIVE_TEXTURE = 0x84E0
    ARRAY_BUFFER = 0x8892
    BACK_LEFT = 0x0402
    BLEND = 0x0BE2
    COLOR = 0x1800
    COLOR_ATTACHMENT0 = 0x8CE0
    COLOR_BUFFER_BIT = 0x4000
    DRAW_BUFFER = 0x0C01
    DRAW_FRAMEBUFFER = 0x8CA9
    DRAW_FRAMEBUFFER_BINDING = 0x8CA6
    FLOAT = 0x1406
    FRAMEBUFFER = 0x8D40
    FRONT_AND_BACK = 0x0408
    NEAREST = 0x2600
    READ_BUFFER = 0x0C02
    READ_FRAMEBUFFER = 0x8CA8
    READ_FRAMEBUFFER_BINDING = 0x8CAA
    RENDERBUFFER = 0x8D41
    RENDERBUFFER_BINDING = 0x8CA7
    SCISSOR_TEST = 0x0C11
    TEXTURE0 = 0x84C0
    TEXTURE_2D = 0x0DE1
    TEXTURE_2D_MULTISAMPLE = 0x9100
    TEXTURE_BINDING_2D = 0x8069
    TEXTURE_CUBE_MAP = 0x8513
    VIEWPORT = 0x0BA2


_RESULTS = {
    "IsEnabled": c_ubyte,
    "IsShader": c_ubyte,
    "IsTexture": c_ubyte,
    "IsFramebuffer": c_ubyte,
    "CreateShader": c_int,
    "GetError": c_int,
    "GetString": c_char_p,
}
_FLOAT_ARGUMENTS = {"ClearColor": 4}


class RawGl:
    """`gl.BindTexture(target, name)` and so on. Arguments are integers, or ctypes arrays."""

    def __init__(self, load: Callable[[str], int]) -> None:
        self._load = load
        self._answer = (c_int * 4)()

    def __getattr__(self, name: str) -> Any:
        function = CFUNCTYPE(_RESULTS.get(name))(self._load(f"gl{name}"))
        function.argtypes = [c_float] * _FLOAT_ARGUMENTS[name] if name in _FLOAT_ARGUMENTS else None  # type: ignore[assignment]
        setattr(self, name, function)
        return function

    def ask(self, getter: str, *question: int) -> int:
        self._answer[0] = 0
        getattr(self, getter)(*question, self._answer)
        return int(self._answer[0])

    def integer(self, name: int) -> int:
        self.GetIntegerv(name, self._answer)
        return int(self._answer[0])

    def integers(self, name: int, count: int) -> list[int]:
        self.GetIntegerv(name, self._answer)
        return self._answer[:count]

    def create_mark(self) -> tuple[int, bytes]:
        """An object that only this context has: a shader whose text is unique."""
        shader, text = self.CreateShader(0x8B31), f"// {uuid.uuid4()}".encode()
        self.ShaderSource(shader, 1, (c_char_p * 1)(text), None)
        return shader, text

    def has_mark(self, mark: tuple[int, bytes]) -> bool:
        shader, text = mark
        found = create_string_buffer(64)
        if self.IsShader(shader):
            self.GetShaderSource(shader, len(found), None, found)
        return found.value == text
