"""Every effect, material, reader and command, through each way in and at four sizes. The worst come first.

Words after `--` pick the cases whose lines hold them all, as in `everything -- Blur 320x180 cpu`.
"""

import importlib
import statistics
import sys
import time

SIZES = [(64, 64), (320, 180), (1921, 1080), (3840, 2160)]
PARTS = ("effects", "materials", "readers", "commands")
GOAL = 2


def milliseconds(run):
    """The median of a fiftieth of a second's calls, once it is warm."""
    start = time.perf_counter()
    run()
    if time.perf_counter() - start < 0.25:  # feedback gets its second buffer on the second frame
        run()
    times, end = [], time.perf_counter() + 0.02
    while (start := time.perf_counter()) < end:
        run()
        times.append(time.perf_counter() - start)
    return statistics.median(times) * 1000


def cases(words):
    """A word that names a size or a part also spares setting up the others."""
    sizes = {"{}x{}".format(*size): size for size in SIZES}
    for part in [each for each in PARTS if each in words] or PARTS:
        for name in [each for each in sizes if each in words] or sizes:
            print(f"timing {part} at {name}", file=sys.stderr, flush=True)
            for case in importlib.import_module(f"benchmarks.survey.{part}").cases(sizes[name]):
                title = f"{part}: {case.subject}; {case.way}; {name}"
                if all(word in title for word in words):
                    yield title, case


def main(*words):
    beside_peers, beside_copies = [], []
    for title, case in cases(words):
        ours = milliseconds(case.ours)
        if case.peers:
            best, peer = min((milliseconds(run), name) for name, run in case.peers.items())
            time.sleep(0.03)  # a peer's threads may still be spinning
            text = f"{best / ours:.2f}x {title}: {ours:.3f} ms; {peer} {best:.3f}"
            beside_peers.append((best / ours, text))
        else:
            copies = ours / milliseconds(case.copy)
            beside_copies.append((-copies, f"{copies:.1f} copies {title}: {ours:.3f} ms"))
    met = sum(ratio >= GOAL for ratio, _ in beside_peers)
    print(f"\nBeside the fastest peer: {met} of {len(beside_peers)} reach {GOAL}x")
    print(*(text for _, text in sorted(beside_peers)), sep="\n")
    print(f"\nBeside a copy: {len(beside_copies)}")
    print(*(text for _, text in sorted(beside_copies)), sep="\n")
