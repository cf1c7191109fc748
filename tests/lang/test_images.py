import numpy as np
import pytest

import shadeloom as sl
from shadeloom import fx, lang

from support import assert_close, noise, reference, shader

FRAME = noise(21, 300)


@pytest.mark.parametrize("stored", [False, True])
@pytest.mark.parametrize("edge", ["clamp", "repeat", "mirror", "transparent"])
@pytest.mark.parametrize(
    "place",
    [
        lambda x, y: (x + 2.25, y - 1),  # side by side
        lambda x, y: (x * 0.3 - 4.01, y * 0.7 + 0.01),  # stretched
        lambda x, y: (310.1 - x * 1.7, y),  # shrunk and mirrored
        lambda x, y: (y * 17.1 - 20.2, x * 0.11 - 3.003),  # anywhere
        lambda x, y: (y * 0 + 3.3, y),  # one for the row
    ],
)
def test_sampling(place, edge, stored, backend):
    read = shader(lambda source, pixel: source(lang.vec2(place(*pixel.xy)) / pixel.size, edge=edge))
    look = fx.BrightnessContrast() | fx.Hsv() | read if stored else read
    image = reference.rgba(FRAME)
    assert_close(
        look.apply(FRAME, backend=backend),
        reference.sample(image, *place(*reference.centers(image)), edge=edge),
    )
    assert ("2 passes" if stored else "1 pass") in look.explain(backend=backend)


@pytest.mark.parametrize("stride", [1, 2, 3, 4, 5, -1])
@pytest.mark.parametrize("channels", [1, 3, 4])
def test_texels_at_a_stride(stride, channels):
    frame = noise(3, 130, channels)
    result = shader(lambda source, pixel: source.texel(pixel.index * (stride, 1) + (3, -1))).apply(frame)
    y, x = np.mgrid[:3, :130]
    assert_close(
        result, reference.texel(reference.rgba(frame), x * stride + 3, y - 1)[..., : result.shape[2]], 1e-9
    )


def test_gathers_in_loops_and_in_both_arms_of_a_branch(backend):
    def shade(source, pixel):
        at = lang.ivec2(source.here.rg * 255 + 0.5)
        walked = lang.loop(3, at, lambda _, at: lang.ivec2(source.texel(at).rg * 255 + 0.5) % (300, 21))
        return lang.branch(source.here.b > 0.5, lambda: source.texel(walked), lambda: source.texel(at.yx))

    image = reference.rgba(FRAME)
    at = walked = FRAME[..., :2].astype(int)
    for _ in range(3):
        walked = reference.texel(FRAME, *np.moveaxis(walked, -1, 0))[..., :2] % (300, 21)
    arms = reference.texel(image, *np.moveaxis(walked, -1, 0)), reference.texel(image, at[..., 1], at[..., 0])
    assert_close(shader(shade).apply(FRAME, backend=backend), np.where(image[..., 2:3] > 0.5, *arms), 1e-9)


def test_a_fused_loop_inside_another_keeps_its_own_variables(backend):
    inner = shader(lambda source, _: lang.loop(3, source.here, lambda i, color: color * 0.5 + i))

    def outer(source, _):
        def step(i, total):
            return total * 0.5 + i + lang.branch(i == 1, lambda: source.here, lambda: 0) + total

        return lang.loop(3, 0, step)

    color = reference.rgba(FRAME) / 8 + 2.5
    assert_close((inner | shader(outer)).apply(FRAME / 255, backend=backend), (1 + color) * 1.5 + 2, 0.01)


class Halve(sl.Effect):
    times: int = 1

    def build(self, source):
        def halved(image):
            return lang.image(lambda pixel: image.texel(pixel.index * 2), image.size / 2)

        small = halved(source)
        smaller = halved(small)
        return lang.image(
            lambda _: lang.branch(self.times > 1, lambda: smaller.here, lambda: small.here), source.size
        )


def test_passes_that_the_parameters_rule_out_are_skipped(backend):
    frame, effect = noise(16, 32, 3), Halve()
    for effect.times, passes in ((1, "2 passes"), (2, "3 passes"), (1, "2 passes")):
        small = reference.rgba(frame)[:: 2**effect.times, :: 2**effect.times]
        expected = reference.stretched(small, frame, *reference.centers(frame))[..., :3]
        assert_close(effect.apply(frame, backend=backend), expected)
        assert passes in effect.explain(frame, backend=backend)


def test_an_encode_and_a_decode_cancel_across_effects():
    decode, encode = (
        shader(lambda s, _, f=f: lang.vec4(f(s.here.rgb), s.here.a)) for f in (lang.to_linear, lang.to_srgb)
    )
    assert (encode | decode).explain().splitlines()[-1] == sl.Chain().explain().splitlines()[-1]


@pytest.mark.parametrize("size", [(33, 71), (3, 1921)])
def test_a_flip_moves_each_pixel_whole(backend, size):
    class Flip(sl.Effect):
        def warp(self, pixel):
            return 1 - pixel.uv

    frame = noise(*size)
    frame[..., 3] *= frame[..., 3] > 128
    for effect in (Flip(), shader(lambda source, pixel: source(1 - pixel.uv))):
        np.testing.assert_array_equal(effect.apply(frame, backend=backend), frame[::-1, ::-1])
