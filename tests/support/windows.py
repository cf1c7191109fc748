"""Opening windows and looking at them, through GL calls that owe nothing to the product."""

import ctypes
import os
import random
import runpy
import sys
import time
from pathlib import Path

import numpy as np
import pygame
from PIL import Image
from pygame._sdl2.video import Window  # plain pygame has it only here

GL = ctypes.CDLL("libGL.so.1")


def open_pygame(size, core):
    pygame.init()
    if core:
        pygame.display.gl_set_attribute(pygame.GL_CONTEXT_MAJOR_VERSION, 3)
        pygame.display.gl_set_attribute(pygame.GL_CONTEXT_MINOR_VERSION, 3)
        pygame.display.gl_set_attribute(pygame.GL_CONTEXT_PROFILE_MASK, pygame.GL_CONTEXT_PROFILE_CORE)
    pygame.display.set_mode(size, pygame.OPENGL | pygame.DOUBLEBUF | pygame.RESIZABLE)
    return Window.from_display_module()


def resize_pygame(window, size):
    window.size = size
    pygame.event.pump()
    pygame.display.flip()


def read_window(size):
    pixels = np.empty((size[1], size[0], 4), np.uint8)
    GL.glReadPixels(0, 0, *size, 0x1908, 0x1401, ctypes.c_void_p(pixels.ctypes.data))
    return pixels[::-1, :, :3]


def integers(name):
    values = (ctypes.c_int * 64)()
    GL.glGetIntegerv(name, values)
    return values[:4]


def all_state():
    """The answer to every query that the driver accepts, and each unit's texture."""
    assert GL.glGetError() == 0
    state = {}
    for name in [*range(0x0B00, 0x0E00), *range(0x3000, 0x3008), *range(0x8000, 0x9200)]:
        values = integers(name)
        if GL.glGetError() == 0 and name not in (0x8E28, 0x9049, 0x87FB, 0x87FC, 0x87FD, 0x9145, 0x9143):
            state[hex(name)] = values  # but not the clock, free memory or the error log
    active = integers(0x84E0)[0]
    for unit in range(32):
        GL.glActiveTexture(0x84C0 + unit)
        state[unit] = integers(0x8069), integers(0x8514), integers(0x8919)
    GL.glActiveTexture(active)
    GL.glGetIntegeri_v(0x0C23, 1, mask := (ctypes.c_int * 4)())
    state["second draw buffer"] = mask[:], GL.glIsEnabledi(0x0BE2, 1) & 255
    return state


def upset_state(context):
    """Set everything that could spoil a picture."""
    for unit in (0, 1, 5):
        context.texture((2, 2), 4).use(unit)
    context.sampler().use(0)
    context.screen.color_mask = (False, True, False, True)
    context.screen.use()
    context.enable(context.BLEND | context.DEPTH_TEST | context.CULL_FACE | context.RASTERIZER_DISCARD)
    context.blend_func, context.blend_equation = (context.ZERO, context.SRC_COLOR), context.MAX
    context.wireframe, context.front_face = True, "cw"
    GL.glDisablei(0x0BE2, 1)
    GL.glColorMaski(1, 1, 0, 0, 1)
    GL.glSampleMaski(0, 0)
    GL.glClipControl(0x8CA2, 0x935F)
    GL.glDepthRange(ctypes.c_double(1), ctypes.c_double(0))
    GL.glClearDepth(ctypes.c_double(0))
    GL.glViewport(3, 4, 5, 6)
    GL.glScissor(1, 1, 2, 2)
    for switch in (0x0C11, 0x0B90, 0x3000, 0x8DB9, 0x809F, 0x8E51, 0x864F):
        GL.glEnable(switch)
    for switch in (0x8F9D, 0x884F, 0x809D):
        GL.glDisable(switch)
    for setting in (0x0CF0, 0x0CF2, 0x0CF3, 0x0CF5, 0x0D00, 0x0D02, 0x0D04, 0x0D05):
        GL.glPixelStorei(setting, 8)
    for target in (0x88EB, 0x88EC, 0x8892):
        GL.glBindBuffer(target, context.buffer(reserve=16).glo)


def count_objects():
    kinds = (GL.glIsTexture, GL.glIsFramebuffer, GL.glIsBuffer, GL.glIsVertexArray, GL.glIsProgram)
    return sum(bool(is_one(name) & 255) for is_one in kinds for name in range(1, 25_000))


def play(path, folder):
    """Run an example, click in its middle, and save a frame from before and one from after."""
    import pyglet

    sys.path.insert(0, str(Path(path).parent))
    random.seed(1)
    frames, clicked = [], []

    def on_frame(grab, click):
        frames.append(time.monotonic())
        if len(frames) == 3:
            Image.fromarray(grab()).save(f"{folder}/before.png")
            click()
            clicked.append(time.monotonic())
        elif len(frames) > (170 if "shooter" in path else 4) and frames[-1] > clicked[0] + 0.2:
            Image.fromarray(grab()).save(f"{folder}/after.png")
            os._exit(0)

    def pygame_frame():
        surface = pygame.display.get_surface()
        size, is_gl = surface.get_size(), "pygame.OPENGL" in Path(path).read_text()
        event = pygame.event.Event(pygame.MOUSEBUTTONDOWN, pos=surface.get_rect().center, button=1)
        on_frame(
            lambda: read_window(size) if is_gl else pygame.surfarray.array3d(surface).swapaxes(0, 1),
            lambda: pygame.event.post(event),
        )

    def pyglet_frame(window):
        on_frame(
            lambda: read_window(window.size), lambda: window.dispatch_event("on_mouse_press", 400, 240, 1, 0)
        )

    pygame.display.flip, pyglet.window.Window.flip = pygame_frame, pyglet_frame
    runpy.run_path(path, run_name="__main__")
    raise AssertionError("the example ended by itself")
