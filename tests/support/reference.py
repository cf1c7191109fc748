"""The effects' formulas in float64 NumPy, sharing no code with the product. Images are RGBA in 0..1."""

import itertools

import numpy as np

LUMA = np.array([0.299, 0.587, 0.114])


def rgba(image):
    image = np.atleast_3d(image)
    values = image / np.iinfo(image.dtype).max if image.dtype.kind == "u" else image.astype(float)
    channels = values.shape[2]
    alpha = values[..., -1:] if channels % 2 == 0 else np.ones_like(values[..., :1])
    return np.concatenate([values[..., :3] if channels > 2 else values[..., [0, 0, 0]], alpha], -1)


def centers(image):
    y, x = np.mgrid[: image.shape[0], : image.shape[1]] + 0.5
    return x, y


def texel(image, x, y, edge="clamp"):
    height, width = image.shape[:2]

    def inside(index, size):
        if edge == "repeat":
            return index % size
        if edge == "mirror":
            return np.minimum(index % (2 * size), 2 * size - 1 - index % (2 * size))
        return np.clip(index, 0, size - 1)

    x, y = x.astype(int), y.astype(int)
    found = image[inside(y, height), inside(x, width)]
    return (
        found * ((x >= 0) & (x < width) & (y >= 0) & (y < height))[..., None]
        if edge == "transparent"
        else found
    )


def sample(image, x, y, filter="linear", edge="clamp", weigh=True):
    if filter == "nearest":
        return texel(image, np.floor(x), np.floor(y), edge)
    left, top = np.floor(x - 0.5), np.floor(y - 0.5)
    plain = weighted = 0
    for i, j in itertools.product((0, 1), repeat=2):
        weight = ((1 - abs(x - 0.5 - left - i)) * (1 - abs(y - 0.5 - top - j)))[..., None]
        found = texel(image, left + i, top + j, edge)
        plain, weighted = plain + weight * found, weighted + weight * found[..., :3] * found[..., 3:]
    alpha = plain[..., 3:]
    if weigh:
        plain[..., :3] = np.where(alpha == 0, plain[..., :3], weighted / np.where(alpha == 0, 1, alpha))
    return plain


def stretched(data, frame, x, y):
    return sample(data, x * data.shape[1] / frame.shape[1], y * data.shape[0] / frame.shape[0], weigh=False)


def displaced_position(image, map, strength, x, y):
    data = stretched(rgba(map), image, x, y)
    zero = {"uint8": 128 / 255, "uint16": 32768 / 65535}.get(map.dtype.name, 0.5)
    push = (data[..., :2] - zero) * 2 * data[..., 3:] * strength
    return x + push[..., 0] * image.shape[1], y + push[..., 1] * image.shape[0]


def displace(image, map, strength=0.025, filter="linear", edge="clamp"):
    return sample(image, *displaced_position(image, map, strength, *centers(image)), filter, edge)


def with_rgb(image, rgb):
    return np.concatenate([rgb, image[..., 3:]], -1)


def gradient_map(image, rows, mask=None, offset=0.0, strength=1.0):
    row, cycle, amount = np.zeros(image.shape[:2], int), 0, np.ones(image.shape[:2])
    if mask is not None:
        data = stretched(rgba(mask), image, *centers(image))
        if np.atleast_3d(mask).shape[2] == 4:
            row = np.minimum(np.floor(data[..., 0] * len(rows) + 1e-9).astype(int), len(rows) - 1)
            cycle, amount = data[..., 1], data[..., 3]
        else:
            amount = data[..., :3] @ LUMA * data[..., 3]
    position = np.clip(image[..., :3] @ LUMA, 0, 1) + np.mod(cycle + offset, 1)
    position = np.where(position > 1 + 1e-9, position - 1, position)
    stops = np.linspace(0, 1, rows.shape[1])
    every = np.array([[np.interp(position, stops, each[:, c]) for c in range(3)] for each in rows])
    mapped = np.moveaxis(np.take_along_axis(every, row[None, None], 0)[0], 0, -1)
    return with_rgb(image, image[..., :3] + (mapped - image[..., :3]) * (amount * strength)[..., None])


def brightness_contrast(image, brightness=1.0, contrast=1.0):
    return with_rgb(image, 0.5 + contrast * (image[..., :3] + brightness - 1.5))


def hsv(image, hue=0.0, saturation=1.0, value=1.0):
    """For colours whose largest channel is not negative."""
    r, g, b = np.moveaxis(image[..., :3], -1, 0)
    v, chroma = image[..., :3].max(-1), np.ptp(image[..., :3], axis=-1)
    safe = np.where(chroma == 0, 1, chroma)
    h = np.select([v == r, v == g], [(g - b) / safe, (b - r) / safe + 2], (r - g) / safe + 4) + hue / 60
    s = chroma / (v + 1e-12)
    s = np.minimum(s * saturation, np.maximum(s, 1))[..., None]
    pure = np.clip(np.abs(np.mod(h[..., None] + [0, 4, 2], 6) - 3) - 1, 0, 1)
    return with_rgb(image, v[..., None] * value * (1 + (pure - 1) * s))


def yiq(image, hue=0.0, saturation=1.0):
    matrix = np.array([[0.299, 0.587, 0.114], [0.596, -0.275, -0.321], [0.212, -0.523, 0.311]])
    y, i, q = np.moveaxis(image[..., :3] @ matrix.T, -1, 0)
    chroma = (i + 1j * q) * saturation * np.exp(-1j * np.radians(hue))
    return with_rgb(image, np.stack([y, chroma.real, chroma.imag], -1) @ np.linalg.inv(matrix).T)


def lut(image, cube, strength=1.0, interpolation="tetrahedral"):
    position = np.clip(image[..., :3], 0, 1) * (len(cube) - 1)
    cell = np.minimum(position.astype(int), len(cube) - 2)
    part = position - cell

    def entry(index):
        return cube[index[..., 0], index[..., 1], index[..., 2]]

    if interpolation == "trilinear":
        corners = np.array(list(itertools.product((0, 1), repeat=3)))
        graded = sum(entry(cell + c) * np.where(c, part, 1 - part).prod(-1, keepdims=True) for c in corners)
    else:
        graded = entry(cell)
        for axis in np.moveaxis(np.argsort(-part, -1), -1, 0):
            onward = cell + np.eye(3, dtype=int)[axis]
            graded = graded + (entry(onward) - entry(cell)) * np.take_along_axis(part, axis[..., None], -1)
            cell = onward
    return with_rgb(image, image[..., :3] + (graded - image[..., :3]) * strength)


def vignette(image, strength=0.5, radius=0.4, softness=0.6, color=(0.0, 0.0, 0.0)):
    (x, y), (height, width) = centers(image), image.shape[:2]
    t = np.clip((np.hypot(2 * x - width, 2 * y - height) / np.hypot(width, height) - radius) / softness, 0, 1)
    return with_rgb(
        image, image[..., :3] + (color - image[..., :3]) * (t * t * (3 - 2 * t) * strength)[..., None]
    )


def identity_cube(size):
    return np.stack(np.meshgrid(*[np.linspace(0, 1, size)] * 3, indexing="ij"), -1)


def graded_cube(size):
    rgb = identity_cube(size)
    return 0.7 * rgb**1.4 + 0.3 * np.roll(rgb, 1, -1) * (1 - 0.5 * rgb[..., :1])
