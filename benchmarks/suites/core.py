"""The seven-effect chain, single effects, start-up and the cost of a call."""

import statistics
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import cv2
import numpy as np
import pygame
import PyOpenColorIO as ocio
from PIL import Image, ImageFilter
from PygameShader import shader as pygame_shader

from benchmarks import glsl_chain, inputs
from benchmarks.timing import at_most, measure, report, versus
from shadeloom import fx
from shadeloom.backends.cpu.threads import thread_count

SEVEN = """(fx.Displace(map) | fx.GradientMap(gradient, mask=mask, strength=0.5)
    | fx.BrightnessContrast(1.05, 1.1) | fx.Hsv(20, 1.1) | fx.Yiq(10) | fx.Lut(lut) | fx.Vignette())"""


def seven_inputs(size=inputs.FULL_HD):
    return {
        "map": inputs.normal_map((512, 512)),
        "mask": inputs.gradient_mask(size),
        "gradient": inputs.gradient_rows(),
        "lut": inputs.film_lut(),
    }


def chain(context, frame, name):
    data, out = seven_inputs(), np.empty_like(frame)
    look = eval(SEVEN, {"fx": fx, **data})
    runs = {backend: partial(look.apply, frame, out, backend=backend) for backend in ("cpu", "gl")}
    for how, fused in (("fused", True), ("passes", False)):
        for accuracy, exact in (("exact", True), ("8-bit", False)):
            runs[f"{how} {accuracy}"] = glsl_chain.chain(
                context, frame, out, **data, fused=fused, exact=exact
            )
    runs["fused exact"]()
    assert (np.abs(out.astype(int) - look.apply(frame)) <= 2).mean() > 0.999, "the peer draws another picture"

    times = measure(runs, seconds=1)

    def only(*names):
        return {each: times[each] for each in names}

    report(f"chain, {name}, CPU / pass per effect", times["cpu"], only("passes exact", "passes 8-bit"), 5)
    report(f"chain, {name}, CPU / fused GLSL", times["cpu"], only("fused exact", "fused 8-bit"), 2.5)
    report(f"chain, {name}, GL / pass per effect, same accuracy", times["gl"], only("passes exact"), 2)
    report(f"chain, {name}, GL / pass per effect, 8-bit", times["gl"], only("passes 8-bit"), 2)
    report(f"chain, {name}, GL / fused GLSL, same accuracy", times["gl"], only("fused exact"), 0.91)


def with_ocio(transform, frame, out, pool):
    depth = ocio.BIT_DEPTH_UINT8
    processor = ocio.Config.CreateRaw().getProcessor(transform)
    cpu = processor.getOptimizedCPUProcessor(depth, depth, ocio.OPTIMIZATION_VERY_GOOD)

    def described(rows):
        height, width, channels = rows.shape
        return ocio.PackedImageDesc(rows, width, height, channels, depth, 1, channels, width * channels)

    bands = [[described(rows) for rows in np.array_split(each, thread_count())] for each in (frame, out)]
    return lambda: list(pool.map(cpu.apply, *bands))


def single_effects(frame, name, pool):
    out, channels = np.empty_like(frame), frame.shape[2]
    picture = Image.fromarray(frame)
    surface = pygame.image.frombuffer(out, picture.size, picture.mode)

    def on_surface(effect, amount):
        """PygameShader works in place, and repeating it would soon leave a flat picture."""
        np.copyto(out, frame)
        effect(surface, amount)

    def compare(title, effect, peers):
        versus(f"{title}, {name}", partial(effect.apply, frame, out), peers, 2)

    curve = np.clip(np.arange(256) * 1.1 + 1.3, 0, 255).astype(np.uint8)
    table = np.stack([curve] * 3 + [np.arange(256, dtype=np.uint8)], -1)[None, :, :channels].copy()
    # On RGBA the one-table and arithmetic forms would change alpha, which is another job.
    peers = {"cv2.LUT": partial(cv2.LUT, frame, curve if channels == 3 else table, out)}
    if channels == 3:
        peers["cv2.addWeighted"] = partial(cv2.addWeighted, frame, 1.1, frame, 0, 1.3, out)
    matrix = np.c_[np.diag([1.1, 1.1, 1.1, 1][:channels]), [1.3, 1.3, 1.3, 0][:channels]]
    affine = ocio.MatrixTransform(np.diag([1.1, 1.1, 1.1, 1]).ravel(), [0.005, 0.005, 0.005, 0])
    compare(
        "brightness and contrast",
        fx.BrightnessContrast(1.05, 1.1),
        peers
        | {
            "cv2.transform": partial(cv2.transform, frame, matrix, out),
            "OpenColorIO": with_ocio(affine, frame, out, pool),
            "Pillow": partial(picture.point, table[0].T.ravel().tolist()),
            "PygameShader": partial(on_surface, pygame_shader.brightness, 0.05),
        },
    )

    hsv = np.empty((*frame.shape[:2], 3), np.uint8)
    turn = np.stack([np.roll(np.arange(256), -14), curve, np.arange(256)], -1).astype(np.uint8)[None]

    def opencv_hsv():
        cv2.LUT(cv2.cvtColor(frame, cv2.COLOR_RGB2HSV_FULL, hsv), turn, hsv)
        cv2.cvtColor(hsv, cv2.COLOR_HSV2RGB_FULL, out, channels)

    compare(
        "HSV",
        fx.Hsv(20, 1.1),
        {
            "OpenCV": opencv_hsv,
            "Pillow": lambda: picture.convert("HSV").point(turn[0].T.ravel().tolist()).convert("RGB"),
            "PygameShader": partial(on_surface, pygame_shader.hsv_effect, 20 / 360),
        },
    )

    lut = inputs.film_lut()
    cube = ocio.Lut3DTransform(len(lut), interpolation=ocio.INTERP_TETRAHEDRAL)
    cube.setData(lut.ravel())
    pillow_lut = ImageFilter.Color3DLUT(len(lut), lut.transpose(2, 1, 0, 3).copy())
    compare(
        "LUT",
        fx.Lut(lut),
        {"OpenColorIO": with_ocio(cube, frame, out, pool), "Pillow": partial(picture.filter, pillow_lut)},
    )

    for map in (inputs.normal_map(picture.size), inputs.normal_map((512, 512))):
        title = f"displacement by a {map.shape[1]}x{map.shape[0]} map"
        compare(title, fx.Displace(map), {"OpenCV": opencv_displace(frame, map, out)})


def opencv_displace(frame, map, out):
    size = frame.shape[1::-1]
    shifts = ((np.arange(256)[:, None] - 128) / 127.5 * 0.025 * np.array(size)).astype(np.float32)[None]
    pushes, small, large = (
        np.empty((*s, 2), t) for s, t in ((map.shape[:2], "u1"), (map.shape[:2], "f4"), (size[::-1], "f4"))
    )

    def run():
        cv2.mixChannels([map], [pushes], [0, 0, 1, 1])
        field = cv2.LUT(pushes, shifts, small)
        field = field if small.shape == large.shape else cv2.resize(field, size, large)
        cv2.remap(frame, field, None, cv2.INTER_LINEAR | cv2.WARP_RELATIVE_MAP, out, cv2.BORDER_REPLICATE)

    return run


def in_new_process(setup, timed):
    program = (
        f"import time\n{setup}\nstart = time.perf_counter()\n{timed}\nprint(time.perf_counter() - start)"
    )
    return statistics.median(
        float(subprocess.check_output([sys.executable, "-c", program])) for _ in range(5)
    )


def overheads():
    at_most("import, beyond NumPy", in_new_process("import numpy", "import shadeloom"), 0.1, "s")
    setup = f"""from shadeloom import fx
from benchmarks import inputs
frame, map, mask = inputs.photo(channels=4), inputs.normal_map((512, 512)), inputs.gradient_mask()
gradient, lut = inputs.gradient_rows(), inputs.film_lut()
look = {SEVEN}"""
    at_most(
        "first frame of the chain, loading LLVM too", in_new_process(setup, "look.apply(frame)"), 0.3, "s"
    )

    tiny, look = inputs.photo((4, 4), 4), eval(SEVEN, {"fx": fx, **seven_inputs((4, 4))})
    at_most(
        "warm apply of the chain", measure({"": partial(look.apply, tiny, tiny.copy())})[""] * 1000, 50, "us"
    )
    frame = inputs.photo(channels=4)
    look.apply(frame, frame)
    tracemalloc.start()
    look.apply(frame, frame)
    at_most("allocated by a frame in place", tracemalloc.get_traced_memory()[1] / 1024, 64, "KiB")
    tracemalloc.stop()


def main():
    context = glsl_chain.headless_context()
    with ThreadPoolExecutor(thread_count()) as pool:
        for channels, name in ((3, "RGB"), (4, "RGBA")):
            chain(context, inputs.photo(channels=channels), name)
            single_effects(inputs.photo(channels=channels), name, pool)
    context.release()
    overheads()
