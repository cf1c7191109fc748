"""Each effect on the CPU at 1080p, on 8-bit RGB and RGBA, beside its peers."""

from functools import partial

import numpy as np

from benchmarks import inputs, peers
from benchmarks.timing import measure, report


def main():
    for name, channels in (("RGB", 3), ("RGBA", 4)):
        frame = inputs.photo(channels=channels)
        out = np.empty_like(frame)
        for title, effect, others in peers.jobs(frame, out):
            runs = {"ours": partial(effect.apply, frame, out, time=0.5)}
            times = measure(runs | (others or {"a copy": partial(np.copyto, out, frame)}), 0.2, rounds=3)
            report(f"{title}, {name}", times.pop("ours"), times, 2 if others else None)
