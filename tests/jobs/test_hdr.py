import av
import numpy as np
import pytest

import shadeloom as sl
from shadeloom import fx
from shadeloom.formats import srgb
from shadeloom.formats.cube import identity_cube

PQ, HLG, SRGB = 16, 18, 13
COLORS = np.array([[0, 0, 0], [30, 30, 30], [118, 118, 118], [190, 140, 110], [60, 120, 190], [70, 150, 60]])
TO_BT2020 = np.array([[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.088, 0.8956]])


def signal_of(light, transfer):
    """BT.2087's matrix and BT.2100's encodings, of linear sRGB whose white is 203 nits."""
    wide = light @ TO_BT2020.T
    if transfer == PQ:
        root = (wide * 203 / 10_000) ** (2610 / 16384)
        return ((3424 + 2413 * 32 * root) / (4096 + 2392 * 32 * root)) ** (2523 / 32)
    if transfer == HLG:
        shown = np.maximum(wide * 0.203, 1e-12)
        scene = shown * (shown @ [0.2627, 0.678, 0.0593])[:, None] ** (1 / 1.2 - 1)
        bright = 0.17883277 * np.log(np.maximum(12 * scene, 1) - 0.28466892) + 0.55991073
        return np.where(scene <= 1 / 12, np.sqrt(3 * scene), bright)
    return srgb.encode(wide)


def film(transfer, light=None):
    """A patch of each colour in in.mkv. Returns their signal."""
    signal = signal_of(srgb.decode(COLORS / 255) if light is None else light, transfer)
    pixels = np.rint(signal[None].repeat(16, 0).repeat(16, 1) * 65535).astype(np.uint16)
    frame = av.VideoFrame.from_ndarray(pixels, "rgb48le")
    with av.open("in.mkv", "w") as file:
        stream = file.add_stream("ffv1", 25, width=frame.width, height=frame.height, pix_fmt="yuv420p10le")
        frame = frame.reformat(format="yuv420p10le", dst_colorspace="BT2020", dst_color_range=1)
        for each in (frame, stream.codec_context):
            each.colorspace, each.color_range, each.color_primaries, each.color_trc = 9, 1, 9, transfer
        file.mux(stream.encode(frame) + stream.encode())
    return signal


def patches(pixels):
    return pixels[8, 8::16] / np.iinfo(pixels.dtype).max * 255


def tags(path):
    with av.open(path) as file:
        frame = next(file.decode(video=0))
    return frame.colorspace, frame.color_primaries, frame.color_trc


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("transfer", [PQ, HLG, SRGB])
def test_a_still_has_the_colours_that_were_filmed(transfer, backend):
    film(transfer)
    sl.process("in.mkv", "out.png", "Hsv(120)", frame=0, backend=backend)
    np.testing.assert_allclose(patches(sl.load_image("out.png")), COLORS[:, [2, 0, 1]], atol=2)


@pytest.mark.parametrize("transfer", [PQ, HLG])
def test_highlights_stay_apart(transfer):
    film(transfer, np.outer([0.6, 1, 2, 4.5], np.ones(3)))
    (frame,) = sl.read_frames("in.mkv", hdr="convert")
    assert (np.diff([*patches(frame.pixels)[:, 1], 255]) > 3).all()


@pytest.mark.parametrize(
    ("hdr", "tagged"), [("convert", (1, 1, 1)), ("keep", (9, 9, PQ)), ("lut", (1, 1, 1))]
)
def test_a_video_is_tagged_as_what_it_holds(hdr, tagged):
    signal = film(PQ)
    sl.process("in.mkv", "out.mkv", "Hsv()", hdr=hdr, codec="lossless")
    assert tags("out.mkv") == tagged
    (frame,) = sl.read_frames("out.mkv", hdr="keep")
    np.testing.assert_allclose(patches(frame.pixels), COLORS if hdr == "convert" else signal * 255, atol=2)


def test_unless_told_a_video_and_a_lut_get_the_own_numbers_and_a_warning():
    signal = film(HLG)
    with pytest.warns(UserWarning, match=r"in\.mkv.*HLG.*--hdr"):
        sl.process("in.mkv", "out.mp4", "Hsv()")
    assert tags("out.mp4") == (9, 9, HLG)
    with pytest.warns(UserWarning, match="HLG"):
        sl.process("in.mkv", "out.png", fx.Blend(fx.Lut(identity_cube(2))), frame=0)
    np.testing.assert_allclose(patches(sl.load_image("out.png")), signal * 255, atol=1)


def test_an_unknown_choice_is_refused():
    with pytest.raises(sl.Error, match="did you mean 'convert'"):
        sl.read_frames("in.mkv", hdr="covert")
