"""The six faces of a cube map, in OpenGL's order and orientation."""

import numpy as np

from shadeloom.errors import BadValueError
from shadeloom.formats.dds import is_cube_map
from shadeloom.formats.files import StrPath
from shadeloom.formats.images import load_image
from shadeloom.formats.pixels import to_floats, with_channels
from shadeloom.scene.geometry import Array, unit

_LARGEST_FACE = 1024


def load_faces(path: StrPath) -> list[Array]:
    """From a DDS cube map, or from a panorama in any format."""
    if is_cube_map(path):
        return [with_channels(load_image(path, frame=face), "a face") for face in range(6)]
    return from_panorama(with_channels(load_image(path), "the panorama"))


def directions(side: int) -> Array:
    """(6, side, side, 3): the way that each texel looks."""
    t, s = (np.mgrid[:side, :side] + 0.5) * (2 / side) - 1
    one = np.ones_like(s)
    faces = [(one, -t, -s), (-one, -t, s), (s, one, t), (s, -one, -t), (s, -t, one), (-s, -t, -one)]
    return unit(np.array(faces).transpose(0, 2, 3, 1))


def from_panorama(panorama: Array) -> list[Array]:
    """From an equirectangular picture, whose middle lies towards -z."""
    height, width = panorama.shape[:2]
    if width != 2 * height:
        raise BadValueError(
            f"a {width}x{height} picture is no cube map; give a DDS cube map, a list of six faces, "
            "or a panorama twice as wide as it is high"
        )
    pixels, faces = to_floats(panorama), []
    for x, y, z in directions(min(max(height // 2, 1), _LARGEST_FACE)).transpose(0, 3, 1, 2):
        across = (np.arctan2(x, -z) / (2 * np.pi) + 0.5) * width - 0.5
        down = np.clip(np.arccos(y) / np.pi * height - 0.5, 0, height - 1)
        column, row = np.floor(across).astype(int), down.astype(int)
        right, lower = (across - column)[..., None], (down - row)[..., None]
        above, below = (
            pixels[each, column % width] * (1 - right) + pixels[each, (column + 1) % width] * right
            for each in (row, np.minimum(row + 1, height - 1))
        )
        faces.append((above * (1 - lower) + below * lower).astype(np.float16))
    return faces
