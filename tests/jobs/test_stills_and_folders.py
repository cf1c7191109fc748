from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps

import shadeloom as sl
from shadeloom import fx, lang

from support import noise, shader, smooth


def tree(folder="."):
    return sorted(each.relative_to(folder).as_posix() for each in Path(folder).rglob("*") if each.is_file())


def make(*names):
    for seed, name in enumerate(names):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        sl.save_image(noise(4, 6, 3, seed), name)


@pytest.mark.filterwarnings("error")
def test_sixteen_bits_stay_and_light_past_white_reaches_an_exr():
    deep = np.random.default_rng(0).integers(0, 65536, (5, 7, 4), np.uint16)
    sl.save_image(deep, "in.png")
    sl.process("in.png", "out.tif", "Vignette(0)")
    np.testing.assert_array_equal(sl.load_image("out.tif"), deep)
    sl.save_image(np.full((2, 2, 3), 255, np.uint8), "white.png")
    sl.process("white.png", "out.exr", fx.Hsv(value=2))
    np.testing.assert_allclose(sl.load_image("out.exr"), 2, rtol=1e-4)


def test_transparency_is_never_dropped_silently():
    make("in.png")
    keyed = shader(lambda source, pixel: lang.vec4(source.here.rgb, lang.where(pixel.xy.x < 1, 0.0, 1.0)))
    sl.process("in.png", "keyed.png", keyed)
    assert sl.load_image("keyed.png")[0, :2, 3].tolist() == [0, 255]
    for source, look in (("in.png", keyed), ("keyed.png", "Hsv()")):
        with pytest.raises(sl.Error, match="--background"):
            sl.process(source, "out.jpg", look)
    sl.process("keyed.png", "out.bmp", "Hsv()", background="lime")
    assert sl.load_image("out.bmp")[0, :2].tolist() == [[0, 255, 0], sl.load_image("in.png")[0, 1].tolist()]


@pytest.mark.parametrize("extension", ["jpg", "png", "webp"])
def test_a_photo_keeps_its_exif_but_is_not_turned_twice(extension):
    exif = Image.Exif()
    exif.update({274: 6, 315: "Ana", 0x8769: {0x9003: "2020:01:02 03:04:05"}, 0x8825: {1: "N"}})
    Image.fromarray(smooth(16, 24, 3)).save("in.jpg", exif=exif, dpi=(300, 300))
    sl.process("in.jpg", f"out.{extension}", "Hsv()")
    result = Image.open(f"out.{extension}")
    assert ImageOps.exif_transpose(result).size == (16, 24)
    assert result.getexif()[315] == "Ana"
    assert result.getexif().get_ifd(0x8769) == {0x9003: "2020:01:02 03:04:05"}
    assert extension == "webp" or result.info["dpi"] == pytest.approx((300, 300), abs=0.01)
    sl.process("in.jpg", f"bare.{extension}", "Hsv()", metadata=False)
    assert not Image.open(f"bare.{extension}").getexif()


def test_sequences_go_in_and_out_with_their_numbers():
    make("in/shot.0998.png", "in/shot.0999.png", "in/shot.1001.png", "in/shot.99.png")
    with pytest.warns(UserWarning, match="missing, from number 1000"):
        assert [each[1:] for each in sl.read_frames("in/shot.####.png", fps=4)] == [
            (0, 0.25),
            (0.25, 0.5),
            (0.75, 0.25),
        ]
        sl.process("in/shot.%04d.png", "out/%d.tif", fx.Hsv(120))
    assert tree("out") == ["1001.tif", "998.tif", "999.tif"]
    np.testing.assert_array_equal(sl.load_image("out/1001.tif"), noise(4, 6, 3, 2)[..., [2, 0, 1]])


def test_a_sequence_through_a_video_and_back():
    make(*(f"in{number}.png" for number in range(8, 12)))
    sl.process("in%d.png", "clip.mkv", "Chain()", codec="lossless")
    sl.process("clip.mkv", "out/%03d.png", "Chain()")
    assert [sl.load_image(f"out/{name}").tolist() for name in tree("out")] == [
        noise(4, 6, 3, seed).tolist() for seed in range(4)
    ]
    with pytest.raises(sl.Error, match="exists"):
        sl.process("clip.mkv", "out/%03d.png", "Chain()")
    with pytest.warns(UserWarning, match="2 older frames"):
        sl.process("clip.mkv", "out/%03d.png", "Chain()", end=0.06, overwrite=True)


def test_a_sequence_is_written_whole_or_not_at_all():
    make("in1.png", "in2.png")
    Path("in3.png").write_text("broken")
    with pytest.raises(sl.Error, match=r"in3\.png"):
        sl.process("in%d.png", "out%d.png", "Hsv()")
    assert sorted(each.name for each in Path().iterdir()) == ["in1.png", "in2.png", "in3.png"]


def test_a_folder_goes_on_past_a_bad_file(make_video):
    make("in/a.png", "in/deep/b.TIF", "in/.hidden/c.png", "in/50%d#.png")
    make_video("in/clip.avi", [noise(4, 6, 3)] * 2)
    Path("in/bad.jpg").write_text("broken")
    Path("in/notes.txt").touch()
    shares, reported = [], []
    with pytest.warns(UserWarning, match="notes.txt"), pytest.raises(sl.SomeFilesFailedError) as caught:
        sl.process("in", "out", fx.Hsv(120), progress=shares.append, on_failure=reported.append)
    assert tree("out") == ["50%d#.png", "a.png", "clip.mp4", "deep/b.TIF"]
    assert list(caught.value.failures.items()) == [(Path("in/bad.jpg"), reported[0])]
    assert len(caught.value.written) == 4
    assert shares == sorted(shares)
    assert shares[-1] == pytest.approx(1)
    np.testing.assert_array_equal(sl.load_image("out/deep/b.TIF"), noise(4, 6, 3, 1)[..., [2, 0, 1]])


def test_two_inputs_never_share_an_output():
    make("x/a.png", "x/a.tif", "x/b.png", "y/b.png")
    sl.process("*/*.*", "out", "Chain()", format="webp")
    assert tree("out") == ["x/a.png.webp", "x/a.tif.webp", "x/b.webp", "y/b.webp"]
    sl.process(["x/b.png", "y/b.png", "x/../x/b.png"], "listed", "Chain()")
    assert tree("listed") == ["x/b.png", "y/b.png"]
    make("x/a.png.webp")
    with pytest.raises(sl.Error, match="would both become"):
        sl.process("x", "again", "Chain()", format="webp")
    with pytest.raises(sl.Error, match="is one file"):
        sl.process("x/*.png", "one.png", "Chain()")


def test_results_replace_nothing_and_are_not_inputs_next_time():
    make("in [1]/a.png")
    assert sl.process("in [1]", "in [1]/graded", "Hsv(120)") == [Path("in [1]/graded/a.png")]
    with pytest.raises(sl.Error, match="exists"):
        sl.process("in [1]", "in [1]/graded", "Hsv()")
    sl.process("in [1]/**/*.png", "in [1]/graded", "Hsv()", overwrite=True)
    assert tree("in [1]") == ["a.png", "graded/a.png"]
    np.testing.assert_array_equal(sl.load_image("in [1]/graded/a.png"), noise(4, 6, 3))


def test_feedback_does_not_leak_from_file_to_file():
    make("in/a.png", "in/b.png")
    sl.process("in", "out", fx.Trails(), jobs=1)
    np.testing.assert_array_equal(sl.load_image("out/b.png"), fx.Trails().apply(noise(4, 6, 3, 1)))


@pytest.mark.filterwarnings("ignore:.*partial transparency")
def test_every_real_image(samples):
    with pytest.raises(sl.SomeFilesFailedError) as caught:
        sl.process(samples / "images", "out", "Chain()")
    assert [file.name for file in caught.value.failures] == ["SampleCube64DXT1Mips.dds"]  # six faces
    sl.process(samples / "images/SampleCube64DXT1Mips.dds", "face.png", "Chain()", frame=5)
    for path in caught.value.written:
        before, after = (
            np.atleast_3d(sl.load_image(f, frame=0)) for f in (samples / "images" / path.name, path)
        )
        assert after.dtype == before.dtype
        seen = before[..., 3] > 0 if before.shape[2] == 4 else ...
        assert np.abs(after.astype(int) - before)[seen].mean() <= (2 if path.suffix == ".jpg" else 0), path


@pytest.mark.parametrize("target", ["out.png", "out.tif"])
def test_a_deep_scan_keeps_its_dpi(target):
    Image.fromarray(np.full((2, 2), 999, np.uint16)).save("in.tif", dpi=(600, 300))
    sl.process("in.tif", target, "Hsv()")
    assert sl.load_image(target).dtype == np.uint16
    with Image.open(target) as result:
        assert result.info["dpi"] == pytest.approx((600, 300), abs=0.02)


def test_exif_after_a_pngs_pixels_is_carried_too():
    exif = Image.Exif()
    exif[315] = "Ana"
    Image.new("RGB", (2, 2)).save("in.png", exif=exif)
    data = Path("in.png").read_bytes()
    tags, pixels = (data.index(name) - 4 for name in (b"eXIf", b"IDAT"))
    Path("in.png").write_bytes(data[:tags] + data[pixels:-12] + data[tags:pixels] + data[-12:])
    sl.process("in.png", "out.jpg", "Hsv()")
    with Image.open("out.jpg") as result:
        assert result.getexif()[315] == "Ana"


@pytest.mark.parametrize(
    ("target", "duration"), [("a.webp", None), ("a.jpg", None), ("a.gif", None), ("a.png", 1), ("%d.tga", 1)]
)
def test_lost_depth_is_warned_of(target, duration):
    sl.save_image(np.full((2, 2, 3), 999, np.uint16), "in.png")
    with pytest.warns(UserWarning, match="rounded to 8 bits"):
        sl.process("in.png", target, "Hsv()", duration=duration, fps=2)


def test_a_sequence_stays_one_in_a_folder():
    for number in (7, 8):
        sl.save_image(np.full((4, 4, 3), number, np.uint8), f"shot_{number}.png")
    sl.process("shot_%d.png", "graded/", "Hsv()")
    assert sorted(each.name for each in Path("graded").iterdir()) == ["shot_7.png", "shot_8.png"]
