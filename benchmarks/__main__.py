import importlib
import itertools
import os
import pkgutil
import subprocess
import sys

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

from benchmarks import suites
from shadeloom import backends

names = list(itertools.takewhile("--".__ne__, sys.argv[1:]))
words = sys.argv[len(names) + 2 :]
names = names or [
    module.name for module in pkgutil.iter_modules(suites.__path__) if module.name != "everything"
]
if len(names) > 1:  # each in its own process, so that no context or thread pool is left over for the next
    sys.exit(max(subprocess.call([sys.executable, "-m", "benchmarks", name]) for name in names))
print(f"\n# {names[0]}: {backends.load('cpu').describe()}; {backends.load('gl').describe()}", flush=True)
importlib.import_module(f"benchmarks.suites.{names[0]}").main(*words)
