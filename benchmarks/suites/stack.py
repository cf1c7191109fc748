"""The post-processing effects at 1080p, beside a frame copy and their nearest peers, and a game's chain."""

from functools import partial

import cv2
import numpy as np
from PIL import Image, ImageChops, ImageFilter

from benchmarks import inputs
from benchmarks.timing import at_most, measure, report
from shadeloom import fx

S_CURVE = [(0, 0), (0.25, 0.2), (0.75, 0.8), (1, 1)]


def by_table(effect, frame, out):
    """An effect on each channel alone is, for 8 bits, a table. Making it is not timed."""
    ramp = np.repeat(np.arange(256, dtype=np.uint8)[None, :, None], frame.shape[2], 2)
    table = effect.apply(ramp)
    if (table == table[..., :1]).all():
        table = table[..., 0].copy()
    return effect, {"cv2.LUT": partial(cv2.LUT, frame, table, out)}


def remap(frame, out, x, y):
    """With its maps made beforehand, in OpenCV's fastest form."""
    x, y = x.astype(np.float32), y.astype(np.float32)
    forms = {"float": (x, y), "fixed": cv2.convertMaps(x, y, cv2.CV_16SC2)}
    return {
        f"cv2.remap {name}": partial(cv2.remap, frame, *maps, cv2.INTER_LINEAR, out, cv2.BORDER_REPLICATE)
        for name, maps in forms.items()
    }


def zoom(picture, scale, out=None):
    height, width = picture.shape[:2]
    matrix = cv2.getRotationMatrix2D((width / 2 - 0.5, height / 2 - 0.5), 0, scale)
    return cv2.warpAffine(picture, matrix, (width, height), out, cv2.INTER_LINEAR, cv2.BORDER_REPLICATE)


def lens_cases(frame, out):
    height, width = frame.shape[:2]
    y, x = np.mgrid[:height, :width] - np.array([height - 1, width - 1])[:, None, None] / 2
    bulge = (1 + 0.2 * (x * x + y * y) * 4 / (width**2 + height**2)) / 1.2
    push = np.random.default_rng(0).uniform(-3, 3, (2, height, width))
    middle_x, middle_y, spare = (width - 1) / 2, (height - 1) / 2, np.empty_like(frame)

    def aberration():
        red, green, blue, *alpha = cv2.split(frame)
        cv2.merge([zoom(red, 1.003), green, zoom(blue, 0.997), *alpha], out)

    def zoom_blur():
        """Doubling the copies six times gives the same 64."""
        streaked = frame
        for level in range(6):
            copy = zoom(streaked, 0.9 ** -(2**level / 63), spare)
            streaked = cv2.addWeighted(streaked, 0.5, copy, 0.5, 0, out)

    yield fx.ChromaticAberration(), {"OpenCV": aberration}
    yield fx.LensDistortion(), remap(frame, out, x * bulge + middle_x, y * bulge + middle_y)
    yield fx.DistortNoise(), remap(frame, out, x + middle_x + push[0], y + middle_y + push[1])
    yield fx.ZoomBlur(), {"OpenCV": zoom_blur}


def cases(frame, out):
    height, width, channels = frame.shape
    picture, other = Image.fromarray(frame), inputs.photo(channels=channels, seed=7)
    layer, grain = Image.fromarray(other), np.empty(frame.shape, np.int8)
    kernel = -np.outer([1, 2, 1], [1, 2, 1]).astype(np.float32) / 16
    kernel[1, 1] += 2
    lines = fx.Scanlines().apply(np.full_like(frame, 255))

    def pixelate():
        small = cv2.resize(frame, (width // 8, height // 8), interpolation=cv2.INTER_AREA)
        cv2.resize(small, (width, height), out, interpolation=cv2.INTER_NEAREST)

    def add_grain():
        cv2.randu(grain.reshape(height, -1), -13, 14)
        cv2.add(frame, grain, out, dtype=cv2.CV_8U)

    sharpeners = {
        "cv2.filter2D": partial(cv2.filter2D, frame, -1, kernel, out),
        "Pillow": partial(picture.filter, ImageFilter.SHARPEN),
    }
    yield fx.Sharpen(), sharpeners
    yield from lens_cases(frame, out)
    yield fx.Pixelate(), {"OpenCV": pixelate}
    yield fx.FilmGrain(), {"OpenCV": add_grain}
    yield fx.Scanlines(), {"cv2.multiply": partial(cv2.multiply, frame, lines, out, 1 / 255)}
    for effect in (fx.Tint(), fx.Posterize(), fx.Exposure(1), fx.Levels(0.1, 0.9, 1.2), fx.Curves(S_CURVE)):
        yield by_table(effect, frame, out)
    for effect in (fx.ToLinear(), fx.ToSrgb(), fx.ToneMap("reinhard")):
        yield by_table(effect, frame, out)
    mixers = {
        "cv2.addWeighted": partial(cv2.addWeighted, frame, 0.5, other, 0.5, 0, out),
        "Pillow": partial(Image.blend, picture, layer, 0.5),
    }
    yield fx.Blend(other, opacity=0.5), mixers
    yield fx.Blend(other, "soft-light"), {"Pillow": partial(ImageChops.soft_light, picture, layer)}
    alone = [fx.WhiteBalance(5000), *map(fx.ToneMap, ("aces", "agx", "neutral")), fx.Fxaa(), fx.Crt()]
    for effect in (*alone, fx.Dissolve(), fx.ArcadeCrt(), fx.Film(), fx.Dream()):
        yield effect, {}


def game_chain():
    return fx.Bloom() | fx.Lut(inputs.film_lut()) | fx.ChromaticAberration() | fx.FilmGrain() | fx.Vignette()


def main():
    for name, channels in (("RGB", 3), ("RGBA", 4)):
        frame = inputs.photo(channels=channels)
        out = np.empty_like(frame)
        for effect, peers in cases(frame, out):
            runs = {"ours": partial(effect.apply, frame, out), "copy": partial(np.copyto, out, frame)}
            times = measure(runs | peers, seconds=0.2, rounds=3)
            ours, copy = times.pop("ours"), times.pop("copy")
            title = f"{effect!r}, {name} (a copy takes {copy:.2f})"
            if peers:
                report(title, ours, times)
            else:
                print(f"{title}: {ours:.2f} ms", flush=True)
        (ms,) = measure({"chain": partial(game_chain().apply, frame, out)}, seconds=1).values()
        at_most(f"bloom, LUT, aberration, grain and vignette, {name}", ms, 1000 / 60, "ms")
