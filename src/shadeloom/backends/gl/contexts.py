"""Finding a device: the host's current context, or a headless one that lives on a thread of its own.

Made on the caller's thread, a headless context would take over from a host's, or break a window
that is opened later.
"""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from queue import SimpleQueue
from typing import Any, TypeVar, cast

import moderngl

from shadeloom.backends.gl import constants as GL
from shadeloom.backends.gl import places, window_system
from shadeloom.backends.gl.device import Device
from shadeloom.backends.gl.raw import RawGl
from shadeloom.backends.gl.state import HostState, restore
from shadeloom.errors import BackendError

_Result = TypeVar("_Result")
_MOST_EGL_DEVICES = 16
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
        described = (gl.GetString(GL.VERSION) or b"").decode()
        version = tuple(int(digit) for digit in described[0:3:2] if digit.isdigit())
        if version < (3, 3):
            raise BackendError(
                f"the window has OpenGL {described!r}; ask for a 3.3 core context when you open it"
            )
        self.states = {each: HostState(gl, (version[0], version[1]), shapes=each) for each in (False, True)}
        undo = self.states[True].borrow(0)
        try:
            # moderngl goes back to the framebuffer that it finds bound, and the host may delete its own.
            gl.BindFramebuffer(GL.FRAMEBUFFER, 0)
            with _unannounced():
                moderngl.init_context(_Loader(system))
                self.device = Device(moderngl.get_context(), gl)
        finally:
            restore(undo)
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
    known = _hosts.get(handle)
    if known is None or not known.is_alive():
        known = _hosts[handle] = Host(system)
    return known


class _Request:
    """Work for the headless thread. A bare lock wakes the caller sooner than a `Future` does."""

    def __init__(self, work: Callable[[Device], Any]) -> None:
        self.work: Callable[[Device], Any] | None = work
        self.result: Any = None
        self.errors: list[Exception] = []
        self.pending = threading.Lock()
        self.pending.acquire()

    def wait(self) -> Any:
        try:
            self.pending.acquire()
        except KeyboardInterrupt:
            if self.work:  # it still has the caller's pixels
                self.pending.acquire()
            raise
        if self.errors:
            raise self.errors.pop()
        result, self.result = self.result, None  # the other thread holds this request until its next
        return result


class _Headless:
    def __init__(self) -> None:
        self._requests: SimpleQueue[_Request] | None = None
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
        self._requests.put(request := _Request(work))
        return cast(_Result, request.wait())

    def after_fork(self) -> None:
        self._forked = self._requests is not None


def _serve(requests: SimpleQueue[_Request]) -> None:
    device = None
    while True:
        request = requests.get()
        assert request.work
        try:
            device = device or _headless_device()
            try:
                request.result = request.work(device)
            finally:
                device.pool.end_frame()
        except Exception as error:
            request.errors.append(error)
        request.work = None  # before the caller goes on: it may hold a Surface's lock
        request.pending.release()


def _headless_device() -> Device:
    context, found = _standalone_context(), window_system.current()
    assert found
    gl = RawGl(found[0].load_opengl_function)
    gl.Disable(GL.DITHER)
    return Device(context, gl)


def _standalone_context() -> moderngl.Context:
    """EGL lists every card, even one that this process may not open, before Mesa's software renderer."""
    on_egl = [{"backend": "egl", "device_index": index} for index in range(_MOST_EGL_DEVICES)]
    attempts: list[dict[str, Any]] = on_egl if sys.platform == "linux" else [{}]
    reasons = []
    for settings in attempts:
        try:
            with _unannounced():
                return moderngl.create_context(require=330, standalone=True, **settings)
        except Exception as error:  # moderngl raises nothing narrower
            reasons.append(str(error).strip())
    raise BackendError(f"cannot start OpenGL 3.3 ({reasons[0]}); {_DRIVER_FIX}, or use backend='cpu'")


_headless = _Headless()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_headless.after_fork)


def run(work: Callable[[Device], _Result], *, hosted: bool, units: int = 0, shapes: bool = False) -> _Result:
    """Do one frame's work with a device: the host's, whose state is then restored, or else our own.

    The work may bind the first `units` texture units. See `HostState` for `shapes`.
    """
    if not hosted:
        return _headless.run(work)
    current = host()
    undo = current.states[shapes].borrow(units)
    try:
        return work(current.device)
    finally:
        places.let_go(current.device)
        current.device.pool.end_frame()
        restore(undo)


def run_anywhere(work: Callable[[Device], _Result]) -> _Result:
    """For a question that any device can answer: a window's is asked if there is one."""
    return run(work, hosted=window_system.current() is not None)
