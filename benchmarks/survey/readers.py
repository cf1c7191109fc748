"""Every public reader, on files that grow with the size, beside the fastest library that reads them too."""

import contextlib
import struct
import tempfile
from functools import partial
from pathlib import Path

import av
import cv2
import numpy as np
import OpenImageIO as oiio
import PyOpenColorIO as ocio
import trimesh
from PIL import GimpGradientFile, GimpPaletteFile, Image, ImageSequence

import shadeloom as sl
from benchmarks import inputs
from benchmarks.survey import Case
from shadeloom import fx
from shadeloom.scene import Mesh

FRAMES = 3


def cases(size):
    with tempfile.TemporaryDirectory() as folder:
        for family in (images, luts, colors, archives_and_looks, meshes, clips):
            yield from family(Path(folder), size)


def written(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def rows(form, numbers):
    return (form + "\n") * len(numbers) % tuple(np.ravel(numbers).tolist())


def with_opencv(path):
    return cv2.imread(str(path), cv2.IMREAD_COLOR_RGB | cv2.IMREAD_ANYDEPTH)


def with_pillow(path):
    with Image.open(path) as image:
        return np.asarray(image)


def with_openimageio(path):
    with contextlib.closing(oiio.ImageInput.open(str(path))) as file:
        return file.read_image("unknown")


def images(folder, size):
    photo = inputs.photo(size)
    deep, floats = photo * np.uint16(257), photo / np.float32(255)
    opencv, pillow, openimageio = (
        {"OpenCV": with_opencv},
        {"Pillow": with_pillow},
        {"OpenImageIO": with_openimageio},
    )
    usual, ours, theirs = opencv | pillow, sl.save_image, lambda pixels, path: cv2.imwrite(str(path), pixels)

    def by_pillow(**options):
        return lambda pixels, path: Image.fromarray(pixels).save(path, **options)

    for title, extension, pixels, write, peers in (
        ("PNG", "png", photo, theirs, usual),
        ("PNG", "png", deep, theirs, opencv | openimageio),
        ("JPEG", "jpg", photo, ours, usual),
        ("TIFF", "tif", photo, ours, usual),
        ("TIFF", "tif", deep, ours, opencv | openimageio),
        ("OpenEXR", "exr", floats, ours, openimageio),
        ("Radiance HDR", "hdr", floats, theirs, opencv | openimageio),
        ("WebP", "webp", photo, by_pillow(method=0), usual),
        ("AVIF", "avif", photo, by_pillow(speed=10), pillow),
        ("GIF", "gif", photo[..., 0], by_pillow(), usual),
        ("BMP", "bmp", photo, ours, usual),
        ("PPM", "ppm", photo, theirs, usual),
        ("TGA", "tga", photo, ours, pillow | openimageio),
        ("PCX", "pcx", photo, by_pillow(), pillow),
        ("DDS, DXT1", "dds", photo, by_pillow(pixel_format="DXT1"), pillow | openimageio),
    ):
        write(pixels, path := folder / f"image.{extension}")
        peers = {name: partial(read, path) for name, read in peers.items()}
        yield Case(f"load_image, {title}", pixels.dtype.name, partial(sl.load_image, path), peers)


def with_opencolorio(path):
    ocio.ClearAllCaches()
    return ocio.Config.CreateRaw().getProcessor(ocio.FileTransform(str(path))).getDefaultCPUProcessor()


def luts(folder, size):
    side = {64: 9, 320: 17, 1921: 33}.get(size[0], 65)
    table = inputs.film_lut(side)
    mesh = " ".join(map(str, np.linspace(0, 1023, side).round().astype(int)))
    blue_fastest, red_fastest = table.reshape(-1, 3), table.transpose(2, 1, 0, 3).reshape(-1, 3)
    for extension, text in {
        "cube": f"LUT_3D_SIZE {side}\n" + rows("%.6f %.6f %.6f", red_fastest),
        "3dl": mesh + "\n" + rows("%d %d %d", blue_fastest * 4095),
        "clf": '<ProcessList id="film" compCLFversion="3"><LUT3D inBitDepth="32f" outBitDepth="32f">'
        f'<Array dim="{side} {side} {side} 3">\n{rows("%.6f %.6f %.6f", blue_fastest)}</Array>'
        "</LUT3D></ProcessList>",
    }.items():
        path = written(folder / f"film.{extension}", text)
        peers = {"OpenColorIO": partial(with_opencolorio, path)}
        yield Case(f"Lut, .{extension}", "file", partial(fx.Lut, path), peers)
    sl.bake(fx.Lut(table), path := folder / "strip.png", layout="strip", size=side)
    yield Case("Lut, image", "file", partial(fx.Lut, path), {"OpenCV": partial(with_opencv, path)})


def with_gimp_reader(reader, path):
    with path.open("rb") as file:
        return reader(file).getpalette()


def colors(folder, size):
    count = min(size[1], 256)  # all that Pillow and .act can hold
    rgb = inputs.photo((count, 8))[0]
    swatches = (struct.pack(">HIH2x4s3fH", 1, 22, 1, b"RGB ", *color, 0) for color in rgb / 255)
    for extension, content in {
        "gpl": "GIMP Palette\n" + rows("%d %d %d", rgb),
        "hex": rows("%02x%02x%02x", rgb),
        "txt": rows("FF%02X%02X%02X", rgb),
        "pal": f"JASC-PAL\n0100\n{count}\n" + rows("%d %d %d", rgb),
        "act": rgb.tobytes().ljust(768, b"\0") + struct.pack(">HH", count, 0xFFFF),
        "ase": struct.pack(">4sHHI", b"ASEF", 1, 0, count) + b"".join(swatches),
    }.items():
        path = written(folder / f"palette.{extension}", content)
        pillow = {"Pillow": partial(with_gimp_reader, GimpPaletteFile.GimpPaletteFile, path)}
        peers = pillow if extension == "gpl" else {}
        yield Case(
            f"Palette.load, .{extension}", "file", partial(sl.Palette.load, path), peers, path.read_bytes
        )

    sl.save_image(cv2.resize(rgb[None], size, interpolation=cv2.INTER_NEAREST), path := folder / "bands.png")

    def distinct():
        with Image.open(path) as image:
            return image.getcolors(4096)

    yield Case("Palette.load, image", "file", partial(sl.Palette.load, path), {"Pillow": distinct})
    peers = {"OpenCV": lambda: with_opencv(path) / np.float32(255)}
    yield Case("Gradient.load, image", "file", partial(sl.Gradient.load, path), peers)

    starts = np.arange(count // 8) / (count // 8)
    segments = np.column_stack(
        [starts[:, None] + starts[1] * np.array([0, 0.5, 1]), rgb[: len(starts)] / 255]
    )
    text = f"GIMP Gradient\n{len(starts)}\n" + rows("%f %f %f %f %f %f 1 1 1 1 1 0 0", segments)
    path = written(folder / "ramp.ggr", text)
    peers = {"Pillow": partial(with_gimp_reader, GimpGradientFile.GimpGradientFile, path)}
    yield Case("Gradient.load, .ggr", "file", partial(sl.Gradient.load, path), peers)


def write_archive(path, count, length):
    index = (struct.pack("<II32s4x", 16 + each * length, length, b"%d.sdr" % each) for each in range(count))
    header = struct.pack("<4sIII", b"VPVP", 2, 16 + count * length, count)
    return written(path, header + bytes(count * length) + b"".join(index))


def archives_and_looks(folder, size):
    path = write_archive(folder / "game.vp", size[1], size[0])
    yield Case("Assets.read, .vp", "file", lambda: sl.Assets(path).read("0.sdr"), {}, path.read_bytes)
    look = written(folder / "long.look", "\n| ".join(["Hsv(hue=20) | Vignette(0.3)"] * (size[0] // 64)))
    yield Case("load_look", "file", partial(sl.load_look, look), {}, look.read_bytes)


def meshes(folder, size):
    ball = trimesh.creation.icosphere({64: 2, 320: 4, 1921: 5}.get(size[0], 6))
    for extension in ("glb", "obj", "stl", "ply"):
        ball.export(path := folder / f"ball.{extension}")
        peers = {"trimesh": lambda path=path: trimesh.load_mesh(path, process=False).vertex_normals}
        yield Case(f"Mesh.load, .{extension}", "file", partial(Mesh.load, path), peers)


def frames_with_pillow(path):
    with Image.open(path) as image:
        return [np.asarray(frame.convert("RGBA")) for frame in ImageSequence.Iterator(image)]


def frames_with_pyav(path):
    with av.open(path) as file:
        file.streams.video[0].codec_context.thread_type = "AUTO"
        return [frame.to_ndarray(format="rgb24") for frame in file.decode(video=0)]


def frames_with_opencv(path):
    file = cv2.VideoCapture(str(path))
    return [file.read()[1] for _ in range(FRAMES)]


def clips(folder, size):
    wide = inputs.photo((size[0] + 8 * FRAMES, size[1]))
    frames = [wide[:, 8 * index :][:, : size[0]] for index in range(FRAMES)]
    timed = [sl.Frame(pixels, index / 25, 1 / 25) for index, pixels in enumerate(frames)]
    first, *rest = (Image.fromarray(pixels[..., 0]) for pixels in frames)  # grey is quick to write
    for extension, options in {"gif": {}, "webp": {"method": 0}, "png": {"compress_level": 1}}.items():
        first.save(folder / f"clip.{extension}", save_all=True, append_images=rest, duration=40, **options)
    sl.write_frames(timed, folder / "clip.mp4", codec_options={"preset": "ultrafast"})
    sl.write_frames(timed, folder / "%d.jpg")
    pillow = {"Pillow": frames_with_pillow}
    for title, name, peers in (
        ("GIF", "clip.gif", pillow),
        ("WebP", "clip.webp", pillow),
        ("APNG", "clip.png", pillow),
        ("H.264", "clip.mp4", {"PyAV": frames_with_pyav, "OpenCV": frames_with_opencv}),
        ("JPEG sequence", "%d.jpg", {"OpenCV": lambda _: list(map(with_opencv, folder.glob("?.jpg")))}),
    ):
        path = folder / name
        peers = {peer: partial(read, path) for peer, read in peers.items()}
        yield Case(f"read_frames, {title}", f"{FRAMES} frames", lambda p=path: list(sl.read_frames(p)), peers)
