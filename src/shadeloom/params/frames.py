"""Telling the kinds of frame apart, without importing any library that defines one."""

from collections.abc import Callable
from typing import Any, NamedTuple

from shadeloom.errors import BadTypeError, BadValueError
from shadeloom.formats.pixels import array_from_pil
from shadeloom.frames import arrays, pil_images, surfaces
from shadeloom.frames.view import View


class FrameKind(NamedTuple):
    view: Callable[[Any], View]
    writable_view: Callable[[Any], View]
    new_like: Callable[[Any, View, tuple[int, int], int], Any]  # of a size, with 3 or 4 channels
    deliver: Callable[[Any, View], None] | None = None  # for a kind that is not always drawn in place


def _pil_view(image: Any) -> View:
    return pil_images.view(image) or arrays.view(array_from_pil(image))


def _gl(name: str) -> Callable[..., Any]:
    def call(*args: Any) -> Any:
        from shadeloom.backends.gl import hosted

        return getattr(hosted, name)(*args)

    return call


_GL = FrameKind(_gl("view"), _gl("view"), _gl("new_like"))
_KINDS = {
    ("numpy", "ndarray"): FrameKind(arrays.view, arrays.writable_view, arrays.new_like),
    ("pygame", "Surface"): FrameKind(surfaces.view, surfaces.writable_view, surfaces.new_like),
    ("PIL", "Image"): FrameKind(_pil_view, pil_images.writable_view, pil_images.new_like, pil_images.deliver),
    ("moderngl", "Texture"): _GL,
    ("moderngl", "Framebuffer"): _GL,
    ("shadeloom", "Screen"): _GL,
}
_by_class: dict[type, FrameKind] = {}


def kind_of(frame: object, role: str) -> FrameKind:
    try:
        return _by_class[type(frame)]
    except KeyError:
        for base in type(frame).__mro__:
            if kind := _KINDS.get((base.__module__.partition(".")[0], base.__name__)):
                return _by_class.setdefault(type(frame), kind)
    hint = (
        "; read a file with sl.load_image(path)"
        if isinstance(frame, str) or hasattr(frame, "__fspath__")
        else ""
    )
    raise BadTypeError(
        f"{role} must be a NumPy array, a PIL image, a pygame Surface, a moderngl texture or framebuffer, "
        f"or sl.Screen(), not {type(frame).__name__}{hint}"
    )


def view_of(frame: object, role: str, *, writable: bool = False) -> View:
    """`role` starts the message of any error, as in "the frame has shape..."."""
    kind = _by_class.get(type(frame)) or kind_of(frame, role)
    try:
        return kind.writable_view(frame) if writable else kind.view(frame)
    except (BadTypeError, BadValueError) as error:
        raise type(error)(f"{role} {error}") from None


def array_of(frame: object, role: str) -> arrays.Array:
    """A frame's pixels as (height, width, channels). It may or may not share their memory."""
    view = view_of(frame, role)
    if view.format.on_gpu:
        raise BadTypeError(f"{role} is on the GPU; read it into an array first, with apply(frame, out=array)")
    return view.channels()
