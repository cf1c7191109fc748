import os
import platform
import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import shadeloom as sl
from shadeloom import fx, lang
from shadeloom.backends.cpu import target

from support import noise, reference, run_python, shader, smooth


def busy_look():
    def shade(source, pixel):
        c = source.here
        return lang.vec4(
            lang.sin(c.r) * lang.cos(c.g), lang.exp(c.b) % 0.3, lang.log(c.r + 1) ** c.g, lang.atan(c.r, c.g)
        )

    return (
        shader(shade)
        | fx.Displace(smooth(9, 20, 3))
        | fx.GradientMap("ice")
        | fx.Lut(reference.graded_cube(5))
    )


TARGETS = [
    target.Target("x86_64-unknown-linux-gnu", "x86-64"),
    target.Target("x86_64-unknown-linux-gnu", "haswell", "+sse4.1,+avx2"),
    target.Target("aarch64-unknown-linux-gnu", "generic", "+neon"),
    target.Target("arm64-apple-darwin", "apple-m1", "+neon"),
]


@pytest.mark.parametrize("processor", TARGETS, ids=lambda each: each.cpu)
def test_code_for_other_processors_calls_no_library(processor, monkeypatch):
    """The JIT would let an unresolved symbol through, and then jump to it."""
    monkeypatch.setattr(target, "host", lambda: processor)
    for dtype in ("uint8", "float16"):
        kernels = busy_look().explain(np.zeros((4, 4, 3), dtype), code=True).split("\n\n; kernel")[1:]
        assert len(kernels) == 2
        for kernel in kernels:
            code = target.assembly(f"; kernel{kernel}", processor)
            symbols = set(
                re.findall(
                    r"(?:\tbl\t|\bcallq?\s+|movabsq\s+\$|:abs_g0_nc:|adrp\s+\w+, )([A-Za-z_][\w.]*)", code
                )
            )
            assert not {each for each in symbols if "rescue" not in each and "CPI" not in each}
            assert re.search(r"mulps|fmul(\.4s|\s+v\d+\.4s)", code)


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the levels are those of x86-64")
@pytest.mark.parametrize("level", ["x86-64", "x86-64-v3"])
def test_older_processors_draw_the_same(level, tmp_path):
    if level == "x86-64-v3" and not target.host().has("avx2"):
        pytest.skip("no AVX2")
    program = f"""
        import runpy, numpy as np
        from support import hostile, smooth
        look = runpy.run_path({__file__!r})["busy_look"]()
        np.save({str(tmp_path / "out.npy")!r}, look.apply(smooth(40, 333, 3)))
        hostile.try_layouts()
    """
    run_python(program, {**os.environ, "SHADELOOM_CPU": level, "SHADELOOM_THREADS": "3"})
    assert (
        np.abs(np.load(tmp_path / "out.npy").astype(int) - busy_look().apply(smooth(40, 333, 3))).max() <= 1
    )


def test_a_system_that_forbids_generated_code_gets_an_error():
    output = run_python("""
        import llvmlite.binding, numpy, shadeloom as sl
        def refuse():
            raise OSError(13, "cannot allocate executable memory")
        llvmlite.binding.check_jit_execution = refuse
        try:
            sl.fx.Hsv().apply(numpy.zeros((2, 2)))
        except sl.Error as error:
            print(error)
    """)
    assert "cannot allocate executable memory" in output and 'backend="gl"' in output


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_any_float_is_rounded_and_clamped(channels, dtype):
    white = np.iinfo(dtype).max
    values = np.float32(
        [np.nan, -np.inf, -3e9, -1, 0.4 / white, 0.6 / white, 0.25, 1, 129, 3e9, 1e38, np.inf] * 3
    )
    frame, out = values[None, :, None].repeat(channels, 2), np.empty((1, len(values), channels), dtype)
    expected = [0, 0, 0, 0, 0, 1, round(white / 4), white, white, white, white, white] * 3
    assert (expected == sl.Chain().apply(frame, out)[0].T).all()


def test_work_on_the_column_alone_follows_parameters_and_sizes():
    class Bands(sl.Effect):
        pace: float = 1.0

        def shade(self, source, pixel):
            wave = lang.sin(pixel.xy.x * self.pace + pixel.time)
            return lang.vec4(source.at(pixel.xy + lang.vec2(wave * 9, 0)).rgb * wave, 1)

    bands = Bands()
    for bands.pace, width, time in [(0.1, 300, 0), (0.1, 300, 2), (2.5, 300, 2), (0.1, 1500, 2), (0.1, 7, 2)]:
        frame = np.float32(smooth(5, width, 3) / 255)
        x, y = reference.centers(frame)
        wave = np.sin(x * bands.pace + time)
        expected = reference.sample(reference.rgba(frame), x + wave * 9, y)[..., :3] * wave[..., None]
        np.testing.assert_allclose(bands.apply(frame, time=time), expected, atol=2e-4)


def test_threads_may_share_a_look(backend):
    look, frames = busy_look(), [noise(200 + seed, 300, seed=seed) for seed in range(4)]
    expected = [look.apply(frame, backend=backend) for frame in frames]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda frame: look.apply(frame, backend=backend), frames * 10))
    for result, wanted in zip(results, expected * 10, strict=True):
        np.testing.assert_array_equal(result, wanted)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="no fork")
def test_a_forked_child_draws_and_compiles():
    run_python("""
        import os
        from shadeloom import fx
        from support import noise
        frame = noise(600, 600)
        expected = fx.Hsv(30).apply(frame)
        if os.fork() == 0:
            results = fx.Hsv(30).apply(frame), fx.Yiq().apply(expected)
            os._exit(0 if all((each == expected).all() for each in results) else 1)
        assert os.wait()[1] == 0
    """)


def test_libraries_load_only_when_needed():
    run_python("""
        import shadeloom, numpy
        assert not {"llvmlite", "moderngl", "PIL", "pygame", "typer", "OpenImageIO"} & set(sys.modules)
        shadeloom.fx.Hsv().apply(numpy.zeros((2, 2)))
        assert "moderngl" not in sys.modules
    """)


@pytest.mark.gl
def test_without_llvm_the_gpu_takes_over():
    output = run_python("""
        sys.modules["llvmlite"] = None
        import shadeloom as sl, numpy
        print(sl.fx.Hsv().explain(), sl.fx.Hsv(120).apply(numpy.uint8([[[255, 0, 0]]])).tolist())
    """)
    assert "gl (llvmlite is not installed)" in output
    assert "[[[0, 255, 0]]]" in output
