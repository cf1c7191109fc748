"""Timing side by side, and printing the result beside its goal."""

import statistics
import time


def measure(contenders, seconds=0.5, rounds=5):
    """Median milliseconds for each. They take turns, so that a busy moment hits them alike."""
    times = {name: [] for name in contenders}
    for _ in range(rounds):
        for name, run in contenders.items():
            time.sleep(0.03)  # the last contender's threads may still be spinning
            run()
            end = time.perf_counter() + seconds / rounds
            while True:
                start = time.perf_counter()
                run()
                times[name].append(time.perf_counter() - start)
                if time.perf_counter() > end:
                    break
    return {name: statistics.median(each) * 1000 for name, each in times.items()}


def verdict(met):
    return "met" if met else "MISSED"


def versus(title, ours, peers, goal=None):
    """Time `ours` and the peers, and compare it with the fastest of them."""
    times = measure({"Shadeloom": ours, **peers})
    report(title, times["Shadeloom"], {name: times[name] for name in peers}, goal)
    return times


def report(title, ours, peers, goal=None):
    ratio = min(peers.values()) / ours
    others = ", ".join(f"{name} {ms:.2f}" for name, ms in sorted(peers.items(), key=lambda each: each[1]))
    outcome = f" (goal {goal}x: {verdict(ratio >= goal)})" if goal else ""
    print(f"{title}: {ours:.2f} ms, {ratio:.2f}x{outcome}; {others}", flush=True)


def at_most(title, value, limit, unit):
    print(f"{title}: {value:.3g} {unit} (goal {limit:g}: {verdict(value <= limit)})", flush=True)
