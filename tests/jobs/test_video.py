import threading
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import pytest

import shadeloom as sl
from shadeloom import fx, lang

from support import noise, shader, smooth

FRAMES = [smooth(32, 48, 3, seed) for seed in range(10)]
TAGS = ("colorspace", "color_range", "color_primaries", "color_trc")
PATCHES = np.kron(noise(2, 3, 3), np.ones((16, 16, 1), np.uint8))
CLOCK = shader(lambda source, pixel: lang.vec4(lang.vec3(pixel.time), 1))


def decoded(path):
    with av.open(str(path)) as file:
        return list(file.decode(video=0))


def planes(frame):
    dtype = np.uint8 if frame.format.components[0].bits == 8 else np.uint16
    return [np.frombuffer(p, dtype).reshape(p.height, -1)[:, : p.width] for p in frame.planes]


def rgb(frame):
    return frame.to_ndarray(format="rgb24").astype(int)


def sound(path):
    """The samples of a mono track at 48 kHz, from time 0."""
    with av.open(str(path)) as file:
        frames = list(file.decode(audio=0))
    samples = np.concatenate([frame.to_ndarray()[0] for frame in frames]).astype(float)
    start = round(frames[0].time * 48000)
    return np.pad(samples, (max(start, 0), 0))[max(-start, 0) :]


def packets(path):
    with av.open(str(path)) as file:
        return [(bytes(each), float(each.pts * each.time_base)) for each in file.demux(audio=0) if each.size]


@pytest.mark.parametrize("pixels", ["yuv420p", "yuv422p10le", "yuv444p12le", "yuva420p", "gbrp16le"])
def test_a_neutral_look_changes_no_stored_number(make_video, pixels, backend):
    make_video("in.mkv", [noise(17, 33, 4, seed) for seed in range(2)], pixels=pixels)
    sl.process("in.mkv", "out.mkv", fx.Vignette(0), codec="lossless", backend=backend)
    for before, after in zip(decoded("in.mkv"), decoded("out.mkv"), strict=True):
        assert after.format.name == pixels
        for one, other in zip(planes(before), planes(after), strict=True):
            np.testing.assert_array_equal(one, other)


@pytest.mark.parametrize("tags", [(1, 1, 1, 1), (6, 2, 5, 6), (9, 1, 9, 14), (1, 2, 12, 13)])
def test_the_matrix_and_range_are_used_and_kept(make_video, tags):
    make_video("in.mkv", [PATCHES], **dict(zip(TAGS, tags, strict=True)))
    (frame,) = sl.read_frames("in.mkv", hdr="keep")
    assert np.abs(frame.pixels.astype(int) - PATCHES)[8::16, 8::16].max() <= 2
    sl.process("in.mkv", "out.mp4", fx.Hsv(120), quality=100, hdr="keep")
    (result,) = decoded("out.mp4")
    assert tuple(getattr(result, name) for name in TAGS) == tags
    assert np.abs(rgb(result) - PATCHES[..., [2, 0, 1]])[8::16, 8::16].max() <= 4


@pytest.mark.parametrize("color_range", [0, 1, 2], ids=["untagged", "limited", "full"])
@pytest.mark.parametrize(("pixels", "bits"), [("gray", 8), ("gray10le", 10), ("gray16le", 16), ("ya8", 8)])
def test_grey_is_full_range_unless_it_is_tagged(pixels, bits, color_range):
    codes = np.tile([16, 17, 126, 235], (2, 1)) << (bits - 8)
    frame = av.VideoFrame(4, 2, pixels)
    stored = np.dstack([codes, codes * 0 + 51]).reshape(2, 8) if pixels == "ya8" else codes
    memory = np.frombuffer(frame.planes[0], np.uint8 if bits == 8 else np.uint16).reshape(2, -1)
    memory[:, : stored.shape[1]] = stored
    with av.open("in.mkv", "w") as file:
        stream = file.add_stream("ffv1", 25)
        settings = {"width": 4, "height": 2, "pix_fmt": pixels, "colorspace": 1, "color_range": color_range}
        for name, value in settings.items():
            setattr(stream.codec_context, name, value)
        file.mux(stream.encode(frame) + stream.encode())
    sl.process("in.mkv", "out.mkv", fx.Vignette(0), codec="lossless")

    grey = ((codes >> (bits - 8)) - 16) / 219 if color_range == 1 else codes / (2**bits - 1)
    expected = np.dstack([grey] * 3 + [grey * 0 + 0.2] * (pixels == "ya8"))
    for name in ("in.mkv", "out.mkv"):
        ((shown, _, _),) = sl.read_frames(name)
        np.testing.assert_allclose(shown / np.iinfo(shown.dtype).max, expected, atol=0.6 / 2 ** min(bits, 12))
    if color_range == 1:
        np.testing.assert_array_equal(planes(decoded("out.mkv")[0])[0], codes)


def test_light_past_white_is_clipped_as_in_a_still(make_video):
    make_video("in.mkv", [PATCHES])
    look = fx.BrightnessContrast(contrast=4)
    sl.process("in.mkv", "out.mkv", look, codec="lossless")
    expected = look.apply(rgb(decoded("in.mkv")[0]).astype(np.uint8))
    assert np.abs(rgb(decoded("out.mkv")[0]) - expected)[8::16, 8::16].max() <= 10


@pytest.mark.parametrize("target", ["out.mp4", "out.mkv", "out.mov", "out.webm"])
def test_uneven_timestamps_survive_and_are_the_time(make_video, target):
    times = [100, 110, 400, 433, 900]
    make_video("in.mp4", FRAMES[:5], times, codec="libx264")
    sl.process("in.mp4", target, CLOCK)
    assert [round(frame.time * 1000) for frame in decoded(target)] == times
    assert [rgb(frame).mean() for frame in decoded(target)] == pytest.approx(np.array(times) * 0.255, abs=2.5)


@pytest.mark.parametrize("target", ["out.mp4", "out.mkv"])
def test_sound_and_tags_are_copied_untouched(make_video, target):
    make_video("in.mp4", FRAMES, codec="libx264", sound="aac", sample_aspect_ratio=Fraction(4, 3))
    sl.process("in.mp4", target, fx.Hsv(20))
    (before, at), (after, then) = (zip(*packets(path), strict=True) for path in ("in.mp4", target))
    assert before == after
    assert then == pytest.approx(at, abs=0.001)
    assert decoded(target)[0].time == 0
    with av.open(target) as file:
        assert file.metadata["title"] == "Été"
        assert file.streams.video[0].sample_aspect_ratio == Fraction(4, 3)
    sl.process("in.mp4", target, fx.Hsv(20), metadata=False, overwrite=True)
    with av.open(target) as file:
        assert "title" not in file.metadata


@pytest.mark.parametrize(("codec", "target"), [("aac", "out.mp4"), ("pcm_s16le", "out.webm")])
def test_a_range_keeps_its_sound_in_step(make_video, codec, target):
    make_video("in.mov", FRAMES * 2, codec="libx264", sound=codec)
    sl.process("in.mov", target, CLOCK, start=0.2, end=0.6)
    frames = decoded(target)
    assert [frame.time for frame in frames] == pytest.approx(np.arange(10) * 0.04)
    assert rgb(frames[0]).mean() == pytest.approx(0.2 * 255, abs=2.5)
    result, original = sound(target), sound("in.mov")
    assert len(result) / 48000 == pytest.approx(0.4, abs=0.05)
    match = np.correlate(original, result[4800:14400])
    assert match.argmax() / 48000 == pytest.approx(0.3, abs=0.002)


def test_a_range_takes_its_part_of_a_long_frame(make_video):
    make_video("in.mkv", FRAMES[:4], [0, 40, 2000, 2040])
    spans = [frame[1:] for frame in sl.read_frames("in.mkv", start=0.5, end=1.5)]
    assert spans == [(0.5, 1.0)]


@pytest.mark.parametrize("mirror", [False, True])
@pytest.mark.parametrize("quarters", range(4))
def test_rotation_and_mirroring_come_before_the_look(make_video, quarters, mirror):
    make_video("in.mp4", [PATCHES], codec="libx264", turn=(90 * quarters, mirror))
    left_half = shader(lambda source, pixel: lang.where(pixel.xy.x < 16, source.here, lang.vec4(0, 0, 0, 1)))
    sl.process("in.mp4", "out.mp4", left_half, quality=100)
    expected = np.rot90(PATCHES, quarters)[:, :: -1 if mirror else 1].copy()
    expected[:, 16:] = 0
    (frame,) = decoded("out.mp4")
    assert frame.rotation == 0
    assert np.abs(rgb(frame) - expected)[8::16, 8::16].max() <= 5


@pytest.mark.parametrize(
    ("target", "codec", "name", "pixels"),
    [
        ("out.mp4", None, "h264", "yuv444p10le"),
        ("out.mov", "prores", "prores", "yuv422p10le"),
        ("out.mkv", "lossless", "ffv1", "yuv420p10le"),
    ],
)
def test_each_codec_keeps_an_odd_size_and_ten_bits(make_video, target, codec, name, pixels):
    make_video("in.mkv", [smooth(33, 47, 3)] * 2, pixels="yuv420p10le")
    sl.process("in.mkv", target, fx.Hsv(), codec=codec)
    with av.open(target) as file:
        assert file.streams.video[0].codec_context.name == name
    (before, _), (after, _) = decoded("in.mkv"), decoded(target)
    assert (after.format.name, after.width, after.height) == (pixels, 47, 33)
    assert np.abs(planes(after)[0].astype(int) - planes(before)[0]).mean() < 12


def test_lost_depth_is_warned_of(make_video):
    make_video("in.mkv", FRAMES[:1], pixels="yuv420p12le")
    with pytest.warns(UserWarning, match="10 of the source's 12 bits"):
        sl.process("in.mkv", "out.mp4", "Hsv()")


def test_quality_and_the_codecs_own_options(make_video):
    make_video("in.mkv", [noise(32, 48, 3, seed) for seed in range(3)])
    choices = {"low": {"quality": 10}, "high": {"quality": 95}, "crf": {"codec_options": {"crf": 51}}}
    for name, options in choices.items():
        sl.process("in.mkv", f"{name}.mp4", "Hsv()", **options)
    crf, low, high = (Path(f"{name}.mp4").stat().st_size for name in ("crf", "low", "high"))
    assert crf < low < high


@pytest.mark.parametrize("target", ["out.mkv", "out.mp4", "out.webm"])
def test_lossless_keeps_rgb_exactly(target):
    frames = [noise(18, 20, 3, seed) for seed in range(3)]
    sl.save_animation(frames, target, fps=24, codec="lossless")
    np.testing.assert_array_equal([rgb(frame) for frame in decoded(target)], frames)
    np.testing.assert_array_equal([frame.pixels for frame in sl.read_frames(target)], frames)


@pytest.mark.parametrize(("target", "codec"), [("a.mov", "prores"), ("a.webm", None), ("a.mkv", "lossless")])
def test_transparency_goes_into_the_codecs_that_hold_it(target, codec):
    sprite = smooth(32, 32, 4)
    sl.save_animation([sprite] * 2, target, codec=codec, quality=100)
    for frame in sl.read_frames(target):
        alpha = frame.pixels[..., 3] / np.iinfo(frame.pixels.dtype).max * 255
        assert np.abs(alpha - sprite[..., 3]).mean() < 2


def test_vp9_in_mp4_does_not_drop_transparency():
    with pytest.raises(sl.Error, match="transparency"):
        sl.save_animation([smooth(32, 32, 4)], "a.mp4", codec="vp9")


def test_transparency_that_a_look_makes_is_not_dropped(make_video):
    make_video("in.mkv", FRAMES[:3])
    fading = shader(lambda source, pixel: lang.vec4(source.here.rgb, lang.where(pixel.time > 0.05, 0.0, 1.0)))
    with pytest.raises(sl.Error, match=r"transparency at 0\.080"):
        sl.process("in.mkv", "out.mp4", fading)
    assert [each.name for each in Path().iterdir()] == ["in.mkv"]
    sl.process("in.mkv", "out.mp4", fading, background="blue")
    assert rgb(decoded("out.mp4")[2]).mean((0, 1)) == pytest.approx([0, 0, 255], abs=5)


def test_a_preview_is_the_frame_that_shows_then(make_video):
    make_video("in.mp4", FRAMES, codec="libx264")
    every = list(sl.read_frames("in.mp4"))
    for index, choice in ((0, {"time": 0}), (6, {"time": 0.27}), (7, {"time": 0.28}), (9, {"frame": 9})):
        sl.process("in.mp4", "out.png", "Chain()", overwrite=True, **choice)
        np.testing.assert_array_equal(sl.load_image("out.png"), every[index].pixels)


def test_feedback_runs_in_order_and_a_preview_has_its_past(make_video):
    make_video("in.mkv", FRAMES[:5], pixels="bgr0")
    look = fx.Trails()
    sl.process("in.mkv", "out.mkv", look, codec="lossless")
    sl.process("in.mkv", "out.png", look, frame=4)
    expected = [look.apply(frame, time=index * 0.04) for index, frame in enumerate(FRAMES[:5])]
    assert np.abs(expected[4].astype(int) - FRAMES[4]).max() > 20
    assert np.abs(np.array([rgb(frame) for frame in decoded("out.mkv")]) - expected).max() <= 1
    assert np.abs(sl.load_image("out.png").astype(int) - expected[4]).max() <= 1


def test_the_reader_and_the_writer_together(make_video):
    make_video("in.mp4", FRAMES[:3], [0, 10, 70], codec="libx264", sound="aac")
    clip = sl.read_frames("in.mp4")
    sl.write_frames((frame._replace(pixels=255 - frame.pixels) for frame in clip), "out.mp4", like=clip)
    assert [frame.time for frame in decoded("out.mp4")] == pytest.approx([0, 0.01, 0.07])
    assert np.abs(255 - rgb(decoded("out.mp4")[2]) - FRAMES[2]).mean() < 8
    assert packets("out.mp4") == packets("in.mp4")


def test_a_broadcast_clock_starts_at_zero_and_can_be_cut(make_video):
    make_video("in.ts", FRAMES, range(5000, 5400, 40), codec="libx264")
    assert [frame.time for frame in sl.read_frames("in.ts", start=0.2)] == pytest.approx(
        np.arange(5, 10) / 25
    )


def test_decoding_stays_only_a_few_frames_ahead_of_encoding(make_video, monkeypatch):
    from shadeloom.formats.video import reading, writing

    make_video("in.mkv", FRAMES * 6)
    events = []
    for owner, name, step in ((reading.Video, "_picture", 1), (writing._Writer, "encode", -1)):
        real = getattr(owner, name)

        def spy(*args, real=real, step=step):
            events.append((step, threading.get_ident()))
            return real(*args)

        monkeypatch.setattr(owner, name, spy)
    sl.process("in.mkv", "out.mp4", "Hsv(20)")
    steps, threads = zip(*events, strict=True)
    assert len(steps) == 120
    assert np.cumsum(steps).max() <= 8
    assert len({*threads, threading.get_ident()}) == 3


@pytest.mark.parametrize("name", ["in.mkv", "in.mp4"])
def test_a_file_that_is_cut_short_is_refused(name):
    sl.save_animation([noise(32, 48, 3, seed) for seed in range(30)], name)
    Path(name).write_bytes(Path(name).read_bytes()[: Path(name).stat().st_size // 2])
    with pytest.raises(sl.Error, match=f"{name}.*damaged"):
        sl.process(name, "out.mp4", "Hsv()")
    assert [each.name for each in Path().iterdir()] == [name]


def test_a_playlist_under_a_videos_name_opens_no_other_file(make_video):
    make_video("other.mkv", FRAMES[:2])
    Path("in.mp4").write_text("ffconcat version 1.0\nfile other.mkv\n")
    with pytest.raises(sl.Error, match=r"in\.mp4"):
        sl.read_frames("in.mp4")


def test_a_huge_frame_is_refused_from_its_header():
    Path("in.y4m").write_bytes(b"YUV4MPEG2 W15000 H15000 F25:1 C420\nFRAME\n")
    with pytest.raises(sl.Error, match="limit"):
        sl.read_frames("in.y4m")


@pytest.mark.parametrize(
    ("target", "options", "message"),
    [
        ("out.jpg", {}, "one frame"),
        ("out.png", {}, "--time"),
        ("out.mp4", {"time": 0.1}, "leave out --time"),
        ("out.png", {"time": 9}, "ends at 0.120"),
        ("out.png", {"frame": 3}, "from 0 to 2"),
        ("out.mp4", {"start": 9}, "no frame"),
        ("out.mp4", {"start": 2, "end": 1}, "nothing lies between"),
        ("out.mp4", {"start": float("nan")}, "seconds"),
        ("out.mp4", {"codec": "prores"}, r"\.mov"),
        ("out.mp4", {"codec": "h246"}, "did you mean 'h264'"),
        ("out.gif", {"codec": "h264"}, "only a video"),
        ("out.mp4", {"quality": 0}, "1 to 100"),
        ("out.mp4", {"fps": 0}, "fps"),
        ("out.mp4", {"codec_options": {"prest": "fast"}}, "no option 'prest'"),
        ("out.mp4", {"codec_options": {"preset": "hasty"}}, "refused"),
        ("in.mkv", {}, "exists"),
    ],
)
def test_refusals_leave_nothing(make_video, target, options, message):
    make_video("in.mkv", FRAMES[:3])
    with pytest.raises(sl.Error, match=message):
        sl.process("in.mkv", target, "Hsv()", **options)
    assert [each.name for each in Path().iterdir()] == ["in.mkv"]


def test_mistaken_arguments_are_our_errors(make_video):
    make_video("in.mkv", FRAMES[:2])
    with pytest.raises(sl.Error, match="read_frames"):
        sl.write_frames(sl.read_frames("in.mkv"), "out.mp4", like="in.mkv")
    with pytest.raises(sl.Error, match="finite time"):
        sl.write_frames([sl.Frame(FRAMES[0], 0, None)], "out.mp4")
    with pytest.raises(sl.Error, match="dict"):
        sl.process("in.mkv", "out.mp4", "Hsv()", codec_options=["crf=23"])
    with pytest.raises(sl.Error, match="give one"):
        sl.process("in.mkv", "out.png", "Hsv()", time=0, frame=1)


@pytest.mark.filterwarnings("ignore:.*is HDR")
def test_real_videos(samples):
    for path in sorted((samples / "video").iterdir()):
        sl.process(path, "out.mp4", "Hsv()", codec_options={"preset": "ultrafast"}, overwrite=True)
        before, after = decoded(path), decoded("out.mp4")
        assert [frame.time for frame in after] == pytest.approx([frame.time for frame in before])
        assert all(getattr(after[0], tag) == getattr(before[0], tag) for tag in TAGS if tag != "color_range")
        assert np.abs(rgb(after[0]) - np.rot90(rgb(before[0]), before[0].rotation // 90)).mean() < 3
