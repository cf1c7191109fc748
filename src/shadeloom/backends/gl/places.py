"""Images on the GPU by their GL names, whoever owns them: drawing on them, reading and copying them."""

from typing import NamedTuple

from shadeloom.backends.gl import constants as GL
from shadeloom.backends.gl.device import Device, Sheet, TextureSpec
from shadeloom.backends.gl.shaders import COPY
from shadeloom.backends.gl.transfer import DTYPES
from shadeloom.errors import BackendError
from shadeloom.frames.view import View


class Place(NamedTuple):
    """A host's image is reached through a framebuffer of ours, since the host's may hold others too."""

    kind: int  # FRAMEBUFFER for a window or a sheet, RENDERBUFFER, or the target of a texture
    name: int
    level: int = 0
    samples: int = 0


WINDOW = Place(GL.FRAMEBUFFER, 0)


def place_of(sheet: Sheet) -> Place:
    return Place(GL.FRAMEBUFFER, sheet.framebuffer.glo)


def draw_on(device: Device, place: Place, size: tuple[int, int]) -> None:
    _bind(device, GL.FRAMEBUFFER, place)
    device.gl.Viewport(0, 0, *size)


def _bind(device: Device, target: int, place: Place) -> None:
    gl = device.gl
    if place.kind == GL.FRAMEBUFFER:
        gl.BindFramebuffer(target, place.name)
        return
    gl.BindFramebuffer(target, device.spare_framebuffer)
    if place.kind == GL.RENDERBUFFER:
        gl.FramebufferRenderbuffer(target, GL.COLOR_ATTACHMENT0, place.kind, place.name)
    else:
        gl.FramebufferTexture2D(target, GL.COLOR_ATTACHMENT0, place.kind, place.name, place.level)
    if gl.CheckFramebufferStatus(target) != GL.FRAMEBUFFER_COMPLETE:
        raise BackendError(f"{device.name} cannot draw on this texture's format; make one with 4 components")


def let_go(device: Device) -> None:
    """Left attached, an image would outlive its release by the host."""
    device.gl.BindFramebuffer(GL.FRAMEBUFFER, device.spare_framebuffer)
    device.gl.FramebufferRenderbuffer(GL.FRAMEBUFFER, GL.COLOR_ATTACHMENT0, GL.RENDERBUFFER, 0)


def readable(device: Device, view: View, drawn: View | None) -> int:
    """A plain texture with a frame's pixels: its own, or a copy if it has none or is being `drawn` on."""
    place: Place = view.owner
    is_drawn = drawn is not None and drawn.format.on_gpu and drawn.owner == place
    is_sampled = place.kind == GL.TEXTURE_2D and not place.level and not is_drawn
    if is_sampled and not _is_srgb(device, place.name):
        return place.name
    # GL need not be able to draw on three components, but resolving samples needs equal formats.
    channels = view.format.channels
    components = 4 if channels == 3 and not place.samples else channels
    sheet = device.pool.lend(TextureSpec(view.size, components, DTYPES[view.format.dtype]))
    if is_sampled:
        redraw(device, place.name, sheet, turn=False)
    else:
        blit(device, place, place_of(sheet), view.size)
    return sheet.texture.glo


def _is_srgb(device: Device, texture: int) -> bool:
    """`texelFetch` would decode it, whatever its sampler says."""
    device.bind(device.scratch_unit, texture)
    format = device.gl.ask("GetTexLevelParameteriv", GL.TEXTURE_2D, 0, GL.TEXTURE_INTERNAL_FORMAT)
    return format in GL.SRGB_FORMATS


def blit(device: Device, source: Place, target: Place, size: tuple[int, int]) -> None:
    """It resolves samples too. At most one of the two may be a host's image."""
    _bind(device, GL.READ_FRAMEBUFFER, source)
    _bind(device, GL.DRAW_FRAMEBUFFER, target)
    device.gl.BlitFramebuffer(0, 0, *size, 0, 0, *size, GL.COLOR_BUFFER_BIT, GL.NEAREST)


def redraw(device: Device, texture: int, sheet: Sheet, *, turn: bool) -> None:
    """A copy as a shader sees it, through its swizzle. Unlike a blit, it takes a texture of any format."""
    program = device.program(COPY.vertex, COPY.fragment)
    draw_on(device, place_of(sheet), sheet.spec.size)
    device.bind(device.scratch_unit, texture)
    program.set("image", [device.scratch_unit])
    program.set("turn", [turn])
    program.draw_cover()
