"""Effects on each pixel's colour alone."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import cv2
import numpy as np
import PyOpenColorIO as ocio
from PIL import Image, ImageFilter
from PygameShader import shader as pygame_shader

import shadeloom as sl
from benchmarks import inputs
from benchmarks.peers.common import as_bytes, as_picture, as_surface
from shadeloom import fx
from shadeloom.backends.cpu.threads import thread_count

_S_CURVE = [(0, 0), (0.25, 0.2), (0.75, 0.8), (1, 1)]
_DEPTHS = {
    "uint8": ocio.BIT_DEPTH_UINT8,
    "uint16": ocio.BIT_DEPTH_UINT16,
    "float16": ocio.BIT_DEPTH_F16,
    "float32": ocio.BIT_DEPTH_F32,
}
_pool = ThreadPoolExecutor(thread_count())


def with_opencolorio(transform, frame, out):
    """It has no threads of its own, so each core gets a band."""
    if (depth := _DEPTHS.get(frame.dtype.name)) is None:
        return {}
    processor = ocio.Config.CreateRaw().getProcessor(transform)
    cpu = processor.getOptimizedCPUProcessor(depth, depth, ocio.OPTIMIZATION_VERY_GOOD)

    def described(rows):
        height, width, channels = rows.shape
        return ocio.PackedImageDesc(rows, width, height, channels, depth, *rows.strides[::-1])

    count = thread_count() if frame.size > 2**17 else 1
    bands = [[described(rows) for rows in np.array_split(each, count)] for each in (frame, out)]
    return {"OpenColorIO": lambda: list((_pool.map if count > 1 else map)(cpu.apply, *bands))}


def by_cube(table, frame, out):
    cube = ocio.Lut3DTransform(len(table), interpolation=ocio.INTERP_TETRAHEDRAL)
    cube.setData(table.ravel())
    in_pillow = ImageFilter.Color3DLUT(len(table), table.transpose(2, 1, 0, 3).copy())
    return with_opencolorio(cube, frame, out) | {"Pillow": partial(as_picture(frame).filter, in_pillow)}


def baked(effect):
    axis = np.linspace(0, 1, 33, dtype=np.float32)
    colors = np.stack(np.meshgrid(axis, axis, axis, indexing="ij"), -1)
    return effect.apply(colors.reshape(33, -1, 3)).reshape(colors.shape)


def by_table(effect, frame, out):
    table = effect.apply(np.repeat(np.arange(256, dtype=np.uint8)[None, :, None], frame.shape[2], 2))
    one = table[..., 0].copy() if (table == table[..., :1]).all() else table
    return {
        "OpenCV table": partial(cv2.LUT, frame, one, out),
        "Pillow": partial(as_picture(frame).point, table[0].T.ravel().tolist()),
    }


def by_matrix(effect, frame, out):
    channels = frame.shape[2]
    black, *primaries = effect.apply(np.float32([[(0, 0, 0), *np.eye(3)]]))[0]
    matrix = np.eye(4)
    matrix[:3, :3] = (primaries - black).T
    offset = np.append(black, 0)
    scale = np.iinfo(frame.dtype).max if frame.dtype.kind == "u" else 1
    rows = np.c_[matrix[:channels, :channels], offset[:channels] * scale]
    peers = with_opencolorio(ocio.MatrixTransform(matrix.ravel(), offset), frame, out)
    return peers | {"OpenCV matrix": partial(cv2.transform, frame, rows, out)}


def in_pygame_shader(effect, amount, frame, out):
    surface = as_surface(out)

    def run():
        np.copyto(out, frame)  # it works in place, and repeating it would soon leave a flat picture
        effect(surface, amount)

    return {"PygameShader": run}


def curves(frame, out):
    effect = fx.BrightnessContrast(1.05, 1.1)
    peers = by_table(effect, frame, out) | by_matrix(effect, frame, out)
    if frame.shape[2] == 3:  # it would change alpha
        peers["OpenCV sum"] = partial(cv2.addWeighted, frame, 1.1, frame, 0, 1.3, out)
    yield "BrightnessContrast", effect, peers | in_pygame_shader(pygame_shader.brightness, 0.05, frame, out)
    for effect in (fx.Flash(amount=0.5), fx.Tint()):
        yield type(effect).__name__, effect, by_table(effect, frame, out) | by_matrix(effect, frame, out)
    for effect in (
        *(fx.Posterize(), fx.Exposure(1), fx.Levels(0.1, 0.9, 1.2)),
        *(fx.Curves(_S_CURVE), fx.ToLinear(), fx.ToSrgb()),
    ):
        yield type(effect).__name__, effect, by_table(effect, frame, out)


def mixes(frame, out):
    picture, channels = as_picture(frame), frame.shape[2]
    yield "Yiq", fx.Yiq(20), by_matrix(fx.Yiq(20), frame, out)

    hsv, ramp = np.empty((*frame.shape[:2], 3), np.uint8), np.arange(256)
    turn = np.stack([np.roll(ramp, -14), np.minimum(ramp * 1.1, 255), ramp], -1).astype(np.uint8)[None]

    def opencv_hsv():
        cv2.LUT(cv2.cvtColor(frame, cv2.COLOR_RGB2HSV_FULL, hsv), turn, hsv)
        cv2.cvtColor(hsv, cv2.COLOR_HSV2RGB_FULL, out, channels)

    peers = {
        "OpenCV": opencv_hsv,
        "Pillow": lambda: picture.convert("HSV").point(turn[0].T.ravel().tolist()).convert("RGB"),
    }
    yield "Hsv", fx.Hsv(20, 1.1), peers | in_pygame_shader(pygame_shader.hsv_effect, 20 / 360, frame, out)

    yield "Lut", fx.Lut(inputs.film_lut()), by_cube(inputs.film_lut(), frame, out)
    for title, effect in {"WhiteBalance": fx.WhiteBalance(5000), "ToneMap": fx.ToneMap()}.items():
        yield title, effect, by_cube(baked(effect), frame, out)

    effect, grey = fx.GradientMap("fire"), np.empty(frame.shape[:2], np.uint8)
    colors = effect.apply(np.arange(256, dtype=np.uint8)[:, None])
    to_grey = cv2.COLOR_RGB2GRAY if channels == 3 else cv2.COLOR_RGBA2GRAY
    mapped = np.empty((*grey.shape, 3), np.uint8)

    def opencv_map():
        cv2.applyColorMap(cv2.cvtColor(frame, to_grey, grey), colors, mapped)
        if channels == 4:
            cv2.mixChannels([mapped, frame], [out], [0, 0, 1, 1, 2, 2, 6, 3])

    yield "GradientMap", effect, {"OpenCV": opencv_map}


def palettes(frame, out):
    picture = Image.fromarray(as_bytes(frame)[..., :3])
    indexed = Image.fromarray(inputs.photo((480, 270))).quantize(32)
    colors = np.array(indexed.getpalette(), np.uint8).reshape(-1, 3)[:32]
    palette, others = sl.Palette(colors), np.roll(colors, 1, 0)

    def in_pillow(dither=Image.Dither.NONE, to=colors):
        def run():
            result = picture.quantize(palette=indexed, dither=dither)
            result.putpalette(to.tobytes())
            return result.convert("RGBA"[: frame.shape[2]])

        return {"Pillow": run}

    yield "Quantize", fx.Quantize(palette), in_pillow()
    yield "Quantize, dithered", fx.Quantize(palette, dither="blue"), in_pillow(Image.Dither.FLOYDSTEINBERG)
    for effect in (
        fx.PaletteAdd(palette),
        fx.PaletteSwap(palette, sl.Palette(others), tolerance=None),
        fx.PaletteCycle(palette, tolerance=None),
    ):
        yield type(effect).__name__, effect, in_pillow(to=others)
