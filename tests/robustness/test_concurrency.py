"""Looks in threads, in other processes, and under Ctrl-C. Each runs apart, so that a deadlock times out."""

import multiprocessing
import os

import pytest

from support import run_python

posix = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork and timer signals")

PRELUDE = """
        import os, threading, time
        from concurrent.futures import ThreadPoolExecutor
        import numpy as np
        from shadeloom import fx
        from support import noise
        same = np.array_equal
"""


def run(program):
    return run_python(PRELUDE + program, {**os.environ, "SHADELOOM_THREADS": "2"}, timeout=60)


def test_threads_compile_at_once(backend):
    run(f"""
        sys.setswitchinterval(1e-5)
        looks = [fx.Hsv(30) | fx.Blur(2), fx.Vignette(), fx.Yiq(40), fx.GradientMap("fire")]
        frame = noise(40, 50)
        draw = lambda look: look.apply(frame, backend={backend!r})
        with ThreadPoolExecutor(8) as pool:
            results = list(pool.map(draw, looks * 2))
        assert all(same(result, draw(look)) for result, look in zip(results, looks * 2))
    """)


def test_a_frame_has_the_old_number_or_the_new(backend):
    run(f"""
        look, frame, expected = fx.Hsv() | fx.Blur(2), noise(24, 40), set()
        draw = lambda _=None: look.apply(frame, backend={backend!r}).tobytes()
        for look[0].hue in (40, 200):
            expected.add(draw())
        sys.setswitchinterval(1e-5)
        with ThreadPoolExecutor(3) as pool:
            results = [pool.submit(draw) for _ in range(300)]
            while not results[-1].done():
                look[0].hue = 240 - look[0].hue
        assert {{each.result() for each in results}} <= expected
    """)


@posix
def test_a_fork_while_other_threads_draw_and_compile():
    run("""
        frame, look, stop = noise(400, 600), fx.Hsv(30) | fx.Blur(3), threading.Event()
        expected = look.apply(frame)

        def busy():
            for dtype in ("float32", "uint16", "float64"):
                fx.Vignette().apply(frame.astype(dtype))
            while not stop.is_set():
                assert same(look.apply(frame), expected)

        with ThreadPoolExecutor(1) as pool:
            other = pool.submit(busy)
            for _ in range(4):
                time.sleep(0.02)
                if os.fork() == 0:
                    fresh = ThreadPoolExecutor(1).submit(fx.Yiq().apply, frame).result(20)
                    os._exit(0 if same(look.apply(frame), expected) and same(fresh, frame) else 1)
                status = os.wait()[1]
                if status:
                    break
            stop.set()
            other.result()
        assert status == 0
    """)


@pytest.mark.parametrize("method", sorted({"fork", "spawn"} & set(multiprocessing.get_all_start_methods())))
def test_workers_draw_the_same_bytes(method):
    run(f"""
        import multiprocessing
        look = fx.Hsv(30) | fx.Blur(3) | fx.GradientMap("fire", strength=0.5)
        frames = [noise(300, 400 + seed, seed=seed) for seed in range(4)]
        expected = [look.apply(frame) for frame in frames]
        with multiprocessing.get_context({method!r}).Pool(2) as pool:
            assert all(map(same, pool.map(look.apply, frames), expected))
    """)


@posix
@pytest.mark.gl
def test_gl_after_a_fork_is_refused_and_the_cpu_works():
    run("""
        import pytest, shadeloom as sl
        frame, look = noise(8, 8), fx.Hsv()
        look.apply(frame, backend="gl")
        if os.fork() == 0:
            with pytest.raises(sl.Error, match="spawn"):
                look.apply(frame, backend="gl")
            os._exit(0 if same(look.apply(frame), frame) else 1)
        assert os.wait()[1] == 0
    """)


@posix
def test_a_look_draws_right_after_ctrl_c(backend):
    run(f"""
        import signal
        look, frames = fx.Hsv(30) | fx.Blur(3), [noise(30, 40), noise(200, 300), noise(90, 31)]
        draw = lambda frame: look.apply(frame, backend={backend!r})
        expected = list(map(draw, frames))

        armed = False
        def interrupt(*_):
            if armed:
                raise KeyboardInterrupt
        signal.signal(signal.SIGALRM, interrupt)
        interrupted = 0
        for delay in np.random.default_rng(0).uniform(1e-5, 1e-3, 100):
            try:
                armed = True
                signal.setitimer(signal.ITIMER_REAL, delay)
                for frame in frames * 10:
                    draw(frame)
                armed = False
            except KeyboardInterrupt:
                armed, interrupted = False, interrupted + 1
            assert all(map(same, map(draw, frames), expected))
        assert interrupted > 50
    """)


def test_switching_an_effect_while_another_thread_traces_spoils_no_look():
    run("""
        import shadeloom as sl
        tracing, switched = threading.Event(), threading.Event()

        class Slow(sl.Effect):
            gain: float = sl.param(default=0.5)

            def _traced(self, feed):  # holds the trace at a moment when the rest is still unread
                tracing.set()
                switched.wait(0.3)
                return super()._traced(feed)

            def shade(self, source, pixel):
                return source.here * self.gain

        frame = noise(8, 8).astype("float32") / 255
        look = Slow() | fx.Hsv(40) | fx.Yiq(70)
        with ThreadPoolExecutor(1) as pool:
            first = pool.submit(look.apply, frame)
            tracing.wait()
            look[1].enabled = False
            switched.set()
            first.result()
        expected = fx.Yiq(70).apply(fx.Hsv(40).apply(frame / 2))
        np.testing.assert_allclose((Slow() | fx.Hsv(40) | fx.Yiq(70)).apply(frame), expected, atol=1e-4)
    """)
