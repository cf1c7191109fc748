"""The two back ends, and the choice between them. Neither is imported until it is used."""

import importlib
from collections.abc import Sequence
from importlib.util import find_spec
from typing import Protocol, cast

from shadeloom.compiler.plan import Plan
from shadeloom.errors import BackendError, BadValueError, suggest
from shadeloom.frames.view import PixelFormat, View
from shadeloom.ir import Node

LIBRARIES = {"cpu": "llvmlite", "gl": "moderngl"}


class Runner(Protocol):
    """A plan, compiled. Any thread may use it."""

    def run(
        self, uniforms: Sequence[float], layout: tuple[int, ...], inputs: list[View], out: View
    ) -> None: ...

    def warm_up(
        self, uniforms: Sequence[float], layout: tuple[int, ...], inputs: list[View], out: View
    ) -> None:
        """Get ready for this `run`, and leave `out` as it is."""


class Backend(Protocol):
    NAME: str
    NORMALIZES: bool  # whether reading an integer format gives 0..1, or the integer

    def describe(self) -> str:
        """What it runs on. Raises `BackendError`, with the fix, if it cannot run."""

    def plan(self, result: Node, inputs: int) -> Plan: ...
    def runner(self, plan: Plan, formats: Sequence[PixelFormat], out: PixelFormat) -> Runner: ...
    def code(
        self, plan: Plan, formats: Sequence[PixelFormat], out: PixelFormat, uniforms: Sequence[float]
    ) -> list[str]: ...


def load(name: str) -> Backend:
    library = LIBRARIES[name]
    if find_spec(library) is None:
        raise BackendError(f"the {name} back end needs {library}; install it with `pip install {library}`")
    return cast(Backend, importlib.import_module(f"shadeloom.backends.{name}.backend"))


def choose(name: object, needs_gl: bool) -> tuple[Backend, str]:
    """The back end for `backend=name`, and why."""
    if name == "auto":
        if needs_gl:
            return load("gl"), "an image or an effect needs it"
        if find_spec("llvmlite") is None:
            return load("gl"), "llvmlite is not installed"
        return load("cpu"), "the pixels are in memory"
    if not isinstance(name, str) or name not in LIBRARIES:
        raise BadValueError(f"there is no backend={name!r}; {suggest(str(name), ['auto', *LIBRARIES])}")
    if name == "cpu" and needs_gl:
        raise BackendError('the cpu back end cannot use a texture, the screen or GLSL; use backend="auto"')
    return load(name), "as asked"
