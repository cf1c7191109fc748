"""Effects that read a pixel's neighbours."""

from functools import partial

import cv2
import numpy as np
from PIL import ImageFilter

from benchmarks import inputs
from benchmarks.peers import bloom
from benchmarks.peers.common import as_picture, like, size_of
from shadeloom import fx


def jobs(frame, out):
    yield from blurs(frame, out)
    yield from outlines(frame, out)
    yield from halos(frame, out)
    is_rgb = frame.shape[2] == 3 and min(size_of(frame)) > 2**bloom.LEVELS
    yield "Bloom", fx.Bloom(), {"OpenCV float32": bloom.opencv_float(frame, out)} if is_rgb else {}
    for effect in (fx.Fxaa(), fx.Dream(), fx.Film(), fx.ArcadeCrt()):
        yield type(effect).__name__, effect, {}


def blurs(frame, out):
    picture, (width, height) = as_picture(frame), size_of(frame)
    for sigma in (2, 8, 32):
        exact = partial(cv2.GaussianBlur, frame, (0, 0), sigma, out, borderType=cv2.BORDER_REPLICATE)
        peers = {
            "OpenCV": exact,
            "OpenCV approximate": partial(exact, hint=cv2.ALGO_HINT_APPROX),
            "Pillow": partial(picture.filter, ImageFilter.GaussianBlur(sigma)),
        }
        yield f"Blur({sigma})", fx.Blur(sigma), peers

    kernel = -np.outer([1, 2, 1], [1, 2, 1]).astype(np.float32) / 16
    kernel[1, 1] += 2
    peers = {
        "OpenCV": partial(cv2.filter2D, frame, -1, kernel, out),
        "Pillow": partial(picture.filter, ImageFilter.SHARPEN),
    }
    yield "Sharpen", fx.Sharpen(), peers

    def pixelate():
        small = cv2.resize(frame, (width // 8, height // 8), interpolation=cv2.INTER_AREA)
        cv2.resize(small, (width, height), out, interpolation=cv2.INTER_NEAREST)

    yield "Pixelate", fx.Pixelate(), {"OpenCV": pixelate}


def outlines(frame, out):
    mask, grown = inputs.blobs(size_of(frame)), np.empty(frame.shape[:2], np.uint8)
    paint = like(frame, np.full(frame.shape, 255, np.uint8))

    def in_opencv(grow):
        cv2.subtract(grow(), mask, grown)
        np.copyto(out, frame)
        cv2.copyTo(paint, grown, out)

    def by_distance(width):
        distances = cv2.distanceTransform(~mask, cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
        return cv2.compare(distances, width, cv2.CMP_LE)

    for width in (2, 4, 16):
        disc = np.uint8(np.hypot(*np.mgrid[-width : width + 1, -width : width + 1]) <= width)
        peers = {
            "OpenCV dilation": partial(in_opencv, partial(cv2.dilate, mask, disc, grown)),
            "OpenCV distances": partial(in_opencv, partial(by_distance, width)),
        }
        yield f"Outline, width {width}", fx.Outline(mask, width), peers


def halos(frame, out):
    mask, paint = inputs.blobs(size_of(frame)), np.zeros_like(frame)
    share, rest = (np.empty(mask.shape, np.float32) for _ in "ab")

    def in_opencv(sigma):
        cv2.multiply(cv2.GaussianBlur(mask, (0, 0), sigma), ~mask, share, 255.0**-2, cv2.CV_32F)
        cv2.blendLinear(paint, frame, share, cv2.subtract(1.0, share, rest), out)

    yield "Glow", fx.Glow(mask=mask), {"OpenCV": partial(in_opencv, 4.8)}
    yield "DropShadow", fx.DropShadow(mask=mask), {"OpenCV": partial(in_opencv, 2)}
