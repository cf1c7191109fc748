"""Finding a device: the host's current context, or a headless one that lives on a thread of its own.

Made on the caller's thread, a headless context would take over from a host's, or break a window
that is opened later.
"""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from queue import SimpleQueue
from typing import Any, TypeVar

import moderngl

from shadeloom.backends.gl import window_system
from shadeloom.backends.gl.device import Device
from shadeloom.backends.gl.raw import RawGl
from shadeloom.backends.gl.state import HostState
from shadeloom.errors import BackendError

_Result = TypeVar("_Result")
_DRIVER_FIX = (
    "install Mesa (on Debian or Ubuntu: `apt install libegl1 libgl1 libgl1-mesa-dri`) or your GPU's driver"
    if sys.platform == "linux"
    else "install your GPU's driver"
)


@contextmanager
def _unannounced() -> Iterator[None]:
    """moderngl makes each new context the one that `get_context()` returns, which belongs to the host."""
    store = vars(moderngl)["_store"]
    hosts = store.default_context
    try:
        yield
    finally:
        store.default_context = hosts


class _Loader:
    """What moderngl needs to attach to a context that is already current."""

    def __init__(self, system: window_system.WindowSystem) -> None:
        self.load_opengl_function = system.load_opengl_function

    def release(self) -> None:
        """The context is the host's to destroy."""


class Host:
    """A context of the host program's. We attach to it afresh, so that its own moderngl state stays true."""

    def __init__(self, system: window_system.WindowSystem) -> None:
        self.system, gl = system, RawGl(system.load_opengl_function)
        described = (gl.GetString(0x1F02) or b"").decode()
        version = tuple(int(digit) for digit in described[0:3:2] if digit.isdigit())
        if version < (3, 3):
            raise BackendError(
                f"the window has OpenGL {described!r}; ask for a 3.3 core context when you open it"
            )
        self.state = HostState(gl, (version[0], version[1]))
        with self.state.borrowed(0), _unannounced():
            moderngl.init_context(_Loader(system))
            context = moderngl.get_context()
            context.screen.use()  # moderngl rebinds the last one used, and the host may delete its own
            self.device = Device(context, gl)
        # A closed context's handle may be given to the next. This name shows whether it is still ours.
        self._mark = gl.create_mark()

    def is_alive(self) -> bool:
        return self.device.gl.has_mark(self._mark)


_hosts: dict[int, Host] = {}


def host() -> Host:
    found = window_system.current()
    if found is None:
        raise BackendError(
            "no OpenGL context is current on this thread; use textures and sl.Screen() on the thread "
            "that opened the window, and only while it is open"
        )
    system, handle = found
    if handle not in _hosts or not _hosts[handle].is_alive():
        _hosts[handle] = Host(system)
    return _hosts[handle]


class _Headless:
    def __init__(self) -> None:
        self._requests: SimpleQueue[tuple[Callable[[Device], Any], Future[Any]]] | None = None
        self._starting = threading.Lock()
        self._forked = False

    def run(self, work: Callable[[Device], _Result]) -> _Result:
        if self._forked:
            raise BackendError(
                "OpenGL does not survive a fork; start workers with 'spawn', or use backend='cpu'"
            )
        with self._starting:
            if self._requests is None:
                self._requests = SimpleQueue()
                threading.Thread(
                    target=_serve, args=[self._requests], name="shadeloom-gl", daemon=True
                ).start()
        answer: Future[_Result] = Future()
        self._requests.put((work, answer))
        try:
            return answer.result()
        except KeyboardInterrupt:
            answer.exception()  # the work still has the caller's pixels
            raise

    def after_fork(self) -> None:
        self._forked = self._requests is not None


def _serve(requests: SimpleQueue[tuple[Callable[[Device], Any], Future[Any]]]) -> None:
    device = None
    while True:
        work, answer = requests.get()
        try:
            device = device or _headless_device()
            result = work(device)
            del work  # before the caller goes on: it may hold a Surface's lock
            answer.set_result(result)
        except Exception as error:
            answer.set_exception(error)
        work = answer = result = None  # type: ignore[assignment]


def _headless_device() -> Device:
    settings: dict[str, Any] = {"backend": "egl"} if sys.platform == "linux" else {}
    try:
        with _unannounced():
            context = moderngl.create_context(require=330, standalone=True, **settings)
    except Exception as error:  # moderngl raises nothing narrower
        raise BackendError(
            f"cannot start OpenGL 3.3 ({str(error).strip()}); {_DRIVER_FIX}, or use backend='cpu'"
        ) from None
    found = window_system.current()
    assert found
    return Device(context, RawGl(found[0].load_opengl_function))


_headless = _Headless()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_headless.after_fork)


def run(work: Callable[[Device], _Result], *, hosted: bool, units: int = 16) -> _Result:
    """Do some work with a device: the host's, whose state is then restored, or else our own."""
    if not hosted:
        return _headless.run(work)
    current = host()
    with current.state.borrowed(units):
        return work(current.device)
