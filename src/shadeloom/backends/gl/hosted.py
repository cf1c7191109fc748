"""The host's textures, framebuffers and screen as frames. Their first row is the bottom one."""

from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import moderngl

from shadeloom.backends.gl import contexts
from shadeloom.backends.gl.device import Device, Sheet, TextureSpec
from shadeloom.backends.gl.raw import Gl, RawGl
from shadeloom.backends.gl.transfer import DTYPES, Lend
from shadeloom.errors import BadTypeError, BadValueError
from shadeloom.frames.gpu import Screen
from shadeloom.frames.view import View, pixel_format

_NAMES = {"f1": "uint8", "nu1": "uint8", "nu2": "uint16", "f2": "float16", "f4": "float32"}
_OBJECT_TYPE, _OBJECT_NAME, _LEVEL, _RED_SIZE, _ALPHA_SIZE, _COMPONENT_TYPE = (
    0x8CD0,
    0x8CD1,
    0x8CD2,
    0x8212,
    0x8215,
    0x8211,
)


# GL names mean something else in another context.
_first_seen_in: WeakKeyDictionary[moderngl.Context, contexts.Host] = WeakKeyDictionary()


class Place(NamedTuple):
    """A GPU frame by its GL names. It has a texture, a framebuffer or both."""

    texture: int | None
    framebuffer: int | None
    samples: int = 0


def view(frame: Any) -> View:
    host = contexts.host()
    if isinstance(frame, Screen):
        return _screen_view(host)
    if isinstance(frame.mglo, moderngl.InvalidObject) or isinstance(frame.ctx.mglo, moderngl.InvalidObject):
        raise BadValueError("has been released, or its context has")
    if _first_seen_in.setdefault(frame.ctx, host) is not host or not _exists(host.device.gl, frame):
        raise BadValueError("belongs to a context that is closed or not current; make it again in this one")
    if isinstance(frame, moderngl.Texture):
        return _view(Place(frame.glo, None, frame.samples), frame.size, frame.dtype, frame.components)
    if not frame.color_attachments:  # the window's, or one that moderngl only detected
        return _screen_view(host, frame.glo)
    color = frame.color_attachments[0]
    texture = color.glo if isinstance(color, moderngl.Texture) else None
    return _view(Place(texture, frame.glo, color.samples), color.size, color.dtype, color.components)


def _exists(gl: RawGl, frame: Any) -> bool:
    return not frame.glo or bool(
        (gl.IsTexture if isinstance(frame, moderngl.Texture) else gl.IsFramebuffer)(frame.glo)
    )


def _view(place: Place, size: tuple[int, int], dtype: str, channels: int) -> View:
    if dtype not in _NAMES:
        raise BadTypeError(f"has dtype {dtype!r}; use one of {', '.join(_NAMES)}")
    format = pixel_format(_NAMES[dtype], channels, tuple(range(channels)), channels, on_gpu=True)
    return View(format, (0, *size, 0, 0, 0, 0, 0), place)


def _screen_view(host: contexts.Host, framebuffer: int | None = None) -> View:
    gl = host.device.gl
    bound = gl.integer(Gl.DRAW_FRAMEBUFFER_BINDING)
    framebuffer = bound if framebuffer is None else framebuffer
    if framebuffer == 0:  # a window's alpha is whatever blending left there, so it counts as opaque
        width, height = host.system.drawable_size() or gl.integers(Gl.VIEWPORT, 4)[2:]
        if not (width and height):
            raise BadValueError("is the screen, but this context has no window; bind a framebuffer first")
        return _view(Place(None, 0), (width, height), "f1", 3)

    def attachment(question: int) -> int:
        return gl.ask(
            "GetFramebufferAttachmentParameteriv", Gl.DRAW_FRAMEBUFFER, Gl.COLOR_ATTACHMENT0, question
        )

    with host.state.borrowed(0):
        gl.BindFramebuffer(Gl.DRAW_FRAMEBUFFER, framebuffer)
        if not attachment(_OBJECT_TYPE):
            raise BadValueError("is a framebuffer with no colour attachment")
        bits, is_float = attachment(_RED_SIZE), attachment(_COMPONENT_TYPE) == Gl.FLOAT
        dtype = ("f4" if bits > 16 else "f2") if is_float else ("nu2" if bits > 8 else "f1")
        size = _attachment_size(gl, attachment(_OBJECT_TYPE), attachment(_OBJECT_NAME))
        return _view(Place(None, framebuffer), size, dtype, 4 if attachment(_ALPHA_SIZE) else 3)


def _attachment_size(gl: RawGl, kind: int, name: int) -> tuple[int, int]:
    if kind == Gl.RENDERBUFFER:
        gl.BindRenderbuffer(Gl.RENDERBUFFER, name)
        width, height = (
            gl.ask("GetRenderbufferParameteriv", Gl.RENDERBUFFER, side) for side in (0x8D42, 0x8D43)
        )
    else:
        target = Gl.TEXTURE_2D_MULTISAMPLE if gl.integer(0x80A8) else Gl.TEXTURE_2D
        gl.BindTexture(target, name)
        width, height = (gl.ask("GetTexLevelParameteriv", target, 0, side) for side in (0x1000, 0x1001))
    return width, height


def new_like(frame: Any, source: View, size: tuple[int, int], channels: int) -> Any:
    """Made with the host's own moderngl context, since it is the host's to keep and release."""
    if isinstance(frame, Screen) or source.owner.framebuffer == 0:
        raise BadValueError(
            "there is no new screen to draw on; write apply(screen, out=screen), or give an array as out"
        )
    with contexts.host().state.borrowed(0):
        texture = frame.ctx.texture(size, channels, dtype=DTYPES[source.format.dtype])
        return texture if isinstance(frame, moderngl.Texture) else frame.ctx.framebuffer([texture])


def bind_framebuffer(device: Device, target: int, place: Place) -> None:
    gl = device.gl
    if place.framebuffer is not None:
        gl.BindFramebuffer(target, place.framebuffer)
        return
    gl.BindFramebuffer(target, device.spare_framebuffer)
    kind = Gl.TEXTURE_2D_MULTISAMPLE if place.samples else Gl.TEXTURE_2D
    gl.FramebufferTexture2D(target, Gl.COLOR_ATTACHMENT0, kind, place.texture, 0)


def let_go(device: Device) -> None:
    """Left attached, a texture would outlive its release by the host."""
    bind_framebuffer(device, Gl.FRAMEBUFFER, Place(0, None))


def readable(device: Device, view: View, lend: Lend, drawn: View | None) -> int:
    """A plain texture with a frame's pixels: its own, or a copy if it has none or is being `drawn` on."""
    place: Place = view.owner
    in_use = drawn is not None and drawn.format.on_gpu and drawn.owner.texture in (place.texture, None)
    if place.texture is not None and not place.samples and not in_use:
        return place.texture
    channels = view.format.channels
    # Resolving samples needs equal formats. A window that says RGB nearly always stores four bytes.
    sheet = lend(
        TextureSpec(
            view.size, 4 if channels == 3 and place.texture is None else channels, DTYPES[view.format.dtype]
        )
    )
    gl, copy = device.gl, sheet.framebuffer.glo
    bind_framebuffer(device, Gl.READ_FRAMEBUFFER, place)
    gl.BindFramebuffer(Gl.DRAW_FRAMEBUFFER, copy)
    gl.Disable(Gl.SCISSOR_TEST)
    gl.BlitFramebuffer(0, 0, *view.size, 0, 0, *view.size, Gl.COLOR_BUFFER_BIT, Gl.NEAREST)
    return int(sheet.texture.glo)


def current_context() -> object:
    return contexts.host()


def own_texture(owner: object, size: tuple[int, int]) -> View:
    """Float zeros in the host's context, which last as long as `owner`."""

    def make(device: Device) -> int:
        sheet = device.kept(owner, lambda: Sheet(device.context, TextureSpec(size, 4, "f4")))
        device.gl.ColorMask(1, 1, 1, 1)
        sheet.framebuffer.clear()
        return int(sheet.texture.glo)

    return _view(Place(contexts.run(make, hosted=True, units=0), None), size, "f4", 4)
