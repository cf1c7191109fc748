"""The host's textures, framebuffers and screen as frames. Their first row is the bottom one."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import Any
from weakref import WeakKeyDictionary

import moderngl

from shadeloom.backends.gl import constants as GL
from shadeloom.backends.gl import contexts
from shadeloom.backends.gl.device import Device, Sheet, TextureSpec, framebuffer_of
from shadeloom.backends.gl.places import WINDOW, Place, draw_on, place_of
from shadeloom.backends.gl.raw import RawGl
from shadeloom.backends.gl.transfer import DTYPES
from shadeloom.errors import BadTypeError, BadValueError
from shadeloom.frames.gpu import Screen
from shadeloom.frames.view import PixelFormat, View, pixel_format

_NAMES = {"f1": "uint8", "nu1": "uint8", "nu2": "uint16", "f2": "float16", "f4": "float32"}
_BINDINGS = {
    GL.DRAW_FRAMEBUFFER: GL.DRAW_FRAMEBUFFER_BINDING,
    GL.RENDERBUFFER: GL.RENDERBUFFER_BINDING,
    GL.TEXTURE_2D: GL.TEXTURE_BINDING_2D,
    GL.TEXTURE_2D_MULTISAMPLE: GL.TEXTURE_BINDING_2D_MULTISAMPLE,
    GL.TEXTURE_CUBE_MAP: GL.TEXTURE_BINDING_CUBE_MAP,
}
_NOT_FLAT = "is a framebuffer on a layer of a texture; attach a 2D texture, a cube's face or a renderbuffer"

# GL names mean something else in another context.
_first_seen_in: WeakKeyDictionary[moderngl.Context, contexts.Host] = WeakKeyDictionary()


def view(frame: Any) -> View:
    host = contexts.host()
    gl, is_texture = host.device.gl, isinstance(frame, moderngl.Texture)
    if isinstance(frame, Screen):
        return _framebuffer_view(host, gl.integer(GL.DRAW_FRAMEBUFFER_BINDING))
    if isinstance(frame.mglo, moderngl.InvalidObject) or isinstance(frame.ctx.mglo, moderngl.InvalidObject):
        raise BadValueError("has been released, or its context has")
    exists = not frame.glo or (gl.IsTexture if is_texture else gl.IsFramebuffer)(frame.glo)
    if _first_seen_in.setdefault(frame.ctx, host) is not host or not exists:
        raise BadValueError("belongs to a context that is closed or not current; make it again in this one")
    image = frame if is_texture else next(iter(frame.color_attachments or ()), None)
    if isinstance(image, moderngl.Texture):
        kind = GL.TEXTURE_2D_MULTISAMPLE if image.samples else GL.TEXTURE_2D
    elif isinstance(image, moderngl.Renderbuffer):
        kind = GL.RENDERBUFFER
    else:  # the window's, or one that moderngl only detected
        return _framebuffer_view(host, frame.glo)
    return _view(Place(kind, image.glo, 0, image.samples), image.size, image.dtype, image.components)


def _view(place: Place, size: tuple[int, int], dtype: str, channels: int) -> View:
    return View(_format(dtype, channels), (0, *size, 0, 0, 0, 0, 0), place)


@cache
def _format(dtype: str, channels: int) -> PixelFormat:
    if dtype not in _NAMES:
        raise BadTypeError(f"has dtype {dtype!r}; use one of {', '.join(_NAMES)}")
    return pixel_format(_NAMES[dtype], channels, tuple(range(channels)), channels, on_gpu=True)


def _framebuffer_view(host: contexts.Host, framebuffer: int) -> View:
    """Of the image that a fragment's first colour goes to."""
    gl = host.device.gl
    if framebuffer == 0:  # a window's alpha is whatever blending left there, so it counts as opaque
        width, height = host.system.drawable_size() or gl.integers(GL.VIEWPORT, 4)[2:]
        if not (width and height):
            raise BadValueError("is the screen, but this context has no window; bind a framebuffer first")
        return _view(WINDOW, (width, height), "f1", 3)
    with _bound(gl, gl.BindFramebuffer, GL.DRAW_FRAMEBUFFER, framebuffer):
        buffer = gl.integer(GL.DRAW_BUFFER)
        ask = partial(gl.ask, "GetFramebufferAttachmentParameteriv", GL.DRAW_FRAMEBUFFER, buffer)
        if not (buffer and (kind := ask(GL.FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE))):
            raise BadValueError("is a framebuffer with no colour attachment")
        place = Place(kind, ask(GL.FRAMEBUFFER_ATTACHMENT_OBJECT_NAME), 0, gl.integer(GL.SAMPLES))
        if kind != GL.RENDERBUFFER:
            flat = GL.TEXTURE_2D_MULTISAMPLE if place.samples else GL.TEXTURE_2D
            face = ask(GL.FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE)
            place = place._replace(kind=face or flat, level=ask(GL.FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL))
        bits = ask(GL.FRAMEBUFFER_ATTACHMENT_RED_SIZE)
        if ask(GL.FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) == GL.FLOAT:
            dtype = "f4" if bits > 16 else "f2"
        else:
            dtype = "nu2" if bits > 8 else "f1"
        return _view(place, _size(gl, place), dtype, 4 if ask(GL.FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE) else 3)


def _size(gl: RawGl, place: Place) -> tuple[int, int]:
    if place.kind == GL.RENDERBUFFER:
        with _bound(gl, gl.BindRenderbuffer, place.kind, place.name):
            ask = partial(gl.ask, "GetRenderbufferParameteriv", place.kind)
            return ask(GL.RENDERBUFFER_WIDTH), ask(GL.RENDERBUFFER_HEIGHT)
    target = place.kind if place.kind in _BINDINGS else GL.TEXTURE_CUBE_MAP
    with _bound(gl, gl.BindTexture, target, place.name):
        if gl.integer(_BINDINGS[target]) != place.name:  # GL 3.3 has no other way to tell a texture's kind
            gl.GetError()
            raise BadValueError(_NOT_FLAT)
        ask = partial(gl.ask, "GetTexLevelParameteriv", place.kind, place.level)
        return ask(GL.TEXTURE_WIDTH), ask(GL.TEXTURE_HEIGHT)


@contextmanager
def _bound(gl: RawGl, bind: Callable[[int, int], None], target: int, name: int) -> Iterator[None]:
    theirs = gl.integer(_BINDINGS[target])
    bind(target, name)
    try:
        yield
    finally:
        bind(target, theirs)


def new_like(frame: Any, source: View, size: tuple[int, int], channels: int) -> Any:
    """Made with the host's own moderngl context, since it is the host's to keep and release."""
    if isinstance(frame, Screen) or source.owner == WINDOW:
        raise BadValueError(
            "there is no new screen to draw on; write apply(screen, out=screen), or give an array as out"
        )

    def make(device: Device) -> Any:
        texture = frame.ctx.texture(size, channels, dtype=DTYPES[source.format.dtype])
        return texture if isinstance(frame, moderngl.Texture) else framebuffer_of(frame.ctx, texture)

    return contexts.run(make, hosted=True)


def own_texture(owner: object, size: tuple[int, int]) -> View:
    """Float zeros in the host's context, which last as long as `owner`."""

    def make(device: Device) -> int:
        sheet = device.kept(owner, lambda: Sheet(device.context, TextureSpec(size, 4, "f4")))
        draw_on(device, place_of(sheet), size)
        device.gl.clear(GL.COLOR)
        return sheet.texture.glo

    return _view(Place(GL.TEXTURE_2D, contexts.run(make, hosted=True)), size, "f4", 4)
