"""Fuzz one of our own readers with atheris. Only `sl.Error` may come out of it.

    python tools/fuzz.py cube -max_total_time=40

Options after the reader's name are libFuzzer's. Each new kind of failure is printed with its input,
and the run goes on. Keep those inputs in tests/robustness/test_findings.py.
"""

import os
import struct
import sys
import tempfile
import traceback
import warnings
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["shadeloom"]):
    import shadeloom as sl
    from shadeloom import fx, looks
    from shadeloom.looks.known import known_effects
    from shadeloom.scene.loading import load_mesh

    EFFECTS = known_effects()
    _ = sl.Assets, sl.Gradient, sl.Palette, fx.Glsl  # loaded now, so that they are instrumented


def written(name, data):
    Path(name).write_bytes(data)
    return name


def palette(data):
    """The first byte picks the format."""
    extensions = list(PALETTES)
    if data:
        sl.Palette.load(written("in" + extensions[data[0] % len(extensions)], data[1:]))


def archive(data):
    from shadeloom.formats.vp import read_index

    assets = sl.Assets([written("in.vp", data)])
    for member in read_index("in.vp"):
        assets.read(member.name)


def look_file(data):
    looks.save_look(looks.load_look(written("in.look", data)), "out.look")


def shader(data):
    """A NUL byte parts the shader from the file that it may include."""
    main, _, included = data.partition(b"\0")
    written("a.glsl", included)
    repr(fx.Glsl(written("in.frag", main)))


def model(data):
    """A NUL byte parts an OBJ from its materials."""
    mesh, _, materials = data.partition(b"\0")
    written("a.mtl", materials)
    load_mesh(written("in.obj", mesh))


def vp_entry(offset, size, name):
    return struct.pack("<II32s4x", offset, size, name)


CUBES = [
    b'TITLE "a"\nDOMAIN_MIN 0 0 0\nDOMAIN_MAX 1 1 2\nLUT_3D_SIZE 2\n' + b"0 0.5 1e0\n" * 8,
    b"LUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE 0 1e-9\nLUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 1\n" + b"0 1 1\n" * 10,
]
PALETTES = {
    ".gpl": b"GIMP Palette\nName: a\nChannels: RGBA\n#\n1 2 3 4 red\n",
    ".hex": b"ff0000\n#00ff0080\n",
    ".pal": b"JASC-PAL\n0100\n2\n1 2 3\n4 5 6 7\n",
    ".txt": b"; a\nFF102030\n",
    ".act": bytes(768) + b"\0\2\0\1",
    ".ase": b"ASEF\0\1\0\0\0\0\0\1" + struct.pack(">HIH2s4s3fH", 1, 22, 1, b"", b"LAB ", 0.5, 9, 9, 0),
}
GRADIENT = b"GIMP Gradient\nName: a\n2\n0 .2 .5 0 0 0 1 1 0 0 1 1 1\n.5 .7 1 1 0 0 1 1 1 1 1 3 2 0 0\n"
ARCHIVE = (
    struct.pack("<4sIII", b"VPVP", 2, 20, 3)
    + b"text"
    + b"".join([vp_entry(0, 0, b"data"), vp_entry(16, 4, b"a.sdr"), vp_entry(0, 0, b"..")])
)
LOOKS = [
    b'# shadeloom look 1\nHsv(hue=Keys({0: 1, 2.5: -9}, ease="smooth", loop=True))\n| Lut("film.cube")',
    b'GradientMap([(0, "red"), (1, (0.1, 0.2, 1.0))]) | Quantize(["#102030", (9, 8, 7)])',
    b'Blend(Blur(2) | Yiq(), opacity=float("inf"))',
    *(
        f"{name}({parameter.name}={parameter.default!r})".encode()
        for name, effect in EFFECTS.items()
        for parameter in effect.parameters.values()
    ),
]
SHADERS = [
    b'#version 330\n#include "a.glsl"\nuniform vec2 p[2], q = vec2(1.0, 2);\nuniform sampler2D t;\n'
    b"out vec4 c; /* a */ void main() { c = vec4(k); }\0#pragma once\nuniform float k = 1e1; // b\n",
    b"#define N 3\n#if N\n#include <a.glsl>\n#endif\nuniform int n[N]; uniform mat2 m = mat2(1);\n"
    b"void mainImage(out vec4 c, vec2 p) {}\0#ifndef A\n#define A\nuniform bool b = true;\\\n#endif\n",
]
MODEL = (
    b"mtllib a.mtl\nv 0 0 0\nv 1 0 0 # a\nv 0 1 0\nvt 0 1\nusemtl a\nf -3/1 2/-1 3/1\n"
    b"\0newmtl a\nKd 1 0 0\nNs 9\nd 0.5\nmap_Kd -s 2 2 1 -clamp on a.pgm\n"
)

# Each reader, with the inputs that it starts from.
READERS = {
    "cube": (lambda data: fx.Lut(written("in.cube", data)), CUBES),
    "palette": (palette, [bytes([index]) + seed for index, seed in enumerate(PALETTES.values())]),
    "ggr": (lambda data: sl.Gradient.load(written("in.ggr", data)), [GRADIENT]),
    "vp": (archive, [ARCHIVE]),
    "look": (lambda data: repr(looks.parse_look(data.decode(errors="surrogateescape"))), LOOKS),
    "look-file": (look_file, LOOKS),
    "glsl": (shader, SHADERS),
    "obj": (model, [MODEL]),
}
WORDS = ["1e999", "1e-320", "9" * 40, "None", "True", "nan", "-", "[]", "{}", "()", '""', "²", "\\ud800"]


def main():
    if len(sys.argv) < 2 or sys.argv[1] not in READERS:
        sys.exit(f"{__doc__}\nThe readers are {', '.join(READERS)}.")
    (read, seeds), seen = READERS[sys.argv[1]], set()

    def attempt(data):
        try:
            read(data)
        except sl.Error:
            pass
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            if (kind := (type(error), place.filename, place.lineno)) not in seen:
                seen.add(kind)
                print(f"FINDING {error!r} at {place.filename}:{place.lineno}\n  {data!r}", flush=True)

    os.chdir(tempfile.mkdtemp(prefix="shadeloom-fuzz-"))
    print(f"The corpus, and any input that crashes or hangs, go to {Path.cwd()}", flush=True)
    written("film.cube", CUBES[0])
    written("a.pgm", b"P5 1 1 255 a")
    Path("corpus").mkdir()
    for index, seed in enumerate(seeds):
        written(f"corpus/{index}", seed)
    entries = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in WORDS)
    written("words", "".join(f'"{entry}"\n' for entry in entries).encode())
    warnings.simplefilter("error", RuntimeWarning)
    atheris.Setup([sys.argv[0], "corpus", "-dict=words", "-timeout=10", *sys.argv[2:]], attempt)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
