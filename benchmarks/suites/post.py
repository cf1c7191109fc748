"""Bloom, blur and outlines at 1080p."""

from functools import partial

import cv2
import numpy as np
import pygame
from PygameShader import shader as pygame_shader

from benchmarks import bloom_peers, inputs
from benchmarks.glsl_chain import headless_context
from benchmarks.timing import measure, report, versus
from shadeloom import fx


def bloom(frame):
    out, context = np.empty_like(frame), headless_context()
    surface = pygame.image.frombuffer(out, frame.shape[1::-1], "RGB")

    def in_pygame_shader():
        np.copyto(out, frame)
        pygame_shader.bloom(surface, 200, False)

    peers = {
        "OpenCV float32": (bloom_peers.opencv_float(frame, out), 2),
        "GLSL": (bloom_peers.glsl(context, frame, out), 3),
        "PygameShader": (in_pygame_shader, 5),
        "OpenCV 8-bit": (bloom_peers.opencv_8_bit(frame, out), 1),
    }
    times = measure(
        {"ours": partial(fx.Bloom().apply, frame, out)} | {name: run for name, (run, _) in peers.items()}
    )
    for name, (_, goal) in peers.items():
        report("bloom", times["ours"], {name: times[name]}, goal)
    context.release()


def blur(frame):
    out = np.empty_like(frame)
    for sigma in (2, 8, 32):
        peer = partial(cv2.GaussianBlur, frame, (0, 0), sigma, out, borderType=cv2.BORDER_REPLICATE)
        quick = partial(peer, hint=cv2.ALGO_HINT_APPROX)
        ours = partial(fx.Blur(sigma).apply, frame, out)
        versus(
            f"blur, sigma {sigma}, {frame.shape[2]} channels",
            ours,
            {"OpenCV": peer, "OpenCV approximate": quick},
            2,
        )


def outline(frame):
    out, grown = np.empty_like(frame), np.empty(frame.shape[:2], np.uint8)
    mask = np.uint8(inputs.clouds(inputs.FULL_HD, 1, seed=7, finest=16)[..., 0] > 170) * 255
    paint = np.full_like(frame, 255)

    def in_opencv(grow):
        cv2.subtract(grow(), mask, grown)
        np.copyto(out, frame)
        cv2.copyTo(paint, grown, out)

    def by_distance(width):
        return cv2.compare(
            cv2.distanceTransform(~mask, cv2.DIST_L2, cv2.DIST_MASK_PRECISE), width, cv2.CMP_LE
        )

    for width in (2, 4, 16):
        disc = np.uint8(np.hypot(*np.mgrid[-width : width + 1, -width : width + 1]) <= width)
        peers = {
            "dilate": partial(in_opencv, partial(cv2.dilate, mask, disc, grown)),
            "distance transform": partial(in_opencv, partial(by_distance, width)),
        }
        versus(f"outline, width {width}", partial(fx.Outline(mask, width).apply, frame, out), peers, 2)


def main():
    frame = inputs.photo()
    bloom(frame)
    blur(frame)
    blur(inputs.photo(channels=4))
    outline(frame)
