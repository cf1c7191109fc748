"""The few GL calls that moderngl lacks: those that read, bind and restore the host's own things."""

import uuid
from collections.abc import Callable
from ctypes import CFUNCTYPE, c_char_p, c_float, c_int, c_ubyte, create_string_buffer
from typing import Any

from shadeloom.backends.gl import constants as GL

_RESULTS = {
    **dict.fromkeys(("IsEnabled", "IsFramebuffer", "IsProgram", "IsShader", "IsTexture"), c_ubyte),
    **dict.fromkeys(("CheckFramebufferStatus", "CreateShader", "GetError"), c_int),
    "GetString": c_char_p,
}


class RawGl:
    """`gl.BindTexture(target, name)` and so on. Arguments are integers, or ctypes values."""

    def __init__(self, load: Callable[[str], int]) -> None:
        self._load = load
        self._answer = (c_int * 4)()
        self._text = create_string_buffer(64)

    def __getattr__(self, name: str) -> Any:
        function = CFUNCTYPE(_RESULTS.get(name))(self._load(f"gl{name}"))
        function.argtypes = None  # type: ignore[assignment]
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

    def switch(self, name: int, on: int) -> None:
        """Blending is switched for the first draw buffer alone, since a host may set each by itself."""
        if name == GL.BLEND:
            (self.Enablei if on else self.Disablei)(name, 0)
        else:
            (self.Enable if on else self.Disable)(name)

    def clear(self, buffer: int, *values: float) -> None:
        self.ClearBufferfv(buffer, 0, (c_float * 4)(*values))

    def create_mark(self) -> tuple[int, bytes]:
        """An object that only this context has: a shader whose text is unique."""
        shader, text = self.CreateShader(GL.VERTEX_SHADER), f"// {uuid.uuid4()}".encode()
        self.ShaderSource(shader, 1, (c_char_p * 1)(text), None)
        return shader, text

    def has_mark(self, mark: tuple[int, bytes]) -> bool:
        shader, text = mark
        if not self.IsShader(shader):
            return False
        self.GetShaderSource(shader, len(self._text), None, self._text)
        return self._text.value == text
