"""What the peers of several families share."""

from functools import partial

import cv2
import numpy as np
import pygame
from PIL import Image


def size_of(frame):
    return frame.shape[1::-1]


def as_bytes(frame):
    """A blank stands in for a deeper frame, on which 8-bit peers are not timed."""
    return frame if frame.dtype == np.uint8 else np.zeros(frame.shape, np.uint8)


def as_picture(frame):
    return Image.fromarray(as_bytes(frame))


def as_surface(pixels):
    return pygame.image.frombuffer(as_bytes(pixels), size_of(pixels), "RGBA"[: pixels.shape[2]])


def like(frame, pixels):
    """8-bit pixels in the frame's dtype."""
    return (pixels * {"uint8": 1, "uint16": np.uint16(257)}.get(frame.dtype.name, 1 / 255)).astype(
        frame.dtype
    )


def multiplied(frame, out, effect):
    """For an effect that darkens each pixel by its place."""
    gain = like(frame, effect.apply(np.full(frame.shape, 255, np.uint8)))
    return {"OpenCV": partial(cv2.multiply, frame, gain, out, 1 / float(like(frame, np.uint8([255]))[0]))}
