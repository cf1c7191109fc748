"""Speed beside the peers. Run `python -m benchmarks`, or name suites: `python -m benchmarks core`."""
