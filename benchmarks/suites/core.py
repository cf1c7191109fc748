"""The seven-effect chain, start-up and the cost of a call."""

import statistics
import subprocess
import sys
import tracemalloc
from functools import partial

import numpy as np

from benchmarks import glsl_chain, inputs
from benchmarks.inputs import SEVEN, seven_inputs
from benchmarks.timing import at_most, measure, report
from shadeloom import fx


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
    for channels, name in ((3, "RGB"), (4, "RGBA")):
        chain(context, inputs.photo(channels=channels), name)
    context.release()
    overheads()
